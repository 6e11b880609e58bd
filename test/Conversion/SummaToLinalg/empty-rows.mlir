// Rows without elements give valid slices, also once canonicalized.
// RUN: summa-opt %s --summa-to-linalg --canonicalize | FileCheck %s --implicit-check-not=snpu.

// CHECK-LABEL: @pool
// CHECK: cf.assert
func.func @pool(%x: tensor<5x0xf32>, %offsets: tensor<3xi32>) -> (tensor<2x0xf32>, tensor<5x0xf32>) {
  %y = summa.sequence_pool MAX %x, %offsets : (tensor<5x0xf32>, tensor<3xi32>) -> tensor<2x0xf32>
  %dx = summa.sequence_pool_grad AVERAGE %x, %offsets, %y
      : (tensor<5x0xf32>, tensor<3xi32>, tensor<2x0xf32>) -> tensor<5x0xf32>
  return %y, %dx : tensor<2x0xf32>, tensor<5x0xf32>
}
