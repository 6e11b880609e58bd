// RUN: summa-opt %s --split-input-file --verify-diagnostics

func.func @float_result(%x: tensor<4x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{expected a quantized result for a quantized x, found 'f32' (C1)}}
  %0 = summa.mean %x : (tensor<4x!quant.uniform<i8:f32, 0.5>>) -> tensor<1xf32>
  return
}

// -----

func.func @zero_point(%x: tensor<4x!quant.uniform<u8:f32, 0.5:-1>>) {
  // expected-error @+1 {{expected a zero point in [0, 255], found -1 (C1)}}
  %0 = summa.mean %x : (tensor<4x!quant.uniform<u8:f32, 0.5:-1>>) -> tensor<1x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @ratio(%x: tensor<4x!quant.uniform<i8:f32, 1.0>>) {
  // expected-error @+1 {{expected the scale of x to be at most 2^24 times the result's}}
  %0 = summa.mean %x : (tensor<4x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x!quant.uniform<i8:f32, 1.0e-8>>
  return
}

// -----

func.func @storage(%x: tensor<4x!quant.uniform<u16:f32, 1.0>>) {
  // expected-error @+1 {{per-tensor !quant.uniform over i8, u8 or i16, but got}}
  %0 = summa.mean %x : (tensor<4x!quant.uniform<u16:f32, 1.0>>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
  return
}

// -----

func.func @per_axis(%x: tensor<4x!quant.uniform<i8:f32:0, {1.0, 2.0, 3.0, 4.0}>>) {
  // expected-error @+1 {{per-tensor !quant.uniform over i8, u8 or i16, but got}}
  %0 = summa.mean %x : (tensor<4x!quant.uniform<i8:f32:0, {1.0, 2.0, 3.0, 4.0}>>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
  return
}
