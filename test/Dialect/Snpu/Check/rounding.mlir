// RUN: summa-opt %s --snpu-check=npu=ethos-u55 --verify-diagnostics -o /dev/null
// RUN: %fails summa-opt %s --snpu-check=npu=tosa 2>&1 | FileCheck %s --check-prefix=SINGLE
// RUN: %fails summa-opt %s --snpu-check=npu=fp16-4d 2>&1 | FileCheck %s --check-prefix=FLOAT

// SINGLE: does not fit tosa: rounding: expected single, found double with a shift of 33
// FLOAT: does not fit fp16-4d: accumulators: expected a type among f16, found i8
func.func @rescale(%x: tensor<4xi32>) {
  %0 = snpu.rescale %x multiplier 3 shift 31 input_zp 0 output_zp 0 rounding single : (tensor<4xi32>) -> tensor<4xi8>
  // expected-error @+1 {{does not fit ethos-u55: rounding: expected double, found single with a shift of 32}}
  %1 = snpu.rescale %x multiplier 3 shift 32 input_zp 0 output_zp 0 rounding single : (tensor<4xi32>) -> tensor<4xi8>
  %2 = snpu.rescale %x multiplier 3 shift 33 input_zp 0 output_zp 0 rounding double : (tensor<4xi32>) -> tensor<4xi8>
  return
}
