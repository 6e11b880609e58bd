// RUN: summa-opt %s --split-input-file --verify-diagnostics

func.func @reduce_c1(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{to have element type 'f32', found 'f64' (C1)}}
  %0 = snpu.reduce max %x axes [0] : (tensor<2x3xf32>) -> tensor<3xf64>
  return
}

// -----

func.func @reduce_c2(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{found [2] (C2)}}
  %0 = snpu.reduce max %x axes [0] : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @reduce_c3(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{expected axes in [0, 2), found 2 (C3)}}
  %0 = snpu.reduce min %x axes [2] : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @transpose_c2(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{found [2, 3] (C2)}}
  %0 = snpu.transpose %x perm [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @transpose_c3(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{expected a permutation of the input's 2 dimensions, found [1, 1] (C3)}}
  %0 = snpu.transpose %x perm [1, 1] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @transpose_c3_negative(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{found [-1, 0] (C3)}}
  %0 = snpu.transpose %x perm [-1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @pad_c1(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{expected a number of type 'f32', found 0 : i32 (C1)}}
  %0 = snpu.pad %x high [0, 0] value 0 : i32 : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @pad_c2(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{found [2, 3] (C2)}}
  %0 = snpu.pad %x high [0, 1] value 0.0 : f32 : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @pad_c3(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{found -1 (C3)}}
  %0 = snpu.pad %x high [0, -1] value 0.0 : f32 : (tensor<2x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @rescale_c1_multiplier(%x: tensor<4xi32>) {
  // expected-error @+1 {{expected a multiplier of 0 or more, found -1 (C1)}}
  %0 = snpu.rescale %x multiplier -1 shift 30 input_zp 0 output_zp 0 rounding single : (tensor<4xi32>) -> tensor<4xi8>
  return
}

// -----

func.func @rescale_c1_shift(%x: tensor<4xi32>) {
  // expected-error @+1 {{expected a shift in [2, 62], found 63 (C1)}}
  %0 = snpu.rescale %x multiplier 1 shift 63 input_zp 0 output_zp 0 rounding single : (tensor<4xi32>) -> tensor<4xi8>
  return
}

// -----

func.func @rescale_c2(%x: tensor<4xi32>) {
  // expected-error @+1 {{found [5] (C2)}}
  %0 = snpu.rescale %x multiplier 1 shift 2 input_zp 0 output_zp 0 rounding single : (tensor<4xi32>) -> tensor<5xi8>
  return
}

// -----

func.func @rescale_c3(%x: tensor<4xi32>) {
  // expected-error @+1 {{found an unsigned 'i8' beside 'i32' (C3)}}
  %0 = snpu.rescale %x multiplier 1 shift 2 input_zp 0 output_zp 0 output_unsigned rounding single : (tensor<4xi32>) -> tensor<4xi8>
  return
}

// -----

func.func @rescale_c4(%x: tensor<4xi32>) {
  // expected-error @+1 {{expected a zero point in [0, 0] for 'i32', found 1 (C4)}}
  %0 = snpu.rescale %x multiplier 1 shift 2 input_zp 1 output_zp 0 rounding single : (tensor<4xi32>) -> tensor<4xi8>
  return
}
