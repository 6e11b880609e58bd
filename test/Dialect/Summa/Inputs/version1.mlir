module {
  func.func @mean(%arg0: tensor<?x8xf32>, %arg1: tensor<i64>, %arg2: tensor<0x3xbf16>) {
    %0 = summa.mean %arg0 : (tensor<?x8xf32>) -> tensor<1xf32>
    %1 = summa.mean %arg0 : (tensor<?x8xf32>) -> tensor<f32>
    %2 = summa.mean %arg1 {note = "kept"} : (tensor<i64>) -> tensor<1xi64>
    %3 = summa.mean %arg2 : (tensor<0x3xbf16>) -> tensor<?xbf16>
    return
  }
  func.func @reduce_mean(%arg0: tensor<8x64x7x7xf16>, %arg1: tensor<?x?xf64>, %arg2: tensor<0x3xf32>) {
    %0 = summa.reduce_mean %arg0 dim [2, 3] keep_dim : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf16>
    %1 = summa.reduce_mean %arg0 dim [-1, 0] : (tensor<8x64x7x7xf16>) -> tensor<?x7xf16>
    %2 = summa.reduce_mean %arg1 reduce_all : (tensor<?x?xf64>) -> tensor<f64>
    %3 = summa.reduce_mean %arg1 reduce_all keep_dim : (tensor<?x?xf64>) -> tensor<1x1xf64>
    %4 = summa.reduce_mean %arg1 dim [9, 9] reduce_all : (tensor<?x?xf64>) -> tensor<1xf64>
    %5 = summa.reduce_mean %arg2 dim [1] : (tensor<0x3xf32>) -> tensor<0xf32>
    return
  }
  func.func @reduce_p(%arg0: tensor<4x?xi32>, %arg1: tensor<f32>) {
    %0 = summa.reduce_p %arg0 axis [-1] keepdim : (tensor<4x?xi32>) -> tensor<4x1xi32>
    %1 = summa.reduce_p %arg0 axis [] : (tensor<4x?xi32>) -> tensor<4x?xi32>
    %2 = summa.reduce_p %arg1 axis [] keepdim : (tensor<f32>) -> tensor<1xf32>
    return
  }
  func.func @sequence_pool(%arg0: tensor<?x16xf32>, %arg1: tensor<?xi64>, %arg2: tensor<0xi32>, %arg3: tensor<1xi32>) {
    %result = summa.sequence_pool AVERAGE %arg0, %arg1 pad_value 5.000000e-01 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
    %result_0 = summa.sequence_pool SUM %arg0, %arg1 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
    %result_1 = summa.sequence_pool SQRT %arg0, %arg1 pad_value -0.000000e+00 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<3x?xf32>
    %result_2, %index = summa.sequence_pool MAX %arg0, %arg1 : (tensor<?x16xf32>, tensor<?xi64>) -> (tensor<?x16xf32>, tensor<?x16xi32>)
    %result_3 = summa.sequence_pool FIRST %arg0, %arg1 pad_value 0xFFF0000000000000 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
    %result_4 = summa.sequence_pool LAST %arg2, %arg3 : (tensor<0xi32>, tensor<1xi32>) -> tensor<0xi32>
    return
  }
  func.func @mean_gradients(%arg0: tensor<?x8xf32>, %arg1: tensor<1xf32>, %arg2: tensor<?x1xf32>, %arg3: tensor<?xf32>) {
    %0 = summa.mean_grad %arg0, %arg1 : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
    %1 = summa.mean_grad %arg0, %arg2 : (tensor<?x8xf32>, tensor<?x1xf32>) -> tensor<2x?xf32>
    %2 = summa.reduce_mean_grad %arg0, %arg3 dim [1] : (tensor<?x8xf32>, tensor<?xf32>) -> tensor<?x8xf32>
    %3 = summa.reduce_mean_grad %arg0, %arg2 reduce_all keep_dim : (tensor<?x8xf32>, tensor<?x1xf32>) -> tensor<?x8xf32>
    %4 = summa.reduce_mean_grad %arg0, %arg1 dim [1, -2] : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
    return
  }
  func.func @sequence_pool_grad(%arg0: tensor<?x16xf16>, %arg1: tensor<?xi64>, %arg2: tensor<?x16xf16>, %arg3: tensor<?x16xi32>) {
    %0 = summa.sequence_pool_grad MAX %arg0, %arg1, %arg2, %arg3 : (tensor<?x16xf16>, tensor<?xi64>, tensor<?x16xf16>, tensor<?x16xi32>) -> tensor<?x16xf16>
    %1 = summa.sequence_pool_grad SQRT %arg0, %arg1, %arg2 : (tensor<?x16xf16>, tensor<?xi64>, tensor<?x16xf16>) -> tensor<?x16xf16>
    return
  }
  func.func @quantized(%arg0: tensor<?x8x!quant.uniform<u8:f32, 5.000000e-01:128>>) {
    %0 = summa.mean %arg0 : (tensor<?x8x!quant.uniform<u8:f32, 5.000000e-01:128>>) -> tensor<!quant.uniform<i16:f32, 2.500000e-01>>
    return
  }
}

