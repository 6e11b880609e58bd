// RUN: summa-opt %s --canonicalize --cse | FileCheck %s

// CHECK-LABEL: @identities
// CHECK-NEXT: return %arg0, %arg0, %arg0, %arg0
func.func @identities(%x: tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>) {
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %0 = snpu.reduce_sum %x axes [] : (tensor<4x1xf32>) -> tensor<4x1xf32>
  %1 = snpu.reduce_sum %x axes [1] keep_dims : (tensor<4x1xf32>) -> tensor<4x1xf32>
  %2 = snpu.scale %x, %ones axis 0 : (tensor<4x1xf32>, tensor<4xf32>) -> tensor<4x1xf32>
  %3 = snpu.broadcast %x dims [0, 1] : (tensor<4x1xf32>) -> tensor<4x1xf32>
  return %0, %1, %2, %3 : tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>, tensor<4x1xf32>
}

// In turn: widens, narrows, adds, and two that compare dynamic extents.
// CHECK-LABEL: @not_identities
// CHECK: snpu.reduce_sum
// CHECK-COUNT-3: snpu.scale
// CHECK: snpu.broadcast
func.func @not_identities(%x: tensor<4xf32>, %any: tensor<?xf32>, %n: index)
    -> (tensor<4xf64>, tensor<4xf16>, tensor<4xf32>, tensor<?xf32>, tensor<?xf32>) {
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %0 = snpu.reduce_sum %x axes [] : (tensor<4xf32>) -> tensor<4xf64>
  %1 = snpu.scale %x, %ones axis 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf16>
  %2 = snpu.scale %x, %ones, %ones axis 0 : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %3 = snpu.scale %any, %ones axis 0 : (tensor<?xf32>, tensor<4xf32>) -> tensor<?xf32>
  %4 = snpu.broadcast %any dims [0] sizes [%n] : (tensor<?xf32>) -> tensor<?xf32>
  return %0, %1, %2, %3, %4 : tensor<4xf64>, tensor<4xf16>, tensor<4xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @broadcast_of_a_splat
// CHECK-NEXT: %[[Y:.*]] = arith.constant dense<7> : tensor<3x2xi32>
// CHECK-NEXT: return %[[Y]]
func.func @broadcast_of_a_splat() -> tensor<3x2xi32> {
  %x = arith.constant dense<7> : tensor<2xi32>
  %0 = snpu.broadcast %x dims [1] : (tensor<2xi32>) -> tensor<3x2xi32>
  return %0 : tensor<3x2xi32>
}

// CHECK-LABEL: @unused_index
// CHECK-NEXT: snpu.segment_reduce max {{.*}} -> tensor<?xf32>
// CHECK-NEXT: snpu.segment_reduce max {{.*}} -> (tensor<?xf32>, tensor<?xi32>)
func.func @unused_index(%x: tensor<?xf32>, %offsets: tensor<?xi64>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0:2 = snpu.segment_reduce max %x, %offsets : (tensor<?xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi64>)
  %1:2 = snpu.segment_reduce max %x, %offsets : (tensor<?xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi32>)
  return %0#0, %1#0 : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @checks_that_pass_go
// CHECK-NEXT: return
func.func @checks_that_pass_go() {
  %true = arith.constant true
  %all = arith.constant dense<true> : tensor<3xi1>
  %offsets = arith.constant dense<[0, 2, 2, 4]> : tensor<4xi32>
  %rows = arith.constant 4 : index
  snpu.check %true, "never" : i1
  snpu.check %all, "never" : tensor<3xi1>
  snpu.check_offsets %offsets rows %rows : tensor<4xi32>
  return
}

// CHECK-LABEL: @checks_that_may_fail_stay
// CHECK-COUNT-3: snpu.check %
// CHECK-COUNT-4: snpu.check_offsets
func.func @checks_that_may_fail_stay(%unknown: i1, %any: tensor<?xi32>, %n: index) {
  %false = arith.constant false
  %some = arith.constant dense<[true, false]> : tensor<2xi1>
  %good = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
  %falling = arith.constant dense<[0, 5, 4]> : tensor<3xi32>
  %four = arith.constant 4 : index
  %five = arith.constant 5 : index
  snpu.check %unknown, "perhaps" : i1
  snpu.check %false, "always" : i1
  snpu.check %some, "once" : tensor<2xi1>
  snpu.check_offsets %any rows %four : tensor<?xi32>
  snpu.check_offsets %good rows %n : tensor<3xi32>
  snpu.check_offsets %good rows %five : tensor<3xi32>
  snpu.check_offsets %falling rows %four : tensor<3xi32>
  return
}
