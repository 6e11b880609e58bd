func.func @pool(%x: tensor<?x2xf32> {summa.name = "x"},
                %offsets: tensor<?xi64> {summa.name = "offsets"})
    -> (tensor<?x2xf32> {summa.name = "max"}, tensor<?x2xi32>) {
  %max, %index = summa.sequence_pool MAX %x, %offsets pad_value 0.1
      : (tensor<?x2xf32>, tensor<?xi64>) -> (tensor<?x2xf32>, tensor<?x2xi32>)
  return %max, %index : tensor<?x2xf32>, tensor<?x2xi32>
}
