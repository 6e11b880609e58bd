// RUN: summa-opt %s --summa-to-snpu --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// Other ops are neither folded nor removed, and new ops take the old location.
// CHECK-LABEL: func.func @neighbours(%arg0: tensor<4xf32> {summa.name = "x"}
// CHECK-NEXT: arith.constant 1 : i32 loc("one")
// CHECK-NEXT: arith.addi {{.*}} loc("unused")
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: %[[IN:.*]] = "vendor.before"(%arg0) {{.*}} loc("before")
// CHECK-NEXT: arith.constant {{.*}} loc("mean")
// CHECK-NEXT: snpu.reduce_sum %[[IN]] {{.*}} loc("mean")
// CHECK-NEXT: snpu.scale {{.*}} loc("mean")
// CHECK-NEXT: %[[OUT:.*]] = tensor.expand_shape {{.*}} loc("mean")
// CHECK-NEXT: "vendor.after"(%[[OUT]]) {{.*}} loc("after")
func.func @neighbours(%x: tensor<4xf32> {summa.name = "x"}) {
  %one = arith.constant 1 : i32 loc("one")
  %two = arith.addi %one, %one : i32 loc("unused")
  scf.execute_region {
    %in = "vendor.before"(%x) : (tensor<4xf32>) -> tensor<4xf32> loc("before")
    %mean = summa.mean %in : (tensor<4xf32>) -> tensor<1xf32> loc("mean")
    "vendor.after"(%mean) : (tensor<1xf32>) -> () loc("after")
    scf.yield
  }
  return
}
