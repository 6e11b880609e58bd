// RUN: summa-opt %s --summa-to-snpu | FileCheck %s

// The count, 163191, is past the range of f16.
// CHECK-LABEL: @mean_grad_divides_wide_and_rounds_once
// CHECK-NEXT: %[[DY:.*]] = tensor.collapse_shape %arg1 [] : tensor<1xf16> into tensor<f16>
// CHECK-NEXT: %[[WIDE:.*]] = arith.extf %[[DY]] : tensor<f16> to tensor<f32>
// CHECK-NEXT: %[[N:.*]] = arith.constant dense<1.631910e+05> : tensor<f32>
// CHECK-NEXT: %[[QUOTIENT:.*]] = arith.divf %[[WIDE]], %[[N]]
// CHECK-NEXT: %[[SHARE:.*]] = arith.truncf %[[QUOTIENT]]
// CHECK-NEXT: %[[DX:.*]] = snpu.broadcast %[[SHARE]] dims [] : (tensor<f16>) -> tensor<409x399xf16>
// CHECK-NEXT: return %[[DX]]
func.func @mean_grad_divides_wide_and_rounds_once(%x: tensor<409x399xf16>, %dy: tensor<1xf16>) -> tensor<409x399xf16> {
  %0 = summa.mean_grad %x, %dy : (tensor<409x399xf16>, tensor<1xf16>) -> tensor<409x399xf16>
  return %0 : tensor<409x399xf16>
}

