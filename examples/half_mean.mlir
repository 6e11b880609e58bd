// A global average pool in f16, with the channels last.
func.func @pool(%x: tensor<1x7x7x64xf16> {summa.name = "x"}) -> tensor<1x64xf16> {
  %y = summa.reduce_mean %x dim [1, 2] : (tensor<1x7x7x64xf16>) -> tensor<1x64xf16>
  return %y : tensor<1x64xf16>
}
