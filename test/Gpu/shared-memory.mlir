// The stages of a kernel take turns with one array. A long chain with an array for each would pass
// CUDA's 48 KB, and the driver would refuse the whole module.

// RUN: summa-compile %s --target=cuda --emit=asm -o - | FileCheck %s

// CHECK-LABEL: .entry summa_kernel_0(
// CHECK-NOT:   shared_$_256
// CHECK:       shared_$_1024
// CHECK-NOT:   shared_$_256
// CHECK:       .entry summa_kernel_1(
func.func @over_count(%x: tensor<?x256x32xf32>, %mask: tensor<?x256x1xf32>) -> tensor<?x1x32xf32> {
  %count = summa.reduce_sum %mask dim [1] keep_dim : (tensor<?x256x1xf32>) -> tensor<?x1x1xf32>
  %wide = summa.broadcast_p %count like %x : (tensor<?x1x1xf32>, tensor<?x256x32xf32>) -> tensor<?x256x32xf32>
  %shares = arith.divf %x, %wide : tensor<?x256x32xf32>
  %mean = summa.reduce_sum %shares dim [1] keep_dim : (tensor<?x256x32xf32>) -> tensor<?x1x32xf32>
  return %mean : tensor<?x1x32xf32>
}
