// RUN: echo '{"max_reduced": 12, "axes_per_op": 2, "reduce_along": "not_last", "align": 4}' > %t.json
// RUN: summa-opt %s --snpu-check=npu=%t.json --verify-diagnostics -o /dev/null

func.func @at_the_edge(%x: tensor<3x4x8xf32>, %long: tensor<?x4xf32>, %odd: tensor<3xf16>) {
  %0 = snpu.reduce_sum %x axes [0, 1] : (tensor<3x4x8xf32>) -> tensor<8xf32>
  %1 = snpu.reduce max %long axes [0] : (tensor<?x4xf32>) -> tensor<4xf32>
  %2 = snpu.reduce_sum %odd axes [] : (tensor<3xf16>) -> tensor<3xf32>
  return
}

func.func @max_reduced(%x: tensor<13x4xf32>, %y: tensor<?x4xf32>, %offsets: tensor<3xi32>) {
  // expected-error @+1 {{max_reduced: expected at most 12 elements in a sum, found 13}}
  %0 = snpu.reduce_sum %x axes [0] : (tensor<13x4xf32>) -> tensor<4xf32>
  // expected-error @+1 {{max_reduced: expected at most 12 elements in a sum, found a dynamic number}}
  %1 = snpu.reduce_sum %y axes [0] : (tensor<?x4xf32>) -> tensor<4xf32>
  // expected-error @+1 {{max_reduced: expected at most 12 elements in a sum, found 13}}
  %2 = snpu.segment_reduce sum %x, %offsets : (tensor<13x4xf32>, tensor<3xi32>) -> tensor<2x4xf32>
  return
}

func.func @axes(%x: tensor<2x2x2x4xf32>, %y: tensor<2x6xf32>, %z: tensor<2x?xf32>) {
  // expected-error @+1 {{axes_per_op: expected at most 2, found axes [0, 1, 2] of tensor<2x2x2x4xf32>}}
  %0 = snpu.reduce min %x axes [0, 1, 2] : (tensor<2x2x2x4xf32>) -> tensor<4xf32>
  // expected-error @+1 {{reduce_along: expected any axis but the last, found axes [0, 3] of}}
  %1 = snpu.reduce_sum %x axes [0, 3] : (tensor<2x2x2x4xf32>) -> tensor<2x2xf32>
  // expected-error @+1 {{align: expected a last extent that is a multiple of 4, found 6 in tensor<2x6xf32>}}
  %2 = snpu.reduce_sum %y axes [0] : (tensor<2x6xf32>) -> tensor<6xf32>
  // expected-error @+1 {{align: expected a last extent that is a multiple of 4, found a dynamic extent}}
  %3 = snpu.reduce max %z axes [0] : (tensor<2x?xf32>) -> tensor<?xf32>
  return
}
