// RUN: echo '{"accumulators": {"f16": "f32", "i8": "i16"}}' > %t.json
// RUN: summa-opt %s --snpu-check=npu=%t.json --verify-diagnostics -o /dev/null

func.func @sums(%h: tensor<4xf16>, %s: tensor<4xf32>, %i: tensor<4xi32>, %offsets: tensor<3xi64>) {
  %0 = snpu.reduce_sum %h axes [0] : (tensor<4xf16>) -> tensor<f32>
  %1 = snpu.reduce_sum %s axes [0] : (tensor<4xf32>) -> tensor<f32>
  // expected-error @+1 {{accumulators: expected a sum of f16 in f32, found one in f16}}
  %2 = snpu.reduce_sum %h axes [0] : (tensor<4xf16>) -> tensor<f16>
  // expected-error @+1 {{accumulators: expected a sum of f16 in f32, found one in f16}}
  %3 = snpu.segment_reduce sum %h, %offsets : (tensor<4xf16>, tensor<3xi64>) -> tensor<2xf16>
  // expected-error @+1 {{accumulators: expected a type among f16, f32, i16, i8, found f64}}
  %4 = snpu.reduce_sum %s axes [0] : (tensor<4xf32>) -> tensor<f64>
  // expected-error @+1 {{found i32}}
  %5 = snpu.reduce_sum %i axes [0] : (tensor<4xi32>) -> tensor<i32>
  return
}

func.func @floats(%b: tensor<4xbf16>, %scalar: f64) {
  // expected-error @+1 {{found bf16}}
  %0 = arith.extf %b : tensor<4xbf16> to tensor<4xf32>
  %1 = arith.mulf %scalar, %scalar : f64
  return
}

func.func @index_arithmetic(%i: tensor<4xi32>, %l: tensor<4xi64>) {
  %0 = arith.muli %i, %i : tensor<4xi32>
  %1 = arith.subi %l, %l : tensor<4xi64>
  %2 = arith.cmpi slt, %l, %l : tensor<4xi64>
  %3 = snpu.reduce min %i axes [0] : (tensor<4xi32>) -> tensor<i32>
  // expected-error @+1 {{found i64}}
  %4 = arith.muli %l, %l : tensor<4xi64>
  // expected-error @+1 {{found i64}}
  %5 = arith.divsi %l, %l : tensor<4xi64>
  // expected-error @+1 {{found i64}}
  %6 = snpu.reduce max %l axes [0] : (tensor<4xi64>) -> tensor<i64>
  // expected-error @+1 {{found i32}}
  %7 = snpu.segment_reduce max %i, %l : (tensor<4xi32>, tensor<4xi64>) -> tensor<3xi32>
  return
}
