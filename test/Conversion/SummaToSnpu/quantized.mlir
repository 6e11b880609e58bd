// RUN: summa-opt %s --summa-to-snpu | FileCheck %s

!x = !quant.uniform<i8:f32, 0.5:2>
!y = !quant.uniform<i8:f32, 0.5:-3>
!u = !quant.uniform<u8:f32, 0.5:128>

// CHECK-LABEL: func @static_count
// CHECK-NEXT: %[[X:.*]] = quant.scast
// CHECK-NEXT: %[[SUM:.*]] = snpu.reduce_sum %[[X]] axes [1] : (tensor<?x49xi8>) -> tensor<?xi32>
// CHECK: arith.constant -98 : i32
// CHECK: %[[CENTERED:.*]] = arith.addi %[[SUM]]
// CHECK-NEXT: %[[Y:.*]] = snpu.rescale %[[CENTERED]] multiplier 701219150 shift 35 input_zp 0 output_zp -3 rounding single
// CHECK-NEXT: quant.scast %[[Y]]
func.func @static_count(%x: tensor<?x49x!x>) -> tensor<?x!y> {
  %y = summa.reduce_mean %x dim [1] : (tensor<?x49x!x>) -> tensor<?x!y>
  return %y : tensor<?x!y>
}

// CHECK-LABEL: func @unsigned_moves_to_i8
// CHECK: snpu.rescale {{.*}} input_zp 128 output_zp 0 input_unsigned
// CHECK-NEXT: snpu.reduce_sum
// CHECK-NEXT: snpu.rescale {{.*}} output_zp 0 rounding
// CHECK-NEXT: snpu.rescale {{.*}} output_zp 128 output_unsigned
func.func @unsigned_moves_to_i8(%x: tensor<8x!u>) -> tensor<!u> {
  %y = summa.mean %x : (tensor<8x!u>) -> tensor<!u>
  return %y : tensor<!u>
}

// CHECK-LABEL: func @run_time_count
// CHECK: snpu.check {{.*}}expected at least one element
// CHECK: snpu.reduce_sum {{.*}} -> tensor<i64>
// CHECK-NOT: snpu.rescale
func.func @run_time_count(%x: tensor<?x!x>) -> tensor<!y> {
  %y = summa.mean %x : (tensor<?x!x>) -> tensor<!y>
  return %y : tensor<!y>
}

// CHECK-LABEL: func @sum_may_not_fit_i32
// CHECK: snpu.reduce_sum {{.*}} -> tensor<i64>
// CHECK-NOT: snpu.rescale
func.func @sum_may_not_fit_i32(%x: tensor<17000000x!x>) -> tensor<!y> {
  %y = summa.mean %x : (tensor<17000000x!x>) -> tensor<!y>
  return %y : tensor<!y>
}
