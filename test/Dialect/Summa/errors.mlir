// RUN: summa-opt %s --split-input-file --verify-diagnostics

// Each function is named after the op and the constraint that it breaks.

func.func @element_type(%x: tensor<4xi8>) {
  // expected-error @+1 {{must be ranked tensor of f16, bf16, f32, f64, i32 or i64, or of a per-tensor !quant.uniform over i8, u8 or i16, but got 'tensor<4xi8>'}}
  %0 = summa.mean %x : (tensor<4xi8>) -> tensor<1xi8>
  return
}

// -----

func.func @unranked(%x: tensor<*xf32>) {
  // expected-error @+1 {{must be ranked tensor of f16, bf16, f32, f64, i32 or i64, or of a per-tensor !quant.uniform over i8, u8 or i16, but got 'tensor<*xf32>'}}
  %0 = summa.mean %x : (tensor<*xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @rank_33(%x: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) {
  // expected-error @+1 {{expected a rank of at most 32, found rank 33}}
  %0 = summa.mean %x : (tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @encoding(%x: tensor<4xf32, "packed">) {
  // expected-error @+1 {{expected a tensor without an encoding, found tensor<4xf32, "packed">}}
  %0 = summa.mean %x : (tensor<4xf32, "packed">) -> tensor<1xf32>
  return
}

// -----

func.func @too_many_elements(%x: tensor<0x4294967296x2147483648xf32>) {
  // expected-error @+1 {{expected extents whose product fits i64, found [0, 4294967296, 2147483648]}}
  %0 = summa.reduce_mean %x dim [1, 2] : (tensor<0x4294967296x2147483648xf32>) -> tensor<0xf32>
  return
}

// -----

func.func @integer_gradient(%x: tensor<4xi32>, %dy: tensor<1xi32>) {
  // expected-error @+1 {{must be ranked tensor of f16, bf16, f32 or f64, but got 'tensor<4xi32>'}}
  %0 = summa.mean_grad %x, %dy : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @float_offsets(%x: tensor<4xf32>, %offsets: tensor<3xf32>) {
  // expected-error @+1 {{must be rank-1 tensor of i32 or i64, but got 'tensor<3xf32>'}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<4xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @offsets_of_rank_2(%x: tensor<4xf32>, %offsets: tensor<1x3xi64>) {
  // expected-error @+1 {{must be rank-1 tensor of i32 or i64, but got 'tensor<1x3xi64>'}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<4xf32>, tensor<1x3xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @pool_type(%x: tensor<4xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{[AVERAGE, SUM, SQRT, MAX, FIRST, LAST]}}
  %0 = summa.sequence_pool MIN %x, %offsets : (tensor<4xf32>, tensor<3xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @mean_c1(%x: tensor<4xf16>) {
  // expected-error @+1 {{expected the result to have element type 'f16', found 'f32' (C1)}}
  %0 = summa.mean %x : (tensor<4xf16>) -> tensor<1xf32>
  return
}

// -----

func.func @mean_c2(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected the result to have shape [1], found [1, 1] (C2)}}
  %0 = summa.mean %x : (tensor<4x3xf32>) -> tensor<1x1xf32>
  return
}

// -----

func.func @reduce_mean_c1(%x: tensor<4x3xi32>) {
  // expected-error @+1 {{expected the result to have element type 'i32', found 'i64' (C1)}}
  %0 = summa.reduce_mean %x dim [0] : (tensor<4x3xi32>) -> tensor<3xi64>
  return
}

// -----

func.func @reduce_mean_c2_extent(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected the result to have shape [3], found [4] (C2)}}
  %0 = summa.reduce_mean %x dim [0] : (tensor<4x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reduce_mean_c2_keep_dim(%x: tensor<?x3xf32>) {
  // expected-error @+1 {{expected the result to have shape [?, 1], found [?] (C2)}}
  %0 = summa.reduce_mean %x dim [1] keep_dim : (tensor<?x3xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @reduce_mean_c2_a_kept_dimension_is_left(%x: tensor<3xf32>) {
  // expected-error @+1 {{expected the result to have shape [1], found [] (C2)}}
  %0 = summa.reduce_mean %x reduce_all keep_dim : (tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_mean_c3_above(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected an axis in [-2, 2) for x of rank 2, found 2 (C3)}}
  %0 = summa.reduce_mean %x dim [2] : (tensor<4x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reduce_mean_c3_below(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected an axis in [-2, 2) for x of rank 2, found -9223372036854775808 (C3)}}
  %0 = summa.reduce_mean %x dim [-9223372036854775808] : (tensor<4x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reduce_mean_c3_scalar(%x: tensor<f32>) {
  // expected-error @+1 {{expected an axis in [0, 0) for x of rank 0, found 0 (C3)}}
  %0 = summa.reduce_mean %x dim [0] : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_mean_c3_twice(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected distinct axes, found axis 1 twice, as 1 and -1 (C3)}}
  %0 = summa.reduce_mean %x dim [1, -1] : (tensor<4x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reduce_mean_c4(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected at least one axis in dim, or reduce_all, found neither (C4)}}
  %0 = summa.reduce_mean %x dim [] : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @reduce_p_c1(%x: tensor<4xbf16>) {
  // expected-error @+1 {{expected the result to have element type 'bf16', found 'f16' (C1)}}
  %0 = summa.reduce_p %x axis [0] : (tensor<4xbf16>) -> tensor<1xf16>
  return
}

// -----

func.func @reduce_p_c2(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected the result to have shape [4, 3], found [1] (C2)}}
  %0 = summa.reduce_p %x axis [] : (tensor<4x3xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @reduce_p_c3_range(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected an axis in [-2, 2) for x of rank 2, found -3 (C3)}}
  %0 = summa.reduce_p %x axis [-3] : (tensor<4x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @reduce_p_c3_twice(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{expected distinct axes, found axis 0 twice, as 0 and 0 (C3)}}
  %0 = summa.reduce_p %x axis [0, 0] : (tensor<4x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @sequence_pool_c1(%x: tensor<4xf16>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the result to have element type 'f16', found 'f32' (C1)}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<4xf16>, tensor<3xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @sequence_pool_c2(%x: tensor<4x8xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the result to have shape [2, 8], found [3, 8] (C2)}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<4x8xf32>, tensor<3xi64>) -> tensor<3x8xf32>
  return
}

// -----

func.func @sequence_pool_c3(%x: tensor<f32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected x to have rank 1 or more, found rank 0 (C3)}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<f32>, tensor<3xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @sequence_pool_c4(%x: tensor<4xf32>, %offsets: tensor<0xi64>) {
  // expected-error @+1 {{expected at least one offset, found none (C4)}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<4xf32>, tensor<0xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @sequence_pool_c5(%x: tensor<4xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected an index for MAX alone, found one for LAST (C5)}}
  %0:2 = summa.sequence_pool LAST %x, %offsets : (tensor<4xf32>, tensor<3xi64>) -> (tensor<2xf32>, tensor<2xi32>)
  return
}

// -----

func.func @sequence_pool_c6(%x: tensor<4x8xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the index to have shape [2, 8], found [2] (C6)}}
  %0:2 = summa.sequence_pool MAX %x, %offsets : (tensor<4x8xf32>, tensor<3xi64>) -> (tensor<2x8xf32>, tensor<2xi32>)
  return
}

// -----

func.func @sequence_pool_c6_against_the_result(%x: tensor<4xf32>, %offsets: tensor<?xi64>) {
  // expected-error @+1 {{expected the index to have shape [2], found [3] (C6)}}
  %0:2 = summa.sequence_pool MAX %x, %offsets : (tensor<4xf32>, tensor<?xi64>) -> (tensor<2xf32>, tensor<3xi32>)
  return
}

// -----

func.func @sequence_pool_c7(%x: tensor<2147483648xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected at most 2147483647 rows for an index of type 'i32', found 2147483648 (C7)}}
  %0:2 = summa.sequence_pool MAX %x, %offsets : (tensor<2147483648xf32>, tensor<3xi64>) -> (tensor<2xf32>, tensor<2xi32>)
  return
}

// -----

func.func @mean_grad_c1_dy(%x: tensor<4xf16>, %dy: tensor<1xf32>) {
  // expected-error @+1 {{expected dy to have element type 'f16', found 'f32' (C1)}}
  %0 = summa.mean_grad %x, %dy : (tensor<4xf16>, tensor<1xf32>) -> tensor<4xf16>
  return
}

// -----

func.func @mean_grad_c1_result(%x: tensor<4xf16>, %dy: tensor<1xf16>) {
  // expected-error @+1 {{expected the result to have element type 'f16', found 'f32' (C1)}}
  %0 = summa.mean_grad %x, %dy : (tensor<4xf16>, tensor<1xf16>) -> tensor<4xf32>
  return
}

// -----

func.func @mean_grad_c2(%x: tensor<4xf32>, %dy: tensor<1xf32>) {
  // expected-error @+1 {{expected the result to have shape [4], found [5] (C2)}}
  %0 = summa.mean_grad %x, %dy : (tensor<4xf32>, tensor<1xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @mean_grad_c3(%x: tensor<4xf32>, %dy: tensor<?x2xf32>) {
  // expected-error @+1 {{expected dy to have exactly one element, found shape [?, 2] (C3)}}
  %0 = summa.mean_grad %x, %dy : (tensor<4xf32>, tensor<?x2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reduce_mean_grad_c1(%x: tensor<3xf32>, %dy: tensor<1xf64>) {
  // expected-error @+1 {{expected dy to have element type 'f32', found 'f64' (C1)}}
  %0 = summa.reduce_mean_grad %x, %dy dim [0] : (tensor<3xf32>, tensor<1xf64>) -> tensor<3xf32>
  return
}

// -----

func.func @reduce_mean_grad_c2(%x: tensor<3xf32>, %dy: tensor<1xf32>) {
  // expected-error @+1 {{expected the result to have shape [3], found [1] (C2)}}
  %0 = summa.reduce_mean_grad %x, %dy dim [0] : (tensor<3xf32>, tensor<1xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @reduce_mean_grad_c3(%x: tensor<3xf32>, %dy: tensor<1xf32>) {
  // expected-error @+1 {{expected distinct axes, found axis 0 twice, as 0 and 0 (C3)}}
  %0 = summa.reduce_mean_grad %x, %dy dim [0, 0] : (tensor<3xf32>, tensor<1xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @reduce_mean_grad_c4(%x: tensor<3xf32>, %dy: tensor<1xf32>) {
  // expected-error @+1 {{expected at least one axis in dim, or reduce_all, found neither (C4)}}
  %0 = summa.reduce_mean_grad %x, %dy : (tensor<3xf32>, tensor<1xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @reduce_mean_grad_c5(%x: tensor<4x3xf32>, %dy: tensor<4x1xf32>) {
  // expected-error @+1 {{expected dy to have shape [4], found [4, 1] (C5)}}
  %0 = summa.reduce_mean_grad %x, %dy dim [1] : (tensor<4x3xf32>, tensor<4x1xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @sequence_pool_grad_c1(%x: tensor<4xf32>, %offsets: tensor<3xi64>, %dy: tensor<2xf16>) {
  // expected-error @+1 {{expected dy to have element type 'f32', found 'f16' (C1)}}
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<4xf32>, tensor<3xi64>, tensor<2xf16>) -> tensor<4xf32>
  return
}

// -----

func.func @sequence_pool_grad_c2(%x: tensor<4xf32>, %offsets: tensor<3xi64>, %dy: tensor<2xf32>) {
  // expected-error @+1 {{expected the result to have shape [4], found [2] (C2)}}
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<4xf32>, tensor<3xi64>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @sequence_pool_grad_c3(%x: tensor<f32>, %offsets: tensor<3xi64>, %dy: tensor<2xf32>) {
  // expected-error @+1 {{expected x to have rank 1 or more, found rank 0 (C3)}}
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<f32>, tensor<3xi64>, tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @sequence_pool_grad_c4(%x: tensor<4xf32>, %offsets: tensor<0xi64>, %dy: tensor<?xf32>) {
  // expected-error @+1 {{expected at least one offset, found none (C4)}}
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<4xf32>, tensor<0xi64>, tensor<?xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @sequence_pool_grad_c5_missing(%x: tensor<4xf32>, %offsets: tensor<3xi64>, %dy: tensor<2xf32>) {
  // expected-error @+1 {{expected an index for MAX, found none (C5)}}
  %0 = summa.sequence_pool_grad MAX %x, %offsets, %dy : (tensor<4xf32>, tensor<3xi64>, tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @sequence_pool_grad_c5_extra(%x: tensor<4xf32>, %offsets: tensor<3xi64>, %dy: tensor<2xf32>, %index: tensor<2xi32>) {
  // expected-error @+1 {{expected an index for MAX alone, found one for FIRST (C5)}}
  %0 = summa.sequence_pool_grad FIRST %x, %offsets, %dy, %index : (tensor<4xf32>, tensor<3xi64>, tensor<2xf32>, tensor<2xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @sequence_pool_grad_c6(%x: tensor<4xf32>, %offsets: tensor<3xi64>, %dy: tensor<2xf32>, %index: tensor<4xi32>) {
  // expected-error @+1 {{expected the index to have shape [2], found [4] (C6)}}
  %0 = summa.sequence_pool_grad MAX %x, %offsets, %dy, %index : (tensor<4xf32>, tensor<3xi64>, tensor<2xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @sequence_pool_grad_c7(%x: tensor<2147483648xf32>, %offsets: tensor<3xi64>, %dy: tensor<2xf32>, %index: tensor<2xi32>) {
  // expected-error @+1 {{expected at most 2147483647 rows for an index of type 'i32', found 2147483648 (C7)}}
  %0 = summa.sequence_pool_grad MAX %x, %offsets, %dy, %index : (tensor<2147483648xf32>, tensor<3xi64>, tensor<2xf32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @sequence_pool_grad_c8(%x: tensor<4x8xf32>, %offsets: tensor<?xi64>, %dy: tensor<2x7xf32>) {
  // expected-error @+1 {{expected dy to have shape [?, 8], found [2, 7] (C8)}}
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<4x8xf32>, tensor<?xi64>, tensor<2x7xf32>) -> tensor<4x8xf32>
  return
}
