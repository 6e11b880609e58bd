// The global average pool of ResNet-50, for any batch size.
func.func @global_average_pool(%x: tensor<?x2048x7x7xf32> {summa.name = "x"})
    -> tensor<?x2048xf32> {
  %y = summa.reduce_mean %x dim [2, 3]
      : (tensor<?x2048x7x7xf32>) -> tensor<?x2048xf32>
  return %y : tensor<?x2048xf32>
}
