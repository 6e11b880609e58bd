// The global average pool of MnasNet in int8, which an Ethos-U can run.

!features = tensor<1x1280x7x7x!quant.uniform<i8:f32, 0.05:-5>>
!pooled = tensor<1x1280x!quant.uniform<i8:f32, 0.04:3>>

func.func @quantized_mean(%x: !features {summa.name = "x"}) -> !pooled {
  %y = summa.reduce_mean %x dim [2, 3] : (!features) -> !pooled
  return %y : !pooled
}
