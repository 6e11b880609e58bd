// RUN: summa-run %s --npu=fp16-4d --target=reference | FileCheck %s

// The second sum overflows f16 unless its small factor is staged.
// CHECK: [0.5, 64]
func.func @main() -> tensor<2xf16> {
  %rows = arith.constant dense<[4.8828125e-4, 64.0]> : tensor<2xf16>
  %x = snpu.broadcast %rows dims [0] : (tensor<2xf16>) -> tensor<2x1024xf16>
  %filter = arith.constant dense<[1.0, 9.765625e-4]> : tensor<2xf32>
  %sum = snpu.reduce_sum %x axes [1] : (tensor<2x1024xf16>) -> tensor<2xf32>
  %y = snpu.scale %sum, %filter axis 0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf16>
  return %y : tensor<2xf16>
}
