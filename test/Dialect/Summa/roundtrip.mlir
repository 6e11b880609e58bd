// RUN: summa-opt %s --verify-roundtrip | summa-opt | FileCheck %s
// RUN: summa-opt %s --mlir-print-op-generic | summa-opt | FileCheck %s
// RUN: summa-opt %s --emit-bytecode | summa-opt | FileCheck %s

// Every form lowers to a program that verifies and can be read back.
// RUN: summa-opt %s --summa-to-snpu --verify-roundtrip | FileCheck %s --check-prefix=LOWERED --implicit-check-not='= summa.'
// LOWERED: snpu.reduce_sum

// CHECK-LABEL: @mean
func.func @mean(%x: tensor<?x8xf32>, %scalar: tensor<i64>, %empty: tensor<0x3xbf16>) {
  // CHECK: summa.mean %arg0 : (tensor<?x8xf32>) -> tensor<1xf32>
  %0 = summa.mean %x : (tensor<?x8xf32>) -> tensor<1xf32>
  // CHECK: summa.mean %arg0 : (tensor<?x8xf32>) -> tensor<f32>
  %1 = summa.mean %x : (tensor<?x8xf32>) -> tensor<f32>
  // CHECK: summa.mean %arg1 {note = "kept"} : (tensor<i64>) -> tensor<1xi64>
  %2 = summa.mean %scalar {note = "kept"} : (tensor<i64>) -> tensor<1xi64>
  // CHECK: summa.mean %arg2 : (tensor<0x3xbf16>) -> tensor<?xbf16>
  %3 = summa.mean %empty : (tensor<0x3xbf16>) -> tensor<?xbf16>
  return
}

// CHECK-LABEL: @reduce_mean
func.func @reduce_mean(%x: tensor<8x64x7x7xf16>, %y: tensor<?x?xf64>, %empty: tensor<0x3xf32>) {
  // CHECK: summa.reduce_mean %arg0 dim [2, 3] keep_dim : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf16>
  %0 = summa.reduce_mean %x dim [2, 3] keep_dim : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf16>
  // CHECK: summa.reduce_mean %arg0 dim [-1, 0] : (tensor<8x64x7x7xf16>) -> tensor<?x7xf16>
  %1 = summa.reduce_mean %x dim [-1, 0] : (tensor<8x64x7x7xf16>) -> tensor<?x7xf16>
  // CHECK: summa.reduce_mean %arg1 reduce_all : (tensor<?x?xf64>) -> tensor<f64>
  %2 = summa.reduce_mean %y reduce_all : (tensor<?x?xf64>) -> tensor<f64>
  // CHECK: summa.reduce_mean %arg1 reduce_all keep_dim : (tensor<?x?xf64>) -> tensor<1x1xf64>
  %3 = summa.reduce_mean %y dim [] keep_dim reduce_all : (tensor<?x?xf64>) -> tensor<1x1xf64>
  // CHECK: summa.reduce_mean %arg1 dim [9, 9] reduce_all : (tensor<?x?xf64>) -> tensor<1xf64>
  %4 = summa.reduce_mean %y dim [9, 9] reduce_all : (tensor<?x?xf64>) -> tensor<1xf64>
  // CHECK: summa.reduce_mean %arg2 dim [1] : (tensor<0x3xf32>) -> tensor<0xf32>
  %5 = summa.reduce_mean %empty dim [1] : (tensor<0x3xf32>) -> tensor<0xf32>
  return
}

// CHECK-LABEL: @reduce_p
func.func @reduce_p(%x: tensor<4x?xi32>, %scalar: tensor<f32>) {
  // CHECK: summa.reduce_p %arg0 axis [-1] keepdim : (tensor<4x?xi32>) -> tensor<4x1xi32>
  %0 = summa.reduce_p %x axis [-1] keepdim : (tensor<4x?xi32>) -> tensor<4x1xi32>
  // CHECK: summa.reduce_p %arg0 axis [] : (tensor<4x?xi32>) -> tensor<4x?xi32>
  %1 = summa.reduce_p %x axis [] : (tensor<4x?xi32>) -> tensor<4x?xi32>
  // CHECK: summa.reduce_p %arg1 axis [] keepdim : (tensor<f32>) -> tensor<1xf32>
  %2 = summa.reduce_p %scalar axis [] keepdim : (tensor<f32>) -> tensor<1xf32>
  return
}

