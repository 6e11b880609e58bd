// RUN: echo '{"name": "small", "max_rank": 2, "max_extent": 8}' > %t.json
// RUN: summa-opt %s --snpu-check=npu=%t.json --verify-diagnostics -o /dev/null

func.func @at_the_edge(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %0 = arith.negf %x : tensor<8x8xf32>
  return %0 : tensor<8x8xf32>
}

func.func @beyond(%deep: tensor<1x2x3xf32>, %long: tensor<9xf32>, %any: tensor<?xf32>, %x: tensor<f32>) {
  // expected-error @+1 {{'snpu.reduce_sum' op does not fit small: max_rank: expected a rank of at most 2, found 3 in tensor<1x2x3xf32>}}
  %0 = snpu.reduce_sum %deep axes [0] : (tensor<1x2x3xf32>) -> tensor<2x3xf32>
  // expected-error @+1 {{'arith.addf' op does not fit small: max_extent: expected extents of at most 8, found 9 in tensor<9xf32>}}
  %1 = arith.addf %long, %long : tensor<9xf32>
  // expected-error @+1 {{max_extent: expected extents of at most 8, found a dynamic extent in tensor<?xf32>}}
  %2 = math.sqrt %any : tensor<?xf32>
  // expected-error @+2 {{max_rank}}
  // expected-error @+1 {{max_extent}}
  %3 = snpu.broadcast %x dims [] : (tensor<f32>) -> tensor<1x1x9xf32>
  return
}

func.func @views_and_constants(%x: tensor<3x3x3xf32>) -> (tensor<?xf32>, tensor<99xf32>) {
  %0 = tensor.collapse_shape %x [[0, 1, 2]] : tensor<3x3x3xf32> into tensor<27xf32>
  %1 = snpu.pad %0 high [5] value 0.0 : f32 : (tensor<27xf32>) -> tensor<32xf32>
  %2 = tensor.extract_slice %1[1] [30] [1] : tensor<32xf32> to tensor<30xf32>
  %3 = tensor.cast %2 : tensor<30xf32> to tensor<?xf32>
  %4 = arith.constant dense<1.0> : tensor<99xf32>
  return %3, %4 : tensor<?xf32>, tensor<99xf32>
}
