// RUN: summa-opt %s --split-input-file --verify-diagnostics

// Each function is named after the op and the constraint that it breaks.

func.func @rank_33(%x: tensor<f32>) {
  // expected-error @+1 {{expected a rank of at most 32, found rank 33}}
  %0 = snpu.broadcast %x dims [] : (tensor<f32>) -> tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>
  return
}

// -----

func.func @reduce_sum_c1_narrower(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected an accumulator of type 'f32' or a wider one of its kind, found 'f16' (C1)}}
  %0 = snpu.reduce_sum %x axes [0] : (tensor<4xf32>) -> tensor<f16>
  return
}

// -----

func.func @reduce_sum_c1_same_width(%x: tensor<4xf16>) {
  // expected-error @+1 {{expected an accumulator of type 'f16' or a wider one of its kind, found 'bf16' (C1)}}
  %0 = snpu.reduce_sum %x axes [0] : (tensor<4xf16>) -> tensor<bf16>
  return
}

// -----

func.func @reduce_sum_c1_kind(%x: tensor<4xi32>) {
  // expected-error @+1 {{expected an accumulator of type 'i32' or a wider one of its kind, found 'f64' (C1)}}
  %0 = snpu.reduce_sum %x axes [0] : (tensor<4xi32>) -> tensor<f64>
  return
}

// -----

