// RUN: summa-opt %s --canonicalize --cse | FileCheck %s

// CHECK-LABEL: @axes_become_positive_and_sorted
// CHECK: summa.reduce_mean %arg0 dim [0, 2] keep_dim :
// CHECK: summa.reduce_p %arg0 axis [1, 2] :
// CHECK: summa.reduce_mean_grad %arg0, %{{.*}} dim [0, 2] keep_dim :
func.func @axes_become_positive_and_sorted(%x: tensor<2x3x4xf32>) -> (tensor<2xf32>, tensor<2x3x4xf32>) {
  %0 = summa.reduce_mean %x dim [-1, 0] keep_dim : (tensor<2x3x4xf32>) -> tensor<1x3x1xf32>
  %1 = summa.reduce_p %x axis [2, -2] : (tensor<2x3x4xf32>) -> tensor<2xf32>
  %2 = summa.reduce_mean_grad %x, %0 dim [2, -3] keep_dim : (tensor<2x3x4xf32>, tensor<1x3x1xf32>) -> tensor<2x3x4xf32>
  return %1, %2 : tensor<2xf32>, tensor<2x3x4xf32>
}

// CHECK-LABEL: @every_axis_is_reduce_all
// CHECK-NEXT: %[[Y:.*]] = summa.reduce_mean %arg0 reduce_all :
// CHECK-NEXT: return %[[Y]], %[[Y]], %[[Y]]
func.func @every_axis_is_reduce_all(%x: tensor<2x3xf32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = summa.reduce_mean %x dim [1, 0] : (tensor<2x3xf32>) -> tensor<f32>
  %1 = summa.reduce_mean %x dim [7] reduce_all : (tensor<2x3xf32>) -> tensor<f32>
  %2 = summa.reduce_mean %x reduce_all : (tensor<2x3xf32>) -> tensor<f32>
  return %0, %1, %2 : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @one_element_each
// CHECK-NEXT: return %arg0, %arg0, %arg1, %arg2, %arg4
func.func @one_element_each(%x: tensor<?x1xi32>, %one: tensor<1xf32>, %dy: tensor<1xf32>, %column: tensor<4x1xf32>, %dc: tensor<4x1xf32>)
    -> (tensor<?x1xi32>, tensor<?x1xi32>, tensor<1xf32>, tensor<1xf32>, tensor<4x1xf32>) {
  %0 = summa.reduce_p %x axis [] : (tensor<?x1xi32>) -> tensor<?x1xi32>
  %1 = summa.reduce_mean %x dim [1] keep_dim : (tensor<?x1xi32>) -> tensor<?x1xi32>
  %2 = summa.mean %one : (tensor<1xf32>) -> tensor<1xf32>
  %3 = summa.mean_grad %one, %dy : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  %4 = summa.reduce_mean_grad %column, %dc dim [1] keep_dim : (tensor<4x1xf32>, tensor<4x1xf32>) -> tensor<4x1xf32>
  return %0, %1, %2, %3, %4 : tensor<?x1xi32>, tensor<?x1xi32>, tensor<1xf32>, tensor<1xf32>, tensor<4x1xf32>
}

// Equal types are not equal shapes.
// CHECK-LABEL: @dynamic_extents_are_not_ones
// CHECK-NEXT: summa.reduce_p
// CHECK-NEXT: summa.reduce_mean_grad
func.func @dynamic_extents_are_not_ones(%x: tensor<?x1xf32>, %dy: tensor<?x1xf32>) -> (tensor<?x1xf32>, tensor<?x1xf32>) {
  %0 = summa.reduce_p %x axis [0] keepdim : (tensor<?x1xf32>) -> tensor<?x1xf32>
  %1 = summa.reduce_mean_grad %x, %dy dim [1] keep_dim : (tensor<?x1xf32>, tensor<?x1xf32>) -> tensor<?x1xf32>
  return %0, %1 : tensor<?x1xf32>, tensor<?x1xf32>
}

// CHECK-LABEL: @float_constants
// CHECK-DAG: %[[MEAN:.*]] = arith.constant dense<[3.500000e+00, 5.500000e+00]> : tensor<2xf32>
// CHECK-DAG: %[[SUM:.*]] = arith.constant dense<{{\[\[\[}}4.000000e+00, 6.000000e+00]], {{\[\[}}1.200000e+01, 1.400000e+01]]]> : tensor<2x1x2xf32>
// CHECK: return %[[MEAN]], %[[SUM]]
func.func @float_constants() -> (tensor<2xf32>, tensor<2x1x2xf32>) {
  %x = arith.constant dense<[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]]> : tensor<2x2x2xf32>
  %0 = summa.reduce_mean %x dim [0, 2] : (tensor<2x2x2xf32>) -> tensor<2xf32>
  %1 = summa.reduce_p %x axis [1] keepdim : (tensor<2x2x2xf32>) -> tensor<2x1x2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2x1x2xf32>
}

