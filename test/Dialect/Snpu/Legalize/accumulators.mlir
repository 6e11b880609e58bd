// A chip with f64 but no f32, which sums f16 in itself and i8 in i16.
// RUN: summa-opt %s --split-input-file --verify-diagnostics --summa-to-snpu \
// RUN:   '--snpu-legalize=npu=%S/Inputs/types.json' --snpu-check=npu=%S/Inputs/types.json | FileCheck %s

// CHECK-LABEL: @promoted
// CHECK: snpu.reduce_sum %arg0 axes [0] : (tensor<?xbf16>) -> tensor<f64>
// CHECK: arith.truncf {{.*}} : tensor<f64> to tensor<bf16>
func.func @promoted(%x: tensor<?xbf16>) -> tensor<bf16> {
  // expected-remark @+1 {{computed in f64 (accumulators does not list f32)}}
  %y = summa.reduce_p %x axis [0] : (tensor<?xbf16>) -> tensor<bf16>
  return %y : tensor<bf16>
}

// CHECK-LABEL: @widened
// CHECK: arith.extf %arg0 : tensor<9xf16> to tensor<9xf64>
// CHECK: snpu.reduce_sum {{.*}} : (tensor<9xf64>) -> tensor<f64>
func.func @widened(%x: tensor<9xf16>) -> tensor<f64> {
  // expected-remark @+1 {{summed in f64 (accumulators sums f16 in f16, found f64)}}
  %y = snpu.reduce_sum %x axes [0] : (tensor<9xf16>) -> tensor<f64>
  return %y : tensor<f64>
}

// CHECK-LABEL: @narrow_but_exact
// CHECK: snpu.reduce_sum {{.*}} -> tensor<i16>
// CHECK: arith.extsi
func.func @narrow_but_exact(%x: tensor<256xi8>) -> tensor<i32> {
  // expected-remark @+1 {{summed in i16}}
  %y = snpu.reduce_sum %x axes [0] : (tensor<256xi8>) -> tensor<i32>
  return %y : tensor<i32>
}

// -----

func.func @overflow(%x: tensor<257xi8>) -> tensor<i32> {
  // expected-error @+1 {{integer overflow: a sum of 257 values of i8 may not fit i16}}
  %y = snpu.reduce_sum %x axes [0] : (tensor<257xi8>) -> tensor<i32>
  return %y : tensor<i32>
}

// -----

func.func @float_argument(%x: tensor<4xf32>) -> tensor<f32> {
  // expected-error-re @+1 {{unlisted element type: {{.*}} (accumulators does not list f32)}}
  %y = snpu.reduce_sum %x axes [0] : (tensor<4xf32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @integer_argument(%x: tensor<4xi32>) -> tensor<i32> {
  // expected-error @+1 {{unlisted element type: the chip cannot sum i32}}
  %y = snpu.reduce_sum %x axes [0] : (tensor<4xi32>) -> tensor<i32>
  return %y : tensor<i32>
}
