// RUN: summa-opt %s --verify-roundtrip | summa-opt | FileCheck %s
// RUN: summa-opt %s --mlir-print-op-generic | summa-opt | FileCheck %s
// RUN: summa-opt %s --emit-bytecode | summa-opt | FileCheck %s

// CHECK-LABEL: @reduce_sum
func.func @reduce_sum(%x: tensor<8x64x7x7xf16>, %y: tensor<?x0xi32>) {
  // CHECK: snpu.reduce_sum %arg0 axes [2, 3] keep_dims : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf32>
  %0 = snpu.reduce_sum %x axes [2, 3] keep_dims : (tensor<8x64x7x7xf16>) -> tensor<8x64x1x1xf32>
  // CHECK: snpu.reduce_sum %arg0 axes [0, 1, 2, 3] : (tensor<8x64x7x7xf16>) -> tensor<f16>
  %1 = snpu.reduce_sum %x axes [0, 1, 2, 3] : (tensor<8x64x7x7xf16>) -> tensor<f16>
  // CHECK: snpu.reduce_sum %arg1 axes [] : (tensor<?x0xi32>) -> tensor<?x0xi64>
  %2 = snpu.reduce_sum %y axes [] : (tensor<?x0xi32>) -> tensor<?x0xi64>
  return
}

// CHECK-LABEL: @scale
func.func @scale(%x: tensor<?x3x4xf32>, %whole: tensor<2x3x?xf32>, %part: tensor<3x4xf32>, %one: tensor<f32>) {
  // CHECK: snpu.scale %arg0, %arg1 axis 7 : (tensor<?x3x4xf32>, tensor<2x3x?xf32>) -> tensor<?x3x4xbf16>
  %0 = snpu.scale %x, %whole axis 7 : (tensor<?x3x4xf32>, tensor<2x3x?xf32>) -> tensor<?x3x4xbf16>
  // CHECK: snpu.scale %arg0, %arg2, %arg3 axis 1 : (tensor<?x3x4xf32>, tensor<3x4xf32>, tensor<f32>) -> tensor<?x3x4xf32>
  %1 = snpu.scale %x, %part, %one axis 1 : (tensor<?x3x4xf32>, tensor<3x4xf32>, tensor<f32>) -> tensor<?x3x4xf32>
  return
}

// CHECK-LABEL: @segments
func.func @segments(%x: tensor<?x8xf16>, %offsets: tensor<5xi32>, %rows: index) {
  // CHECK: snpu.segment_lengths %arg1 : (tensor<5xi32>) -> tensor<4xi32>
  %0 = snpu.segment_lengths %offsets : (tensor<5xi32>) -> tensor<4xi32>
  // CHECK: snpu.segment_reduce sum %arg0, %arg1 : (tensor<?x8xf16>, tensor<5xi32>) -> tensor<4x8xf32>
  %1 = snpu.segment_reduce sum %x, %offsets : (tensor<?x8xf16>, tensor<5xi32>) -> tensor<4x8xf32>
  // CHECK: snpu.segment_reduce max %arg0, %arg1 : (tensor<?x8xf16>, tensor<5xi32>) -> (tensor<4x8xf16>, tensor<4x8xi64>)
  %2, %index = snpu.segment_reduce max %x, %offsets : (tensor<?x8xf16>, tensor<5xi32>) -> (tensor<4x8xf16>, tensor<4x8xi64>)
  // CHECK: snpu.segment_broadcast %arg0, %arg1 rows %arg2 : (tensor<?x8xf16>, tensor<5xi32>) -> tensor<9x8xf16>
  %3 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<?x8xf16>, tensor<5xi32>) -> tensor<9x8xf16>
  return
}

// CHECK-LABEL: @moves
func.func @moves(%x: tensor<1x8xf64>, %rows: tensor<?xi64>, %n: index) {
  // CHECK: snpu.gather %arg0, %arg1 : (tensor<1x8xf64>, tensor<?xi64>) -> tensor<?x8xf64>
  %0 = snpu.gather %x, %rows : (tensor<1x8xf64>, tensor<?xi64>) -> tensor<?x8xf64>
  // CHECK: snpu.broadcast %arg0 dims [0, 2] sizes [%arg2, %arg2] : (tensor<1x8xf64>) -> tensor<?x?x8xf64>
  %1 = snpu.broadcast %x dims [0, 2] sizes [%n, %n] : (tensor<1x8xf64>) -> tensor<?x?x8xf64>
  // CHECK: snpu.broadcast %arg0 dims [0, 1] : (tensor<1x8xf64>) -> tensor<0x8xf64>
  %2 = snpu.broadcast %x dims [0, 1] : (tensor<1x8xf64>) -> tensor<0x8xf64>
  // CHECK: snpu.iota dim 1 sizes [%arg2] : tensor<2x?xi32>
  %3 = snpu.iota dim 1 sizes [%n] : tensor<2x?xi32>
  // CHECK: snpu.iota dim 0 : tensor<4xi64>
  %4 = snpu.iota dim 0 : tensor<4xi64>
  return
}

// CHECK-LABEL: @checks
func.func @checks(%ok: i1, %each: tensor<?xi1>, %offsets: tensor<?xi32>, %n: index) {
  // CHECK: snpu.check %arg0, "a \22quoted\22 { brace" : i1
  snpu.check %ok, "a \"quoted\" { brace" : i1
  // CHECK: snpu.check %arg1, "{1} after {0}" values [%arg2, %arg3 : tensor<?xi32>, index] : tensor<?xi1>
  snpu.check %each, "{1} after {0}" values [%offsets, %n : tensor<?xi32>, index] : tensor<?xi1>
  // CHECK: snpu.check_offsets %arg2 rows %arg3 : tensor<?xi32>
  snpu.check_offsets %offsets rows %n : tensor<?xi32>
  return
}
