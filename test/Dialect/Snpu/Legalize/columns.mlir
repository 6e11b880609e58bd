// A chip that never reduces the last axis, and pads that to 4.
// RUN: summa-opt %s --split-input-file --verify-diagnostics --summa-to-snpu \
// RUN:   '--snpu-legalize=npu=%S/Inputs/columns.json' --snpu-check=npu=%S/Inputs/columns.json | FileCheck %s

// CHECK-LABEL: @last_axis
// CHECK: snpu.transpose %arg0 perm [1, 0]
// CHECK: snpu.pad {{.*}} -> tensor<1x5x8xf32>
// CHECK: snpu.reduce_sum {{.*}} axes [0] : (tensor<5x8xf32>)
// CHECK: tensor.extract_slice
func.func @last_axis(%x: tensor<6x5xf32>) -> tensor<6xf32> {
  // expected-remark @+1 {{transposed and padded with the identity (reduce_along is not_last}}
  %sum = snpu.reduce_sum %x axes [1] : (tensor<6x5xf32>) -> tensor<6xf32>
  return %sum : tensor<6xf32>
}

// CHECK-LABEL: @segments_stay
// CHECK: snpu.segment_reduce max {{.*}} -> (tensor<2x8xf32>, tensor<2x8xi32>)
func.func @segments_stay(%x: tensor<9x2x3xf32>, %offsets: tensor<3xi64>)
    -> (tensor<2x2x3xf32>, tensor<2x2x3xi32>) {
  // expected-remark @+1 {{reshaped its columns (align is 4}}
  %max, %index = snpu.segment_reduce max %x, %offsets
      : (tensor<9x2x3xf32>, tensor<3xi64>) -> (tensor<2x2x3xf32>, tensor<2x2x3xi32>)
  return %max, %index : tensor<2x2x3xf32>, tensor<2x2x3xi32>
}
