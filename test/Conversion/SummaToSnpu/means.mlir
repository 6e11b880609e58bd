// RUN: summa-opt %s --summa-to-snpu | FileCheck %s

// CHECK-LABEL: @the_bridges_pair
// CHECK-NEXT: %[[FILTER:.*]] = arith.constant dense<0.0204081628> : tensor<8x64x1x1xf32>
// CHECK-NEXT: %[[SUM:.*]] = snpu.reduce_sum %arg0 axes [2, 3] keep_dims : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf32>
// CHECK-NEXT: %[[Y:.*]] = snpu.scale %[[SUM]], %[[FILTER]] axis 1 : (tensor<8x64x1x1xf32>, tensor<8x64x1x1xf32>) -> tensor<8x64x1x1xf16>
// CHECK-NEXT: return %[[Y]]
func.func @the_bridges_pair(%x: tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf16> {
  %0 = summa.reduce_mean %x dim [-1, 2] keep_dim : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf16>
  return %0 : tensor<8x64x1x1xf16>
}

// 1/9 is not rounded to bf16.
// CHECK-LABEL: @no_dimension_left
// CHECK-NEXT: %[[FILTER:.*]] = arith.constant dense<0.111111112> : tensor<f32>
// CHECK-NEXT: %[[SUM:.*]] = snpu.reduce_sum %arg0 axes [0, 1] : (tensor<3x3xbf16>) -> tensor<f32>
// CHECK-NEXT: %[[Y:.*]] = snpu.scale %[[SUM]], %[[FILTER]] axis 1 : {{.*}} -> tensor<bf16>
// CHECK-NEXT: %[[ONE:.*]] = tensor.expand_shape %[[Y]] [] output_shape [1]
// CHECK-NEXT: return %[[ONE]]
func.func @no_dimension_left(%x: tensor<3x3xbf16>) -> tensor<1xbf16> {
  %0 = summa.mean %x : (tensor<3x3xbf16>) -> tensor<1xbf16>
  return %0 : tensor<1xbf16>
}

// CHECK-LABEL: @one_element_is_still_a_pair
// CHECK-NEXT: arith.constant dense<1.000000e+00> : tensor<4x1xf64>
// CHECK-NEXT: snpu.reduce_sum
// CHECK-NEXT: snpu.scale
func.func @one_element_is_still_a_pair(%x: tensor<4x1xf64>) -> tensor<4x1xf64> {
  %0 = summa.reduce_mean %x dim [1] keep_dim : (tensor<4x1xf64>) -> tensor<4x1xf64>
  return %0 : tensor<4x1xf64>
}

// CHECK-LABEL: @no_elements
// CHECK-NEXT: %[[INFINITY:.*]] = arith.constant dense<0x7F800000> : tensor<f32>
// CHECK: snpu.scale %{{.*}}, %[[INFINITY]]
func.func @no_elements(%x: tensor<?x0xf32>) -> tensor<f32> {
  %0 = summa.reduce_mean %x reduce_all : (tensor<?x0xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @dynamic_batch
// CHECK-DAG: %[[QUARTER:.*]] = arith.constant 2.500000e-01 : f32
// CHECK-DAG: %[[BATCH:.*]] = tensor.dim %arg0, %c0
// CHECK: %[[FILTER:.*]] = tensor.splat %[[QUARTER]][%[[BATCH]]] : tensor<?xf32>
// CHECK-NEXT: %[[SUM:.*]] = snpu.reduce_sum %arg0 axes [1]
// CHECK-NEXT: snpu.scale %[[SUM]], %[[FILTER]] axis 1
func.func @dynamic_batch(%x: tensor<?x4xf32>) -> tensor<?xf32> {
  %0 = summa.reduce_mean %x dim [1] : (tensor<?x4xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @dynamic_count_is_one_f64_division
// CHECK: %[[ROWS:.*]] = tensor.dim %arg0, %c0
// CHECK: %[[PRODUCT:.*]] = arith.muli %[[ROWS]], %c7
// CHECK: %[[COUNT:.*]] = arith.index_cast %[[PRODUCT]] : index to i64
// CHECK: %[[N:.*]] = arith.sitofp %[[COUNT]] : i64 to f64
// CHECK: %[[ONE:.*]] = arith.constant 1.000000e+00 : f64
// CHECK: %[[WIDE:.*]] = arith.divf %[[ONE]], %[[N]] : f64
// CHECK: %[[NARROW:.*]] = arith.truncf %[[WIDE]] : f64 to f32
// CHECK: %[[FILTER:.*]] = tensor.splat %[[NARROW]] : tensor<3xf32>
// CHECK: %[[SUM:.*]] = snpu.reduce_sum %arg0 axes [0, 2]
// CHECK: snpu.scale %[[SUM]], %[[FILTER]] axis 1 : {{.*}} -> tensor<3xf16>
func.func @dynamic_count_is_one_f64_division(%x: tensor<?x3x7xf16>) -> tensor<3xf16> {
  %0 = summa.reduce_mean %x dim [2, 0] : (tensor<?x3x7xf16>) -> tensor<3xf16>
  return %0 : tensor<3xf16>
}

// CHECK-LABEL: @integer_mean
// CHECK: %[[COUNT:.*]] = arith.index_cast
// CHECK: %[[SOME:.*]] = arith.cmpi ne, %[[COUNT]], %c0_i64
// CHECK: snpu.check %[[SOME]], "summa.reduce_mean: expected at least one element in an integer mean, found none"
// CHECK: %[[SUM:.*]] = snpu.reduce_sum %arg0 axes [1] : (tensor<2x?xi32>) -> tensor<2xi64>
// CHECK: %[[N:.*]] = tensor.splat %[[COUNT]]
// CHECK: %[[MEAN:.*]] = arith.divsi %[[SUM]], %[[N]]
// CHECK: arith.trunci %[[MEAN]] : tensor<2xi64> to tensor<2xi32>
func.func @integer_mean(%x: tensor<2x?xi32>) -> tensor<2xi32> {
  %0 = summa.reduce_mean %x dim [1] : (tensor<2x?xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @static_integer_counts
// CHECK-NOT: snpu.check
// CHECK: snpu.reduce_sum %arg0
// CHECK: snpu.check
// CHECK: snpu.reduce_sum %arg1
func.func @static_integer_counts(%some: tensor<3xi64>, %none: tensor<0xi64>) {
  %0 = summa.mean %some : (tensor<3xi64>) -> tensor<i64>
  %1 = summa.mean %none : (tensor<0xi64>) -> tensor<i64>
  return
}

// CHECK-LABEL: @sums
// CHECK-NEXT: %[[WIDE:.*]] = snpu.reduce_sum %arg0 axes [1] keep_dims : (tensor<4x?xf16>) -> tensor<4x1xf32>
// CHECK-NEXT: %[[HALF:.*]] = arith.truncf %[[WIDE]]
// CHECK-NEXT: %[[WRAPPED:.*]] = snpu.reduce_sum %arg1 axes [0] : (tensor<?xi32>) -> tensor<i32>
// CHECK-NEXT: return %[[HALF]], %[[WRAPPED]], %arg0
func.func @sums(%x: tensor<4x?xf16>, %ints: tensor<?xi32>) -> (tensor<4x1xf16>, tensor<i32>, tensor<4x?xf16>) {
  %0 = summa.reduce_p %x axis [-1] keepdim : (tensor<4x?xf16>) -> tensor<4x1xf16>
  %1 = summa.reduce_p %ints axis [0] : (tensor<?xi32>) -> tensor<i32>
  %2 = summa.reduce_p %x axis [] : (tensor<4x?xf16>) -> tensor<4x?xf16>
  return %0, %1, %2 : tensor<4x1xf16>, tensor<i32>, tensor<4x?xf16>
}

// CHECK-LABEL: @a_promised_extent_is_checked
// CHECK: %[[SUM:.*]] = snpu.reduce_sum
// CHECK: %[[FOUND:.*]] = tensor.dim %[[SUM]], %c0
// CHECK: %[[SAME:.*]] = arith.cmpi eq, %[[FOUND]], %c3
// CHECK: snpu.check %[[SAME]], "summa.reduce_p: result: expected extent {0} in dimension 0, found {1}" values [%c3, %[[FOUND]] :
// CHECK: tensor.cast %[[SUM]] : tensor<?xf32> to tensor<3xf32>
func.func @a_promised_extent_is_checked(%x: tensor<?x8xf32>) -> tensor<3xf32> {
  %0 = summa.reduce_p %x axis [1] : (tensor<?x8xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @rank_32
// CHECK: snpu.reduce_sum %arg0 axes [0, {{.*}}, 30, 31] :
func.func @rank_32(%x: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x2xf32>) -> tensor<f32> {
  %0 = summa.mean %x : (tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x2xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}