// CHECK-LABEL: @narrow_splats_fold_in_a_wide_type
// CHECK-DAG: %[[MEAN:.*]] = arith.constant dense<1.000000e+00> : tensor<1xf16>
// CHECK-DAG: %[[SUM:.*]] = arith.constant dense<5.120000e+03> : tensor<100000xf16>
// CHECK: return %[[MEAN]], %[[SUM]]
func.func @narrow_splats_fold_in_a_wide_type() -> (tensor<1xf16>, tensor<100000xf16>) {
  %x = arith.constant dense<1.0> : tensor<100000x5120xf16>
  %0 = summa.mean %x : (tensor<100000x5120xf16>) -> tensor<1xf16>
  %1 = summa.reduce_p %x axis [1] : (tensor<100000x5120xf16>) -> tensor<100000xf16>
  return %0, %1 : tensor<1xf16>, tensor<100000xf16>
}

// CHECK-LABEL: @integer_means_truncate_and_sums_wrap
// CHECK-DAG: %[[MEAN:.*]] = arith.constant dense<[-3, 2147483647]> : tensor<2xi32>
// CHECK-DAG: %[[SUM:.*]] = arith.constant dense<[-7, -2]> : tensor<2xi32>
// CHECK-DAG: %[[WRAPPED:.*]] = arith.constant dense<-1> : tensor<i64>
// CHECK: return %[[MEAN]], %[[SUM]], %[[WRAPPED]]
func.func @integer_means_truncate_and_sums_wrap() -> (tensor<2xi32>, tensor<2xi32>, tensor<i64>) {
  %x = arith.constant dense<[[-3, -4], [2147483647, 2147483647]]> : tensor<2x2xi32>
  %0 = summa.reduce_mean %x dim [1] : (tensor<2x2xi32>) -> tensor<2xi32>
  %1 = summa.reduce_p %x axis [1] : (tensor<2x2xi32>) -> tensor<2xi32>
  %large = arith.constant dense<9223372036854775807> : tensor<2xi64>
  %2 = summa.mean %large : (tensor<2xi64>) -> tensor<i64>
  return %0, %1, %2 : tensor<2xi32>, tensor<2xi32>, tensor<i64>
}

// CHECK-LABEL: @empty_constants
// CHECK-DAG: %[[NAN:.*]] = arith.constant dense<0x7FC00000> : tensor<3xf32>
// CHECK-DAG: %[[ZERO:.*]] = arith.constant dense<0.000000e+00> : tensor<3xf32>
// CHECK-DAG: %[[NONE:.*]] = arith.constant dense<> : tensor<0xf32>
// CHECK: return %[[NAN]], %[[ZERO]], %[[NONE]]
func.func @empty_constants() -> (tensor<3xf32>, tensor<3xf32>, tensor<0xf32>) {
  %x = arith.constant dense<0x7F800000> : tensor<0x3xf32>
  %0 = summa.reduce_mean %x dim [0] : (tensor<0x3xf32>) -> tensor<3xf32>
  %1 = summa.reduce_p %x axis [0] : (tensor<0x3xf32>) -> tensor<3xf32>
  %2 = summa.reduce_p %x axis [1] : (tensor<0x3xf32>) -> tensor<0xf32>
  return %0, %1, %2 : tensor<3xf32>, tensor<3xf32>, tensor<0xf32>
}

