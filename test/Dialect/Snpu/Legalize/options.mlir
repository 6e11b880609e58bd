// DEFINE: %{options} =
// DEFINE: %{opt} = summa-opt %s --summa-to-snpu '--snpu-legalize=%{options}'
// DEFINE: %{refused} = %fails %{opt} 2>&1 | FileCheck %s --check-prefix

func.func @main(%x: tensor<?x?xf32> {summa.name = "x"}, %offsets: tensor<?xi64>, %dy: tensor<?x?xf32>)
    -> (tensor<?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %mean = summa.reduce_mean %x dim [0] : (tensor<?x?xf32>) -> tensor<?xf32>
  %sums = summa.sequence_pool SUM %x, %offsets : (tensor<?x?xf32>, tensor<?xi64>) -> tensor<?x?xf32>
  %dx = summa.sequence_pool_grad LAST %x, %offsets, %dy
      : (tensor<?x?xf32>, tensor<?xi64>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %mean, %sums, %dx : tensor<?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}

// REDEFINE: %{options} = npu=tosa shape=x=10x3,arg1=5,arg2=4x3 max-length=6 remarks=false
// RUN: %{opt} --snpu-check=npu=tosa 2>&1 | FileCheck %s --implicit-check-not=remark
// CHECK: @main({{.*}}) -> (tensor<3xf32>, tensor<4x3xf32>, tensor<10x3xf32>)
// CHECK: arith.constant dense<1.000000e-01> : tensor<3xf32>

// Pinning one argument leaves the rest dynamic.
// REDEFINE: %{options} = npu=%S/Inputs/columns.json shape=x=10x4
// RUN: %{opt} | FileCheck %s --check-prefix=PARTLY
// PARTLY: @main({{.*}}) -> (tensor<4xf32>, tensor<?x4xf32>, tensor<10x4xf32>)
// PARTLY: snpu.check {{.*}} dy: expected extent

// REDEFINE: %{options} = npu=tosa shape=x=10x3,arg1=5,arg2=4x3
// RUN: %{refused}=LENGTH
// LENGTH: cannot fit snpu.segment_reduce to 'tosa': unpinned length: {{.*}} --max-length=N

// REDEFINE: %{options} = npu=tosa shape=x=10x3,arg1=5,arg2=7x3
// RUN: %{refused}=DISAGREE
// DISAGREE: expected the input to have shape [4, 3], found [7, 3]

// REDEFINE: %{options} = npu=tosa shape=x=10
// RUN: %{refused}=RANK
// RANK: --shape: expected a shape that matches 'tensor<?x?xf32>' for 'x', found [10]

// REDEFINE: %{options} = npu=tosa shape=y=10
// RUN: %{refused}=NAME
// NAME: --shape: expected the name of an argument (x, arg1, arg2), found 'y'

// REDEFINE: %{options} = npu=tosa shape=x=10x-3
// RUN: %{refused}=FORM
// FORM: --shape: expected the form NAME=1x3x224x224, found 'x=10x-3'

// REDEFINE: %{options} = npu=tosa shape=x=1x1,x=2x2
// RUN: %{refused}=TWICE
// TWICE: --shape: expected one shape for 'x', found two

// REDEFINE: %{options} = npu=tosa shape=x=4294967296x4294967296
// RUN: %{refused}=HUGE
// HUGE: --shape: expected extents whose product fits i64

// REDEFINE: %{options} = npu=tosa max-length=-1
// RUN: %{refused}=NEGATIVE
// NEGATIVE: --max-length: expected 0 or more, found -1

// REDEFINE: %{options} = max-length=1
// RUN: %{refused}=CHIP
// CHIP: expected the option npu=NAME or npu=FILE.json, found none

// REDEFINE: %{options} = npu=tosa shape=x=0x3,arg1=1,arg2=0x3 max-length=6
// RUN: %{opt} --snpu-check=npu=tosa | FileCheck %s --check-prefix=EMPTY
// EMPTY: @main({{.*}}) -> (tensor<3xf32>, tensor<0x3xf32>, tensor<0x3xf32>)
// EMPTY: snpu.check_offsets
