module {
  func.func @reduce_sum(%arg0: tensor<8x64x7x7xf16>, %arg1: tensor<?x0xi32>) {
    %0 = snpu.reduce_sum %arg0 axes [2, 3] keep_dims : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf32>
    %1 = snpu.reduce_sum %arg0 axes [0, 1, 2, 3] : (tensor<8x64x7x7xf16>) -> tensor<f16>
    %2 = snpu.reduce_sum %arg1 axes [] : (tensor<?x0xi32>) -> tensor<?x0xi64>
    return
  }
  func.func @scale(%arg0: tensor<?x3x4xf32>, %arg1: tensor<2x3x?xf32>, %arg2: tensor<3x4xf32>, %arg3: tensor<f32>) {
    %0 = snpu.scale %arg0, %arg1 axis 7 : (tensor<?x3x4xf32>, tensor<2x3x?xf32>) -> tensor<?x3x4xbf16>
    %1 = snpu.scale %arg0, %arg2, %arg3 axis 1 : (tensor<?x3x4xf32>, tensor<3x4xf32>, tensor<f32>) -> tensor<?x3x4xf32>
    return
  }
  func.func @segments(%arg0: tensor<?x8xf16>, %arg1: tensor<5xi32>, %arg2: index) {
    %0 = snpu.segment_lengths %arg1 : (tensor<5xi32>) -> tensor<4xi32>
    %result = snpu.segment_reduce sum %arg0, %arg1 : (tensor<?x8xf16>, tensor<5xi32>) -> tensor<4x8xf32>
    %result_0, %index = snpu.segment_reduce max %arg0, %arg1 : (tensor<?x8xf16>, tensor<5xi32>) -> (tensor<4x8xf16>, tensor<4x8xi64>)
    %1 = snpu.segment_broadcast %arg0, %arg1 rows %arg2 : (tensor<?x8xf16>, tensor<5xi32>) -> tensor<9x8xf16>
    return
  }
  func.func @moves(%arg0: tensor<1x8xf64>, %arg1: tensor<?xi64>, %arg2: index) {
    %0 = snpu.gather %arg0, %arg1 : (tensor<1x8xf64>, tensor<?xi64>) -> tensor<?x8xf64>
    %1 = snpu.broadcast %arg0 dims [0, 2] sizes [%arg2, %arg2] : (tensor<1x8xf64>) -> tensor<?x?x8xf64>
    %2 = snpu.broadcast %arg0 dims [0, 1] : (tensor<1x8xf64>) -> tensor<0x8xf64>
    %3 = snpu.iota dim 1 sizes [%arg2] : tensor<2x?xi32>
    %4 = snpu.iota dim 0 : tensor<4xi64>
    return
  }
  func.func @checks(%arg0: i1, %arg1: tensor<?xi1>, %arg2: tensor<?xi32>, %arg3: index) {
    snpu.check %arg0, "a \22quoted\22 { brace" : i1
    snpu.check %arg1, "{1} after {0}" values [%arg2, %arg3 : tensor<?xi32>, index] : tensor<?xi1>
    snpu.check_offsets %arg2 rows %arg3 : tensor<?xi32>
    return
  }
  func.func @fitting(%arg0: tensor<?x8xf16>, %arg1: tensor<4xi8>, %arg2: tensor<4xi32>) {
    %0 = snpu.reduce max %arg0 axes [1] keep_dims : (tensor<?x8xf16>) -> tensor<?x1xf16>
    %1 = snpu.reduce min %arg1 axes [0] : (tensor<4xi8>) -> tensor<i8>
    %2 = snpu.transpose %arg0 perm [1, 0] : (tensor<?x8xf16>) -> tensor<8x?xf16>
    %3 = snpu.pad %arg0 high [1, 8] value 0xFC00 : f16 : (tensor<?x8xf16>) -> tensor<?x16xf16>
    %4 = snpu.rescale %arg2 multiplier 1402438300 shift 36 input_zp 0 output_zp -3 rounding double : (tensor<4xi32>) -> tensor<4xi8>
    %5 = snpu.rescale %arg1 multiplier 1073741824 shift 30 input_zp 128 output_zp 0 input_unsigned rounding single : (tensor<4xi8>) -> tensor<4xi16>
    %6 = snpu.rescale %arg1 multiplier 1073741824 shift 30 input_zp 0 output_zp 128 output_unsigned rounding single : (tensor<4xi8>) -> tensor<4xi8>
    return
  }
}

