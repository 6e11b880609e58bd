// RUN: summa-opt %s --split-input-file --verify-diagnostics --summa-to-snpu \
// RUN:   '--snpu-legalize=npu=ethos-u55' --snpu-check=npu=ethos-u55 | FileCheck %s

// CHECK-LABEL: @rescales
// CHECK: shift 36 {{.*}} rounding double
// CHECK: shift 31 {{.*}} rounding single
func.func @rescales(%sum: tensor<4xi32>) -> (tensor<4xi8>, tensor<4xi8>) {
  // expected-remark @+1 {{snpu.rescale: took the chip's rounding (rounding is double)}}
  %a = snpu.rescale %sum multiplier 1402438300 shift 36 input_zp 0 output_zp 0 rounding single
      : (tensor<4xi32>) -> tensor<4xi8>
  %b = snpu.rescale %sum multiplier 1402438300 shift 31 input_zp 0 output_zp 0 rounding single
      : (tensor<4xi32>) -> tensor<4xi8>
  return %a, %b : tensor<4xi8>, tensor<4xi8>
}
