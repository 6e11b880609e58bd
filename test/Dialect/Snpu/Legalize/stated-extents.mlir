// An expansion may state extents that its type leaves dynamic.
// RUN: summa-opt %s --summa-to-npu-pipeline='npu=tosa shape=arg0=6x4' | FileCheck %s
// RUN: summa-compile %s --target=hexagon --emit=object -o %t.o

// CHECK: output_shape [3, 2] : tensor<6xf32> into tensor<3x2xf32>
func.func @split(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %three = arith.constant 3 : index
  %sums = summa.reduce_sum %x dim [1] : (tensor<?x?xf32>) -> tensor<?xf32>
  %y = tensor.expand_shape %sums [[0, 1]] output_shape [%three, 2] : tensor<?xf32> into tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
