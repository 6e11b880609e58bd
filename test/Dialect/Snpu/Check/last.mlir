// RUN: echo '{"reduce_along": "last"}' > %t.json
// RUN: summa-opt %s --snpu-check=npu=%t.json --verify-diagnostics -o /dev/null

func.func @last(%x: tensor<2x3xf32>, %row: tensor<2xf32>, %offsets: tensor<2xi32>) {
  %0 = snpu.reduce_sum %x axes [1] : (tensor<2x3xf32>) -> tensor<2xf32>
  %1 = snpu.segment_reduce max %row, %offsets : (tensor<2xf32>, tensor<2xi32>) -> tensor<1xf32>
  // expected-error @+1 {{reduce_along: expected the last axis alone, found axes [0, 1] of}}
  %2 = snpu.reduce_sum %x axes [0, 1] : (tensor<2x3xf32>) -> tensor<f32>
  // expected-error @+1 {{reduce_along: expected the last axis alone, found axes [0] of}}
  %3 = snpu.segment_reduce max %x, %offsets : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
  return
}