// CHECK-LABEL: @sequence_pool
func.func @sequence_pool(%x: tensor<?x16xf32>, %offsets: tensor<?xi64>, %v: tensor<0xi32>, %one: tensor<1xi32>) {
  // CHECK: summa.sequence_pool AVERAGE %arg0, %arg1 pad_value 5.000000e-01 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
  %0 = summa.sequence_pool AVERAGE %x, %offsets pad_value 0.5 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
  // CHECK: summa.sequence_pool SUM %arg0, %arg1 : (
  %1 = summa.sequence_pool SUM %x, %offsets pad_value 0.0 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
  // CHECK: summa.sequence_pool SQRT %arg0, %arg1 pad_value -0.000000e+00 : (
  %2 = summa.sequence_pool SQRT %x, %offsets pad_value -0.0 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<3x?xf32>
  // CHECK: summa.sequence_pool MAX %arg0, %arg1 : (tensor<?x16xf32>, tensor<?xi64>) -> (tensor<?x16xf32>, tensor<?x16xi32>)
  %3, %index = summa.sequence_pool MAX %x, %offsets : (tensor<?x16xf32>, tensor<?xi64>) -> (tensor<?x16xf32>, tensor<?x16xi32>)
  // CHECK: summa.sequence_pool FIRST %arg0, %arg1 pad_value 0xFFF0000000000000 : (
  %4 = summa.sequence_pool FIRST %x, %offsets pad_value 0xFFF0000000000000 : (tensor<?x16xf32>, tensor<?xi64>) -> tensor<?x16xf32>
  // CHECK: summa.sequence_pool LAST %arg2, %arg3 : (tensor<0xi32>, tensor<1xi32>) -> tensor<0xi32>
  %5 = summa.sequence_pool LAST %v, %one : (tensor<0xi32>, tensor<1xi32>) -> tensor<0xi32>
  return
}

// CHECK-LABEL: @mean_gradients
func.func @mean_gradients(%x: tensor<?x8xf32>, %one: tensor<1xf32>, %any: tensor<?x1xf32>, %dy: tensor<?xf32>) {
  // CHECK: summa.mean_grad %arg0, %arg1 : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
  %0 = summa.mean_grad %x, %one : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
  // CHECK: summa.mean_grad %arg0, %arg2 : (tensor<?x8xf32>, tensor<?x1xf32>) -> tensor<2x?xf32>
  %1 = summa.mean_grad %x, %any : (tensor<?x8xf32>, tensor<?x1xf32>) -> tensor<2x?xf32>
  // CHECK: summa.reduce_mean_grad %arg0, %arg3 dim [1] : (tensor<?x8xf32>, tensor<?xf32>) -> tensor<?x8xf32>
  %2 = summa.reduce_mean_grad %x, %dy dim [1] : (tensor<?x8xf32>, tensor<?xf32>) -> tensor<?x8xf32>
  // CHECK: summa.reduce_mean_grad %arg0, %arg2 reduce_all keep_dim : (
  %3 = summa.reduce_mean_grad %x, %any reduce_all keep_dim : (tensor<?x8xf32>, tensor<?x1xf32>) -> tensor<?x8xf32>
  // CHECK: summa.reduce_mean_grad %arg0, %arg1 dim [1, -2] : (
  %4 = summa.reduce_mean_grad %x, %one dim [1, -2] : (tensor<?x8xf32>, tensor<1xf32>) -> tensor<?x8xf32>
  return
}

// CHECK-LABEL: @sequence_pool_grad
func.func @sequence_pool_grad(%x: tensor<?x16xf16>, %offsets: tensor<?xi64>, %dy: tensor<?x16xf16>, %index: tensor<?x16xi32>) {
  // CHECK: summa.sequence_pool_grad MAX %arg0, %arg1, %arg2, %arg3 : (tensor<?x16xf16>, tensor<?xi64>, tensor<?x16xf16>, tensor<?x16xi32>) -> tensor<?x16xf16>
  %0 = summa.sequence_pool_grad MAX %x, %offsets, %dy, %index : (tensor<?x16xf16>, tensor<?xi64>, tensor<?x16xf16>, tensor<?x16xi32>) -> tensor<?x16xf16>
  // CHECK: summa.sequence_pool_grad SQRT %arg0, %arg1, %arg2 : (tensor<?x16xf16>, tensor<?xi64>, tensor<?x16xf16>) -> tensor<?x16xf16>
  %1 = summa.sequence_pool_grad SQRT %x, %offsets, %dy : (tensor<?x16xf16>, tensor<?xi64>, tensor<?x16xf16>) -> tensor<?x16xf16>
  return
}
