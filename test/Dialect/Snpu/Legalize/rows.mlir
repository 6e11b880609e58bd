// A chip that sums at most 64 elements along the last axis, padded to 16.
// RUN: summa-opt %s --split-input-file --verify-diagnostics --summa-to-snpu \
// RUN:   '--snpu-legalize=npu=%S/Inputs/rows.json' --snpu-check=npu=%S/Inputs/rows.json | FileCheck %s

// CHECK-LABEL: @fits
// CHECK-NEXT: arith.constant
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: snpu.reduce_sum %arg0 axes [1]
// CHECK-NEXT: return
func.func @fits(%x: tensor<?x32xf32>, %y: tensor<2xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %unused = arith.constant 1 : index
  %z = tensor.cast %y : tensor<2xf32> to tensor<?xf32>
  %sum = snpu.reduce_sum %x axes [1] : (tensor<?x32xf32>) -> tensor<?xf32>
  return %sum, %z : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @identities
// CHECK: snpu.pad %arg0 high [0, 3] value 0.000000e+00 : f32
// CHECK: snpu.pad %arg0 high [0, 3] value 0xFF800000 : f32
// CHECK: snpu.pad %arg1 high [0, 3] value 127 : i8
func.func @identities(%x: tensor<2x13xf32>, %q: tensor<2x13xi8>)
    -> (tensor<2xf32>, tensor<2xf32>, tensor<2xi8>) {
  // expected-remark @+1 {{snpu.reduce_sum: padded with the identity (align is 16, found tensor<2x13xf32>)}}
  %sum = snpu.reduce_sum %x axes [1] : (tensor<2x13xf32>) -> tensor<2xf32>
  // expected-remark @+1 {{padded with the identity}}
  %max = snpu.reduce max %x axes [1] : (tensor<2x13xf32>) -> tensor<2xf32>
  // expected-remark @+1 {{padded with the identity}}
  %min = snpu.reduce min %q axes [1] : (tensor<2x13xi8>) -> tensor<2xi8>
  return %sum, %max, %min : tensor<2xf32>, tensor<2xf32>, tensor<2xi8>
}

// CHECK-LABEL: @adjacent_axes
// CHECK: snpu.reduce_sum {{.*}} axes [1] : (tensor<30x32xf32>)
func.func @adjacent_axes(%x: tensor<2x3x5x4x8xf32>) -> tensor<2x3x5x1x1xf32> {
  // expected-remark @+1 {{reshaped (max_rank is 3, found tensor<2x3x5x4x8xf32>)}}
  %sum = snpu.reduce_sum %x axes [3, 4] keep_dims : (tensor<2x3x5x4x8xf32>) -> tensor<2x3x5x1x1xf32>
  return %sum : tensor<2x3x5x1x1xf32>
}

// CHECK-LABEL: @apart_axes
// CHECK: snpu.reduce_sum {{.*}} axes [1] : (tensor<48x32xf32>)
// CHECK: snpu.transpose {{.*}} perm [0, 2, 1] : (tensor<1x16x3xf32>)
// CHECK: snpu.reduce_sum {{.*}} axes [1] : (tensor<3x16xf32>)
func.func @apart_axes(%x: tensor<16x3x32xf32>) -> tensor<3xf32> {
  // expected-remark @+2 {{split into one op for each run of axes}}
  // expected-remark @+1 {{transposed (reduce_along is last}}
  %sum = snpu.reduce_sum %x axes [0, 2] : (tensor<16x3x32xf32>) -> tensor<3xf32>
  return %sum : tensor<3xf32>
}

// CHECK-LABEL: @prime
// CHECK: snpu.pad %arg0 high [0, 15]
// CHECK: snpu.reduce_sum {{.*}} : (tensor<64x32xf32>)
// CHECK: snpu.reduce_sum {{.*}} : (tensor<2x32xf32>)
func.func @prime(%x: tensor<2x1009xf32>) -> tensor<2xf32> {
  // expected-remark @+1 {{split into chunks (max_reduced is 64}}
  %sum = snpu.reduce_sum %x axes [1] : (tensor<2x1009xf32>) -> tensor<2xf32>
  return %sum : tensor<2xf32>
}

// CHECK-LABEL: @nothing_to_reduce
// CHECK-NOT: snpu
// CHECK: arith.extf
// CHECK: arith.constant dense<0xFC00> : tensor<3xf16>
func.func @nothing_to_reduce(%x: tensor<1x3xf16>, %none: tensor<0x3xf16>)
    -> (tensor<3xf32>, tensor<3xf16>) {
  // expected-remark @+1 {{removed, as it reduces single elements}}
  %sum = snpu.reduce_sum %x axes [0] : (tensor<1x3xf16>) -> tensor<3xf32>
  // expected-remark @+1 {{folded, as it has no elements}}
  %max = snpu.reduce max %none axes [0] : (tensor<0x3xf16>) -> tensor<3xf16>
  return %sum, %max : tensor<3xf32>, tensor<3xf16>
}
