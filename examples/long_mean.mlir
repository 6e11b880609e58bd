// The mean of a vector of any length, in half precision.
func.func @mean(%x: tensor<?xf16> {summa.name = "x"}) -> tensor<f16> {
  %mean = summa.mean %x : (tensor<?xf16>) -> tensor<f16>
  return %mean : tensor<f16>
}