// CHECK-LABEL: @dy_is_checked_to_have_one_element
// CHECK: %[[FOUND:.*]] = tensor.dim %arg1, %c1
// CHECK: %[[SAME:.*]] = arith.cmpi eq, %[[FOUND]], %c1
// CHECK: snpu.check %[[SAME]], "summa.mean_grad: dy: expected extent {0} in dimension 1, found {1}"
// CHECK: tensor.cast %arg1 : tensor<1x?xf32> to tensor<1x1xf32>
func.func @dy_is_checked_to_have_one_element(%x: tensor<4xf32>, %dy: tensor<1x?xf32>) -> tensor<4xf32> {
  %0 = summa.mean_grad %x, %dy : (tensor<4xf32>, tensor<1x?xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @reduce_mean_grad
// CHECK: %[[KEPT:.*]] = tensor.dim %arg0, %c1
// CHECK: %[[FOUND:.*]] = tensor.dim %arg1, %c0
// CHECK: %[[SAME:.*]] = arith.cmpi eq, %[[FOUND]], %[[KEPT]]
// CHECK: snpu.check %[[SAME]], "summa.reduce_mean_grad: dy: expected extent {0} in dimension 0, found {1}" values [%[[KEPT]], %[[FOUND]] :
// CHECK: %[[REDUCED:.*]] = tensor.dim %arg0, %c0
// CHECK: %[[COUNT:.*]] = arith.index_cast %[[REDUCED]]
// CHECK: %[[N:.*]] = arith.sitofp %[[COUNT]] : i64 to f64
// CHECK: %[[NS:.*]] = tensor.splat %[[N]][%[[KEPT]]]
// CHECK: %[[SHARE:.*]] = arith.divf %arg1, %[[NS]] : tensor<?x3xf64>
// CHECK: snpu.broadcast %[[SHARE]] dims [1, 2] sizes [%[[REDUCED]], %[[KEPT]]]
func.func @reduce_mean_grad(%x: tensor<?x?x3xf64>, %dy: tensor<?x3xf64>) -> tensor<?x?x3xf64> {
  %0 = summa.reduce_mean_grad %x, %dy dim [-3] : (tensor<?x?x3xf64>, tensor<?x3xf64>) -> tensor<?x?x3xf64>
  return %0 : tensor<?x?x3xf64>
}

// CHECK-LABEL: @kept_dimensions_repeat
// CHECK: snpu.broadcast %{{.*}} dims [0, 1] : (tensor<2x1xf32>) -> tensor<2x5xf32>
func.func @kept_dimensions_repeat(%x: tensor<2x5xf32>, %dy: tensor<2x1xf32>) -> tensor<2x5xf32> {
  %0 = summa.reduce_mean_grad %x, %dy dim [1] keep_dim : (tensor<2x5xf32>, tensor<2x1xf32>) -> tensor<2x5xf32>
  return %0 : tensor<2x5xf32>
}

// CHECK-LABEL: @sum_grad
// CHECK: %[[ROWS:.*]] = tensor.dim %arg0, %c0
// CHECK: snpu.check_offsets %arg1 rows %[[ROWS]]
// CHECK: %[[SIZE:.*]] = tensor.dim %arg1, %c0
// CHECK: %[[SEQUENCES:.*]] = arith.subi %[[SIZE]], %c1
// CHECK: snpu.check %{{.*}}, "summa.sequence_pool_grad: dy: expected extent {0} in dimension 0, found {1}" values [%[[SEQUENCES]],
// CHECK-NEXT: %[[DX:.*]] = snpu.segment_broadcast %arg2, %arg1 rows %[[ROWS]]
// CHECK-NEXT: return %[[DX]]
func.func @sum_grad(%x: tensor<?x8xf16>, %offsets: tensor<?xi64>, %dy: tensor<?x8xf16>) -> tensor<?x8xf16> {
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<?x8xf16>, tensor<?xi64>, tensor<?x8xf16>) -> tensor<?x8xf16>
  return %0 : tensor<?x8xf16>
}

// CHECK-LABEL: @average_and_sqrt_divide_before_they_spread
// CHECK-NOT: math.sqrt
// CHECK: %[[QUOTIENT:.*]] = arith.divf %{{.*}} : tensor<2x8xf32>
// CHECK: %[[SHARE:.*]] = arith.truncf %[[QUOTIENT]]
// CHECK: snpu.segment_broadcast %[[SHARE]]
// CHECK: %[[ROOTS:.*]] = math.sqrt
// CHECK: %[[DIVISORS:.*]] = snpu.broadcast %[[ROOTS]] dims [0]
// CHECK: arith.divf %{{.*}}, %[[DIVISORS]]
func.func @average_and_sqrt_divide_before_they_spread(%x: tensor<9x8xbf16>, %offsets: tensor<3xi64>, %dy: tensor<2x8xbf16>) {
  %0 = summa.sequence_pool_grad AVERAGE %x, %offsets, %dy : (tensor<9x8xbf16>, tensor<3xi64>, tensor<2x8xbf16>) -> tensor<9x8xbf16>
  %1 = summa.sequence_pool_grad SQRT %x, %offsets, %dy : (tensor<9x8xbf16>, tensor<3xi64>, tensor<2x8xbf16>) -> tensor<9x8xbf16>
  return
}

// CHECK-LABEL: @max_grad
// CHECK: %[[INDEX:.*]] = arith.extsi %arg3
// CHECK: %[[NOT_BEFORE:.*]] = arith.cmpi sge, %[[INDEX]], %[[FIRST:.*]] :
// CHECK: %[[NOT_AFTER:.*]] = arith.cmpi sle, %[[INDEX]], %[[LAST:.*]] :
// CHECK: %[[SEQUENCE:.*]] = snpu.iota dim 0 : tensor<2x8xi64>
// CHECK: %[[INSIDE:.*]] = arith.andi %[[NOT_BEFORE]], %[[NOT_AFTER]]
// CHECK: snpu.check %[[INSIDE]], "summa.sequence_pool_grad: expected an index from {1} to {2} for sequence {0}, found {3}" values [%[[SEQUENCE]], %[[FIRST]], %[[LAST]], %[[INDEX]] :
// CHECK: %[[ROW:.*]] = snpu.iota dim 0 : tensor<9x8xi32>
// CHECK: %[[CHOSEN:.*]] = snpu.segment_broadcast %arg3
// CHECK: %[[HIT:.*]] = arith.cmpi eq, %[[CHOSEN]], %[[ROW]]
// CHECK: %[[ZERO:.*]] = arith.constant dense<0.000000e+00>
// CHECK: %[[DY:.*]] = snpu.segment_broadcast %arg2
// CHECK: arith.select %[[HIT]], %[[DY]], %[[ZERO]]
func.func @max_grad(%x: tensor<9x8xf32>, %offsets: tensor<3xi64>, %dy: tensor<2x8xf32>, %index: tensor<2x8xi32>) -> tensor<9x8xf32> {
  %0 = summa.sequence_pool_grad MAX %x, %offsets, %dy, %index : (tensor<9x8xf32>, tensor<3xi64>, tensor<2x8xf32>, tensor<2x8xi32>) -> tensor<9x8xf32>
  return %0 : tensor<9x8xf32>
}

// CHECK-LABEL: @first_and_last_grad
// CHECK: %[[STARTS:.*]] = tensor.extract_slice %arg1[0]
// CHECK: snpu.segment_broadcast %[[STARTS]]
// CHECK: arith.select
// CHECK: %[[ENDS:.*]] = tensor.extract_slice %arg1[1]
// CHECK: %[[LAST:.*]] = arith.subi %[[ENDS]]
// CHECK: snpu.segment_broadcast %[[LAST]]
// CHECK: arith.select
func.func @first_and_last_grad(%x: tensor<9xf32>, %offsets: tensor<3xi32>, %dy: tensor<2xf32>) {
  %0 = summa.sequence_pool_grad FIRST %x, %offsets, %dy : (tensor<9xf32>, tensor<3xi32>, tensor<2xf32>) -> tensor<9xf32>
  %1 = summa.sequence_pool_grad LAST %x, %offsets, %dy : (tensor<9xf32>, tensor<3xi32>, tensor<2xf32>) -> tensor<9xf32>
  return
}
