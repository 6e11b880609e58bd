// RUN: summa-opt %s --split-input-file --verify-diagnostics --summa-to-snpu \
// RUN:   '--snpu-legalize=npu=fp16-4d max-length=8' --snpu-check=npu=fp16-4d | FileCheck %s

// CHECK-LABEL: @mean
// CHECK: %[[EIGHTH:.*]] = arith.constant dense<1.250000e-01>
// CHECK: snpu.scale %arg0, %[[EIGHTH]]
// CHECK: snpu.reduce_sum {{.*}} : (tensor<14x8xf16>) -> tensor<14xf16>
// CHECK: snpu.scale {{.*}}, %[[EIGHTH]]
// CHECK: snpu.reduce_sum {{.*}} : (tensor<2x7xf16>) -> tensor<2xf16>
// 64 / 49 is 1.3061.
// CHECK: %[[REST:.*]] = arith.constant dense<1.305660e+00>
// CHECK: snpu.scale {{.*}}, %[[REST]]
func.func @mean(%x: tensor<2x49xf16>) -> tensor<2xf16> {
  // expected-remark @+1 {{staged the scale between short sums in f16}}
  %y = summa.reduce_mean %x dim [1] : (tensor<2x49xf16>) -> tensor<2xf16>
  return %y : tensor<2xf16>
}

// CHECK-LABEL: @sum
// CHECK-NOT: snpu.scale
// CHECK-COUNT-2: snpu.reduce_sum {{.*}}x8xf16>)
// CHECK-NOT: snpu.scale
func.func @sum(%x: tensor<64xf16>) -> tensor<f16> {
  // expected-remark @+1 {{summed short chunks in f16}}
  %y = summa.reduce_p %x axis [0] : (tensor<64xf16>) -> tensor<f16>
  return %y : tensor<f16>
}

// 409 * 399 is 1.245 * 2^17, which f16 cannot hold.
// CHECK-LABEL: @gradient
// CHECK: arith.constant dense<1.245120e+00>
// CHECK: arith.divf
// CHECK-COUNT-2: snpu.scale
func.func @gradient(%x: tensor<409x399xf16>, %dy: tensor<1xf16>) -> tensor<409x399xf16> {
  // expected-remark @+1 {{divided in f16}}
  %dx = summa.mean_grad %x, %dy : (tensor<409x399xf16>, tensor<1xf16>) -> tensor<409x399xf16>
  return %dx : tensor<409x399xf16>
}

// CHECK-LABEL: @average
// CHECK: snpu.gather
// CHECK: snpu.scale {{.*}} : (tensor<3x8x2xf16>, tensor<3xf16>)
// CHECK: snpu.reduce_sum
// CHECK: arith.divf
func.func @average(%x: tensor<20x2xf16>, %offsets: tensor<4xi32>) -> tensor<3x2xf16> {
  // expected-remark @+1 {{with the scale staged for each length}}
  %y = summa.sequence_pool AVERAGE %x, %offsets : (tensor<20x2xf16>, tensor<4xi32>) -> tensor<3x2xf16>
  return %y : tensor<3x2xf16>
}

// -----

func.func @wide_result(%x: tensor<4xf16>) -> tensor<f32> {
  // expected-error @+1 {{unlisted element type}}
  %y = snpu.reduce_sum %x axes [0] : (tensor<4xf16>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// expected-error @+1 {{unpinned shape: expected static extents, found tensor<?xf16>; give them with --shape=loss=...}}
func.func @dynamic(%x: tensor<?xf16> {summa.name = "loss"}) {
  return
}
