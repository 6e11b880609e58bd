// The verifier accepts these. The lowering does not.
// RUN: summa-opt %s -o %t
// RUN: summa-opt %s --summa-to-snpu --split-input-file --verify-diagnostics

func.func @start(%x: tensor<?xf32>) {
  %offsets = arith.constant dense<[-1, 4]> : tensor<2xi32>
  // expected-error @+1 {{expected offsets that start at 0, found -1}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<?xf32>, tensor<2xi32>) -> tensor<1xf32>
  return
}

// -----

func.func @order(%x: tensor<4xf32>, %dy: tensor<3xf32>) {
  %offsets = arith.constant dense<[0, 3, 2, 4]> : tensor<4xi64>
  // expected-error @+1 {{expected offsets that never decrease, found sequence 1 from 3 to 2}}
  %0 = summa.sequence_pool_grad SUM %x, %offsets, %dy : (tensor<4xf32>, tensor<4xi64>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @end(%x: tensor<4xf32>) {
  %offsets = arith.constant dense<0> : tensor<1000000000000xi64>
  // expected-error @+1 {{expected offsets that end at the row count 4, found 0}}
  %0 = summa.sequence_pool MAX %x, %offsets : (tensor<4xf32>, tensor<1000000000000xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @none(%x: tensor<4xf32>) {
  %none = arith.constant dense<> : tensor<0xi64>
  %offsets = tensor.cast %none : tensor<0xi64> to tensor<?xi64>
  // expected-error @+1 {{expected at least one offset, found none}}
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<4xf32>, tensor<?xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @more_sequences_than_rows_is_legal(%x: tensor<1xf32>, %any: tensor<?xf32>) {
  %offsets = arith.constant dense<[0, 0, 1, 1]> : tensor<4xi64>
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<1xf32>, tensor<4xi64>) -> tensor<3xf32>
  %1 = summa.sequence_pool SUM %any, %offsets : (tensor<?xf32>, tensor<4xi64>) -> tensor<3xf32>
  return
}