// CHECK-LABEL: @casts_that_forget_are_absorbed
// CHECK-NEXT: summa.reduce_mean %arg0 dim [1] : (tensor<4x8xf32>) -> tensor<?xf32>
func.func @casts_that_forget_are_absorbed(%x: tensor<4x8xf32>) -> tensor<?xf32> {
  %cast = tensor.cast %x : tensor<4x8xf32> to tensor<?x?xf32>
  %0 = summa.reduce_mean %cast dim [1] : (tensor<?x?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @a_cast_that_hides_a_mismatch_stays
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast
// CHECK-NEXT: summa.reduce_mean %[[CAST]]
func.func @a_cast_that_hides_a_mismatch_stays(%x: tensor<4x8xf32>) -> tensor<3xf32> {
  %cast = tensor.cast %x : tensor<4x8xf32> to tensor<?x?xf32>
  %0 = summa.reduce_mean %cast dim [1] : (tensor<?x?xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// The last index stays, because the rows must still be checked to fit it.
// CHECK-LABEL: @unused_index
// CHECK-NEXT: summa.sequence_pool MAX %arg0, %arg2 pad_value 2.000000e+00 {note} : {{.*}} -> tensor<?xf32>
// CHECK-NEXT: summa.sequence_pool MAX %arg1, %arg2 : {{.*}} -> tensor<?xf32>
// CHECK-NEXT: summa.sequence_pool MAX %arg0, %arg2 : {{.*}} -> (tensor<?xf32>, tensor<?xi32>)
func.func @unused_index(%x: tensor<?xf32>, %few: tensor<9xf32>, %offsets: tensor<?xi64>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %0:2 = summa.sequence_pool MAX %x, %offsets pad_value 2.0 {note} : (tensor<?xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi64>)
  %1:2 = summa.sequence_pool MAX %few, %offsets : (tensor<9xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi32>)
  %2:2 = summa.sequence_pool MAX %x, %offsets : (tensor<?xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi32>)
  return %0#0, %1#0, %2#0 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @twins_merge_though_they_may_fail
// CHECK-NEXT: %[[FIRST:.*]] = summa.sequence_pool SUM %arg0, %arg1 :
// CHECK-NEXT: %[[OTHER:.*]] = summa.sequence_pool SUM %arg0, %arg1 pad_value -0.0
// CHECK-NEXT: return %[[FIRST]], %[[OTHER]], %[[FIRST]]
func.func @twins_merge_though_they_may_fail(%x: tensor<?xf32>, %offsets: tensor<?xi64>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<?xf32>, tensor<?xi64>) -> tensor<?xf32>
  %1 = summa.sequence_pool SUM %x, %offsets pad_value -0.0 : (tensor<?xf32>, tensor<?xi64>) -> tensor<?xf32>
  %2 = summa.sequence_pool SUM %x, %offsets : (tensor<?xf32>, tensor<?xi64>) -> tensor<?xf32>
  return %0, %1, %2 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @unused_ops_that_cannot_fail_go
// CHECK-NEXT: return
func.func @unused_ops_that_cannot_fail_go(%x: tensor<?x8xf32>, %ints: tensor<?x8xi32>, %rows: tensor<4xf32>, %one: tensor<1xf32>, %dy: tensor<2xf32>) {
  %offsets = arith.constant dense<[0, 1, 4]> : tensor<3xi64>
  %0 = summa.mean %x : (tensor<?x8xf32>) -> tensor<1xf32>
  %1 = summa.reduce_mean %ints dim [1] : (tensor<?x8xi32>) -> tensor<?xi32>
  %2 = summa.reduce_p %ints axis [0] : (tensor<?x8xi32>) -> tensor<8xi32>
  %3 = summa.sequence_pool SUM %rows, %offsets : (tensor<4xf32>, tensor<3xi64>) -> tensor<2xf32>
  %4 = summa.mean_grad %x, %one : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
  %5 = summa.reduce_mean_grad %x, %one reduce_all : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
  %6 = summa.sequence_pool_grad SUM %rows, %offsets, %dy : (tensor<4xf32>, tensor<3xi64>, tensor<2xf32>) -> tensor<4xf32>
  return
}

// CHECK-LABEL: @unused_ops_that_may_fail_stay
// CHECK-COUNT-9: = summa.
func.func @unused_ops_that_may_fail_stay(%x: tensor<?x8xf32>, %ints: tensor<?xi32>, %rows: tensor<4xf32>, %any: tensor<?xf32>, %dy: tensor<2xf32>, %index: tensor<2xi64>) {
  %none = arith.constant dense<> : tensor<0xi32>
  %good = arith.constant dense<[0, 1, 4]> : tensor<3xi64>
  %short = arith.constant dense<[0, 1, 3]> : tensor<3xi64>
  %0 = summa.mean %none : (tensor<0xi32>) -> tensor<1xi32>
  %1 = summa.reduce_mean %ints dim [0] : (tensor<?xi32>) -> tensor<1xi32>
  %2 = summa.reduce_p %x axis [1] : (tensor<?x8xf32>) -> tensor<3xf32>
  %3 = summa.sequence_pool SUM %rows, %short : (tensor<4xf32>, tensor<3xi64>) -> tensor<2xf32>
  %4 = summa.sequence_pool SUM %any, %good : (tensor<?xf32>, tensor<3xi64>) -> tensor<2xf32>
  %5 = summa.mean_grad %x, %any : (tensor<?x8xf32>, tensor<?xf32>) -> tensor<?x8xf32>
  %6 = summa.reduce_mean_grad %x, %dy dim [1] : (tensor<?x8xf32>, tensor<2xf32>) -> tensor<?x8xf32>
  %7 = summa.sequence_pool_grad MAX %rows, %good, %dy, %index : (tensor<4xf32>, tensor<3xi64>, tensor<2xf32>, tensor<2xi64>) -> tensor<4xf32>
  %8 = summa.sequence_pool_grad SUM %rows, %good, %any : (tensor<4xf32>, tensor<3xi64>, tensor<?xf32>) -> tensor<4xf32>
  return
}