func.func @reduce_sum_c2(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected the result to have shape [], found [1] (C2)}}
  %0 = snpu.reduce_sum %x axes [0] : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @reduce_sum_c2_static_from_dynamic(%x: tensor<?x4xf32>) {
  // expected-error @+1 {{expected the result to have shape [?], found [2] (C2)}}
  %0 = snpu.reduce_sum %x axes [1] : (tensor<?x4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @reduce_sum_c3_negative(%x: tensor<2x4xf32>) {
  // expected-error @+1 {{expected axes in [0, 2), found -1 (C3)}}
  %0 = snpu.reduce_sum %x axes [-1] : (tensor<2x4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @reduce_sum_c3_order(%x: tensor<2x4xf32>) {
  // expected-error @+1 {{expected axes that ascend, found 0 after 1 (C3)}}
  %0 = snpu.reduce_sum %x axes [1, 0] : (tensor<2x4xf32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_sum_c3_twice(%x: tensor<2x4xf32>) {
  // expected-error @+1 {{expected axes that ascend, found 1 after 1 (C3)}}
  %0 = snpu.reduce_sum %x axes [1, 1] : (tensor<2x4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @scale_c1(%x: tensor<4xf16>, %filter: tensor<4xf16>) {
  // expected-error @+1 {{expected a result of type 'f16' or a narrower one of its kind, found 'f32' (C1)}}
  %0 = snpu.scale %x, %filter axis 0 : (tensor<4xf16>, tensor<4xf16>) -> tensor<4xf32>
  return
}

// -----

func.func @scale_c2(%x: tensor<4xf32>, %filter: tensor<4xf32>) {
  // expected-error @+1 {{expected the result to have shape [4], found [4, 1] (C2)}}
  %0 = snpu.scale %x, %filter axis 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4x1xf32>
  return
}

// -----

func.func @scale_c3_filter(%x: tensor<4xf32>, %filter: tensor<4xf16>) {
  // expected-error @+1 {{expected the filter to have element type 'f32', found 'f16' (C3)}}
  %0 = snpu.scale %x, %filter axis 0 : (tensor<4xf32>, tensor<4xf16>) -> tensor<4xf16>
  return
}

// -----

func.func @scale_c3_bias(%x: tensor<4xf32>, %filter: tensor<4xf32>, %bias: tensor<4xf64>) {
  // expected-error @+1 {{expected the bias to have element type 'f32', found 'f64' (C3)}}
  %0 = snpu.scale %x, %filter, %bias axis 0 : (tensor<4xf32>, tensor<4xf32>, tensor<4xf64>) -> tensor<4xf32>
  return
}

// -----

func.func @scale_c4_rank(%x: tensor<4xf32>, %filter: tensor<4x1xf32>) {
  // expected-error @+1 {{expected the filter to have rank 1 or less, found rank 2 (C4)}}
  %0 = snpu.scale %x, %filter axis 0 : (tensor<4xf32>, tensor<4x1xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @scale_c4_axis(%x: tensor<2x3x4xf32>, %filter: tensor<4x1xf32>) {
  // expected-error @+1 {{expected an axis in [0, 1] for the filter of rank 2, found 2 (C4)}}
  %0 = snpu.scale %x, %filter axis 2 : (tensor<2x3x4xf32>, tensor<4x1xf32>) -> tensor<2x3x4xf32>
  return
}

// -----

func.func @scale_c4_negative_axis(%x: tensor<2x3xf32>, %filter: tensor<3xf32>) {
  // expected-error @+1 {{expected an axis in [0, 1] for the filter of rank 1, found -1 (C4)}}
  %0 = snpu.scale %x, %filter axis -1 : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scale_c5_filter(%x: tensor<2x3xf32>, %filter: tensor<1x3xf32>) {
  // expected-error @+1 {{expected the filter to have shape [2, 3], found [1, 3] (C5)}}
  %0 = snpu.scale %x, %filter axis 1 : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scale_c5_bias(%x: tensor<2x3xf32>, %filter: tensor<3xf32>, %bias: tensor<2xf32>) {
  // expected-error @+1 {{expected the bias to have shape [3], found [2] (C5)}}
  %0 = snpu.scale %x, %filter, %bias axis 1 : (tensor<2x3xf32>, tensor<3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @segment_lengths_c1(%offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the result to have element type 'i64', found 'i32' (C1)}}
  %0 = snpu.segment_lengths %offsets : (tensor<3xi64>) -> tensor<2xi32>
  return
}

// -----

func.func @segment_lengths_c2(%offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the result to have shape [2], found [3] (C2)}}
  %0 = snpu.segment_lengths %offsets : (tensor<3xi64>) -> tensor<3xi64>
  return
}

// -----

func.func @segment_lengths_c3(%offsets: tensor<0xi64>) {
  // expected-error @+1 {{expected at least one offset, found none (C3)}}
  %0 = snpu.segment_lengths %offsets : (tensor<0xi64>) -> tensor<0xi64>
  return
}

// -----

func.func @segment_reduce_c1_sum(%x: tensor<4xi64>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected an accumulator of type 'i64' or a wider one of its kind, found 'i32' (C1)}}
  %0 = snpu.segment_reduce sum %x, %offsets : (tensor<4xi64>, tensor<3xi64>) -> tensor<2xi32>
  return
}

// -----

func.func @segment_reduce_c1_max(%x: tensor<4xf16>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the result to have element type 'f16', found 'f32' (C1)}}
  %0 = snpu.segment_reduce max %x, %offsets : (tensor<4xf16>, tensor<3xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @segment_reduce_c2(%x: tensor<4x8xf32>, %offsets: tensor<?xi64>) {
  // expected-error @+1 {{expected the result to have shape [?, 8], found [2, 8] (C2)}}
  %0 = snpu.segment_reduce sum %x, %offsets : (tensor<4x8xf32>, tensor<?xi64>) -> tensor<2x8xf32>
  return
}

// -----

func.func @segment_reduce_c3(%x: tensor<4xf32>, %offsets: tensor<0xi64>) {
  // expected-error @+1 {{expected at least one offset, found none (C3)}}
  %0 = snpu.segment_reduce sum %x, %offsets : (tensor<4xf32>, tensor<0xi64>) -> tensor<0xf32>
  return
}

// -----

func.func @segment_reduce_c4(%x: tensor<f32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the input to have rank 1 or more, found rank 0 (C4)}}
  %0 = snpu.segment_reduce sum %x, %offsets : (tensor<f32>, tensor<3xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @segment_reduce_c5(%x: tensor<4xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected an index for max alone, found one for sum (C5)}}
  %0:2 = snpu.segment_reduce sum %x, %offsets : (tensor<4xf32>, tensor<3xi64>) -> (tensor<2xf32>, tensor<2xi64>)
  return
}

// -----

func.func @segment_reduce_c6(%x: tensor<4xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected the index to have shape [2], found [?] (C6)}}
  %0:2 = snpu.segment_reduce max %x, %offsets : (tensor<4xf32>, tensor<3xi64>) -> (tensor<2xf32>, tensor<?xi64>)
  return
}

// -----

func.func @segment_reduce_c7(%x: tensor<2147483648xf32>, %offsets: tensor<3xi64>) {
  // expected-error @+1 {{expected at most 2147483647 rows for an index of type 'i32', found 2147483648 (C7)}}
  %0:2 = snpu.segment_reduce max %x, %offsets : (tensor<2147483648xf32>, tensor<3xi64>) -> (tensor<2xf32>, tensor<2xi32>)
  return
}

// -----

func.func @segment_broadcast_c1(%x: tensor<2xf32>, %offsets: tensor<3xi64>, %rows: index) {
  // expected-error @+1 {{expected the result to have element type 'f32', found 'f16' (C1)}}
  %0 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<2xf32>, tensor<3xi64>) -> tensor<?xf16>
  return
}

// -----

func.func @segment_broadcast_c2(%x: tensor<2x8xf32>, %offsets: tensor<3xi64>, %rows: index) {
  // expected-error @+1 {{expected the result to have shape [?, 8], found [?, 7] (C2)}}
  %0 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<2x8xf32>, tensor<3xi64>) -> tensor<?x7xf32>
  return
}

// -----

func.func @segment_broadcast_c2_scalar(%x: tensor<2xf32>, %offsets: tensor<3xi64>, %rows: index) {
  // expected-error @+1 {{expected the result to have rank 1 or more, found rank 0 (C2)}}
  %0 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<2xf32>, tensor<3xi64>) -> tensor<f32>
  return
}

// -----

func.func @segment_broadcast_c3(%x: tensor<0xf32>, %offsets: tensor<0xi64>, %rows: index) {
  // expected-error @+1 {{expected at least one offset, found none (C3)}}
  %0 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<0xf32>, tensor<0xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @segment_broadcast_c4(%x: tensor<f32>, %offsets: tensor<3xi64>, %rows: index) {
  // expected-error @+1 {{expected the input to have rank 1 or more, found rank 0 (C4)}}
  %0 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<f32>, tensor<3xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @segment_broadcast_c5(%x: tensor<3x8xf32>, %offsets: tensor<3xi64>, %rows: index) {
  // expected-error @+1 {{expected the input to have shape [2, 8], found [3, 8] (C5)}}
  %0 = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<3x8xf32>, tensor<3xi64>) -> tensor<?x8xf32>
  return
}

// -----

func.func @gather_c1(%x: tensor<4xf32>, %rows: tensor<2xi32>) {
  // expected-error @+1 {{expected the result to have element type 'f32', found 'i32' (C1)}}
  %0 = snpu.gather %x, %rows : (tensor<4xf32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @gather_c2(%x: tensor<4x8xf32>, %rows: tensor<2xi32>) {
  // expected-error @+1 {{expected the result to have shape [2, 8], found [4, 8] (C2)}}
  %0 = snpu.gather %x, %rows : (tensor<4x8xf32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_c3(%x: tensor<f32>, %rows: tensor<2xi32>) {
  // expected-error @+1 {{expected the input to have rank 1 or more, found rank 0 (C3)}}
  %0 = snpu.gather %x, %rows : (tensor<f32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @broadcast_c1(%x: tensor<f32>) {
  // expected-error @+1 {{expected the result to have element type 'f32', found 'f64' (C1)}}
  %0 = snpu.broadcast %x dims [] : (tensor<f32>) -> tensor<2xf64>
  return
}

// -----

func.func @broadcast_c2(%x: tensor<f32>, %size: index) {
  // expected-error @+1 {{expected one size for each of the result's 2 dynamic extents, found 1 (C2)}}
  %0 = snpu.broadcast %x dims [] sizes [%size] : (tensor<f32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @broadcast_c3(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{expected one of dims for each of the input's 2 dimensions, found 1 (C3)}}
  %0 = snpu.broadcast %x dims [0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_c4_range(%x: tensor<3xf32>) {
  // expected-error @+1 {{expected dims in [0, 2), found 2 (C4)}}
  %0 = snpu.broadcast %x dims [2] : (tensor<3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_c4_order(%x: tensor<3x2xf32>) {
  // expected-error @+1 {{expected dims that ascend, found 0 after 1 (C4)}}
  %0 = snpu.broadcast %x dims [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_c5(%x: tensor<1x2xf32>) {
  // expected-error @+1 {{expected the input to have shape [1, 4], found [1, 2] (C5)}}
  %0 = snpu.broadcast %x dims [0, 1] : (tensor<1x2xf32>) -> tensor<5x4xf32>
  return
}

// -----

func.func @iota_c1() {
  // expected-error @+1 {{expected dim in [0, 1), found 1 (C1)}}
  %0 = snpu.iota dim 1 : tensor<4xi32>
  return
}

// -----

func.func @iota_c2() {
  // expected-error @+1 {{expected one size for each of the result's 1 dynamic extents, found 0 (C2)}}
  %0 = snpu.iota dim 0 : tensor<?xi32>
  return
}

// -----

func.func @check_condition(%c: i32) {
  // expected-error @+1 {{must be i1 or ranked tensor of i1, but got 'i32'}}
  snpu.check %c, "bad" : i32
  return
}

// -----

func.func @check_c1(%c: i1, %v: i64) {
  // expected-error @+1 {{expected at most 4 values, found 5 (C1)}}
  snpu.check %c, "bad" values [%v, %v, %v, %v, %v : i64, i64, i64, i64, i64] : i1
  return
}

// -----

func.func @check_c2_scalar(%c: i1, %v: tensor<4xi64>) {
  // expected-error @+1 {{expected scalar values beside a scalar condition, found 'tensor<4xi64>' (C2)}}
  snpu.check %c, "bad" values [%v : tensor<4xi64>] : i1
  return
}

// -----

func.func @check_c2_shape(%c: tensor<3xi1>, %v: tensor<4xi64>) {
  // expected-error @+1 {{expected a value to have shape [3], found [4] (C2)}}
  snpu.check %c, "bad" values [%v : tensor<4xi64>] : tensor<3xi1>
  return
}

// -----

func.func @check_c3_missing_value(%c: i1, %v: i64) {
  // expected-error @+1 {{expected the number of one of the 1 values in braces, found {1} (C3)}}
  snpu.check %c, "{0} and {1}" values [%v : i64] : i1
  return
}

// -----

func.func @check_c3_word(%c: i1, %v: i64) {
  // expected-error @+1 {{expected the number of one of the 1 values in braces, found {t0} (C3)}}
  snpu.check %c, "{t0}" values [%v : i64] : i1
  return
}

// -----

func.func @check_c4(%c: i1) {
  // expected-error @+1 {{expected a message without NUL, found one at byte 1 (C4)}}
  snpu.check %c, "a\00b" : i1
  return
}

// -----

func.func @check_offsets_c1(%offsets: tensor<0xi64>, %rows: index) {
  // expected-error @+1 {{expected at least one offset, found none (C1)}}
  snpu.check_offsets %offsets rows %rows : tensor<0xi64>
  return
}
