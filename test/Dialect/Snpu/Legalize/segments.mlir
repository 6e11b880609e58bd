// RUN: summa-opt %s --split-input-file --verify-diagnostics --summa-to-snpu \
// RUN:   '--snpu-legalize=npu=%S/Inputs/dense.json max-length=5' --snpu-check=npu=%S/Inputs/dense.json | FileCheck %s

// CHECK-LABEL: @sum
// CHECK: snpu.check_offsets
// CHECK: snpu.check {{.*}} "expected sequences of at most 5 rows (--max-length)
// CHECK: arith.select
// CHECK: snpu.gather %arg0, {{.*}} -> tensor<15x2xf16>
// CHECK: snpu.reduce_sum {{.*}} axes [1] : (tensor<3x5x2xf16>) -> tensor<3x2xf32>
func.func @sum(%x: tensor<9x2xf16>, %offsets: tensor<4xi64>) -> tensor<3x2xf32> {
  // expected-remark @+1 {{replaced by gather, select and reduce (segments is false)}}
  %y = snpu.segment_reduce sum %x, %offsets : (tensor<9x2xf16>, tensor<4xi64>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// CHECK-LABEL: @max
// CHECK: snpu.check_offsets
// CHECK-NOT: snpu.check_offsets
// CHECK: snpu.reduce max
// CHECK: snpu.reduce min {{.*}} -> tensor<3x2xi32>
func.func @max(%x: tensor<9x2xf32>, %offsets: tensor<4xi64>) -> (tensor<3x2xf32>, tensor<3x2xi64>) {
  // expected-remark @+1 {{replaced by gather, select and reduce}}
  %y, %index = summa.sequence_pool MAX %x, %offsets
      : (tensor<9x2xf32>, tensor<4xi64>) -> (tensor<3x2xf32>, tensor<3x2xi64>)
  return %y, %index : tensor<3x2xf32>, tensor<3x2xi64>
}

// CHECK-LABEL: @constant_offsets
// CHECK: snpu.reduce_sum {{.*}} : (tensor<3x4x2xf32>)
func.func @constant_offsets(%x: tensor<9x2xf32>) -> tensor<3x2xf32> {
  %offsets = arith.constant dense<[0, 4, 6, 9]> : tensor<4xi32>
  // expected-remark @+1 {{replaced by gather, select and reduce}}
  %y = snpu.segment_reduce sum %x, %offsets : (tensor<9x2xf32>, tensor<4xi32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// CHECK-LABEL: @spread
// CHECK: snpu.check {{.*}} "expected extent {0} in dimension 0, found {1}"
// CHECK: snpu.check_offsets
// CHECK-COUNT-2: snpu.gather %arg1
// CHECK: snpu.gather %arg0
func.func @spread(%x: tensor<3x2xf32>, %offsets: tensor<4xi32>, %rows: index) -> tensor<9x2xf32> {
  // expected-remark @+1 {{replaced by a search of the offsets and a gather}}
  %y = snpu.segment_broadcast %x, %offsets rows %rows : (tensor<3x2xf32>, tensor<4xi32>) -> tensor<9x2xf32>
  return %y : tensor<9x2xf32>
}

// -----

func.func @cap(%x: tensor<9x1024xf32>, %offsets: tensor<65537xi32>) -> tensor<65536x1024xf32> {
  // expected-error @+1 {{padding cap: expected at most 268435456 padded elements, found 65536 sequences x 5 rows x 1024 columns}}
  %y = snpu.segment_reduce sum %x, %offsets : (tensor<9x1024xf32>, tensor<65537xi32>) -> tensor<65536x1024xf32>
  return %y : tensor<65536x1024xf32>
}

// -----

func.func @rows(%x: tensor<2147483648xf32>, %offsets: tensor<2xi64>) -> tensor<1xf32> {
  // expected-error @+1 {{integer overflow: expected positions that fit i32}}
  %y = snpu.segment_reduce sum %x, %offsets : (tensor<2147483648xf32>, tensor<2xi64>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}
