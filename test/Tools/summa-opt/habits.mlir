// What mlir-opt takes, summa-opt takes.

// RUN: summa-opt --summa-to-snpu < %s | FileCheck %s
// RUN: summa-opt - -o - --pass-pipeline='builtin.module(func.func(summa-to-snpu))' < %s | FileCheck %s
// RUN: summa-opt %s --emit-bytecode -o %t.mlirbc
// RUN: summa-opt %t.mlirbc --summa-to-snpu | FileCheck %s
// RUN: cp %s %t.mlir
// RUN: summa-opt %t.mlir --summa-to-snpu -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// CHECK: @first
// CHECK: snpu.reduce_sum
// CHECK: @second
// CHECK: scf.execute_region

// RUN: summa-opt %s --split-input-file | FileCheck %s --check-prefix=SPLIT
// SPLIT-COUNT-2: module {

// RUN: summa-opt --show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: linalg,{{.*}}snpu,{{.*}}summa,

// RUN: summa-opt --help | FileCheck %s --check-prefix=PASSES
// RUN: summa-opt --list-passes | FileCheck %s --check-prefix=PASSES
// PASSES: --summa-to-snpu {{.*}} Lower summa ops to snpu

func.func @first(%x: tensor<4xf32>) -> tensor<f32> {
  %0 = summa.mean %x : (tensor<4xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @second() {
  scf.execute_region {
    scf.yield
  }
  return
}
