func.func @pool(%x: tensor<4xf32> {summa.name = "rows"},
                %offsets: tensor<4xi64> {summa.name = "offsets"})
    -> (tensor<3xf32> {summa.name = "sums"}) {
  %y = summa.sequence_pool SUM %x, %offsets pad_value 9.0
      : (tensor<4xf32>, tensor<4xi64>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
