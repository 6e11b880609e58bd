// Each function is legalized by itself, but a pinned shape cannot pass through a call.

// RUN: summa-opt %s '--snpu-legalize=npu=%S/Inputs/dense.json' | FileCheck %s --check-prefix=KEPT
// KEPT: call @negate

// RUN: %fails summa-opt %s '--snpu-legalize=npu=tosa shape=x=3' 2>&1 | FileCheck %s --check-prefix=CALL
// CALL: cannot carry static shapes through a call from or to @main; run --inline first

// RUN: summa-opt %s --inline '--snpu-legalize=npu=tosa shape=x=3' | FileCheck %s
// CHECK: arith.negf %arg0 : tensor<3xf32>

func.func private @negate(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.negf %x : tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @main(%x: tensor<?xf32> {summa.name = "x"}) -> tensor<?xf32> {
  %y = call @negate(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
