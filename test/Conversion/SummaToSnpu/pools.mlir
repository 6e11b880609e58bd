// RUN: summa-opt %s --summa-to-snpu | FileCheck %s

// CHECK-LABEL: @average
// CHECK: %[[ROWS:.*]] = tensor.dim %arg0, %c0
// CHECK: snpu.check_offsets %arg1 rows %[[ROWS]]
// CHECK: %[[SUM:.*]] = snpu.segment_reduce sum %arg0, %arg1 : {{.*}} -> tensor<3x16xf32>
// CHECK: %[[LENGTHS:.*]] = snpu.segment_lengths %arg1
// CHECK: %[[N:.*]] = arith.sitofp %[[LENGTHS]] : tensor<3xi64> to tensor<3xf32>
// CHECK: %[[ONES:.*]] = arith.constant dense<1.000000e+00>
// CHECK: %[[FILTER:.*]] = arith.divf %[[ONES]], %[[N]]
// CHECK: %[[MEAN:.*]] = snpu.scale %[[SUM]], %[[FILTER]] axis 0 : {{.*}} -> tensor<3x16xf16>
// CHECK: %[[SPREAD:.*]] = snpu.broadcast %[[LENGTHS]] dims [0]
// CHECK: %[[ZEROS:.*]] = arith.constant dense<0>
// CHECK: %[[EMPTY:.*]] = arith.cmpi eq, %[[SPREAD]], %[[ZEROS]]
// CHECK: %[[PAD:.*]] = arith.constant dense<5.000000e-01> : tensor<3x16xf16>
// CHECK: %[[Y:.*]] = arith.select %[[EMPTY]], %[[PAD]], %[[MEAN]]
// CHECK: return %[[Y]]
func.func @average(%x: tensor<?x16xf16>, %offsets: tensor<4xi64>) -> tensor<3x16xf16> {
  %0 = summa.sequence_pool AVERAGE %x, %offsets pad_value 0.5 : (tensor<?x16xf16>, tensor<4xi64>) -> tensor<3x16xf16>
  return %0 : tensor<3x16xf16>
}

// CHECK-LABEL: @sqrt
// CHECK: %[[ROOTS:.*]] = math.sqrt %{{.*}} : tensor<?xf64>
// CHECK: %[[FILTER:.*]] = arith.divf %{{.*}}, %[[ROOTS]]
// CHECK: %[[SCALED:.*]] = snpu.scale %{{.*}}, %[[FILTER]] axis 0
// CHECK: arith.select %{{.*}}, %{{.*}}, %[[SCALED]]
func.func @sqrt(%x: tensor<?x?xf64>, %offsets: tensor<?xi32>) -> tensor<?x?xf64> {
  %0 = summa.sequence_pool SQRT %x, %offsets : (tensor<?x?xf64>, tensor<?xi32>) -> tensor<?x?xf64>
  return %0 : tensor<?x?xf64>
}

// CHECK-LABEL: @sum_needs_no_zero_padding
// CHECK: %[[SUM:.*]] = snpu.segment_reduce sum %arg0, %arg1 : {{.*}} -> tensor<?xf32>
// CHECK-NEXT: %[[Y:.*]] = arith.truncf %[[SUM]]
// CHECK-NEXT: return %[[Y]]
func.func @sum_needs_no_zero_padding(%x: tensor<?xbf16>, %offsets: tensor<?xi64>) -> tensor<?xbf16> {
  %0 = summa.sequence_pool SUM %x, %offsets : (tensor<?xbf16>, tensor<?xi64>) -> tensor<?xbf16>
  return %0 : tensor<?xbf16>
}

// CHECK-LABEL: @pad_values_are_converted
// CHECK: arith.constant dense<-0.000000e+00> : tensor<2xf16>
// CHECK: arith.constant dense<0x7C00> : tensor<2xf16>
// CHECK: arith.constant dense<-2> : tensor<2xi32>
// CHECK: arith.constant dense<2147483647> : tensor<2xi32>
// CHECK: arith.constant dense<-2147483648> : tensor<2xi32>
// CHECK: arith.constant dense<0> : tensor<2xi32>
func.func @pad_values_are_converted(%x: tensor<?xf16>, %ints: tensor<?xi32>, %offsets: tensor<3xi64>) {
  %0 = summa.sequence_pool SUM %x, %offsets pad_value -0.0 : (tensor<?xf16>, tensor<3xi64>) -> tensor<2xf16>
  %1 = summa.sequence_pool SUM %x, %offsets pad_value 1.0e6 : (tensor<?xf16>, tensor<3xi64>) -> tensor<2xf16>
  %2 = summa.sequence_pool SUM %ints, %offsets pad_value -2.9 : (tensor<?xi32>, tensor<3xi64>) -> tensor<2xi32>
  %3 = summa.sequence_pool SUM %ints, %offsets pad_value 1.0e30 : (tensor<?xi32>, tensor<3xi64>) -> tensor<2xi32>
  %4 = summa.sequence_pool SUM %ints, %offsets pad_value 0xFFF0000000000000 : (tensor<?xi32>, tensor<3xi64>) -> tensor<2xi32>
  %5 = summa.sequence_pool SUM %ints, %offsets pad_value 0x7FF8000000000000 : (tensor<?xi32>, tensor<3xi64>) -> tensor<2xi32>
  return
}

// CHECK-LABEL: @integer_average
// CHECK: %[[SUM:.*]] = snpu.segment_reduce sum {{.*}} -> tensor<2x4xi64>
// CHECK: %[[NONZERO:.*]] = arith.maxsi
// CHECK: %[[N:.*]] = snpu.broadcast %[[NONZERO]] dims [0]
// CHECK: %[[MEAN:.*]] = arith.divsi %[[SUM]], %[[N]]
// CHECK: arith.trunci %[[MEAN]]
// CHECK: arith.select
func.func @integer_average(%x: tensor<?x4xi32>, %offsets: tensor<3xi32>) -> tensor<2x4xi32> {
  %0 = summa.sequence_pool AVERAGE %x, %offsets : (tensor<?x4xi32>, tensor<3xi32>) -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}

// CHECK-LABEL: @integer_sqrt
// CHECK: %[[SUM:.*]] = snpu.segment_reduce sum {{.*}} -> tensor<2xi64>
// CHECK: %[[ROOTS:.*]] = math.sqrt %{{.*}} : tensor<2xf64>
// CHECK: %[[REAL:.*]] = arith.sitofp %[[SUM]] : tensor<2xi64> to tensor<2xf64>
// CHECK: %[[QUOTIENT:.*]] = arith.divf %[[REAL]], %[[ROOTS]]
// CHECK: arith.fptosi %[[QUOTIENT]] : tensor<2xf64> to tensor<2xi32>
func.func @integer_sqrt(%x: tensor<?xi32>, %offsets: tensor<3xi64>) -> tensor<2xi32> {
  %0 = summa.sequence_pool SQRT %x, %offsets : (tensor<?xi32>, tensor<3xi64>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @max_with_an_i32_index
// CHECK: %[[ROWS:.*]] = tensor.dim %arg0, %c0
// CHECK: %[[FITS:.*]] = arith.cmpi sle, %[[ROWS]], %c2147483647
// CHECK: snpu.check %[[FITS]], "summa.sequence_pool: expected at most 2147483647 rows for an index of type i32, found {0}" values [%[[ROWS]] :
// CHECK: %[[MAX:.*]], %[[INDEX:.*]] = snpu.segment_reduce max %arg0, %arg1
// CHECK: %[[Y:.*]] = arith.select %{{.*}}, %{{.*}}, %[[MAX]]
// CHECK: return %[[Y]], %[[INDEX]]
func.func @max_with_an_i32_index(%x: tensor<?x16xf16>, %offsets: tensor<?xi64>) -> (tensor<?x16xf16>, tensor<?x16xi32>) {
  %0:2 = summa.sequence_pool MAX %x, %offsets : (tensor<?x16xf16>, tensor<?xi64>) -> (tensor<?x16xf16>, tensor<?x16xi32>)
  return %0#0, %0#1 : tensor<?x16xf16>, tensor<?x16xi32>
}

// CHECK-LABEL: @indices_that_always_fit
// CHECK-NOT: snpu.check %
// CHECK: return
func.func @indices_that_always_fit(%x: tensor<?xf32>, %few: tensor<9xf32>, %offsets: tensor<?xi64>) {
  %0:2 = summa.sequence_pool MAX %x, %offsets : (tensor<?xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi64>)
  %1:2 = summa.sequence_pool MAX %few, %offsets : (tensor<9xf32>, tensor<?xi64>) -> (tensor<?xf32>, tensor<?xi32>)
  return
}

// CHECK-LABEL: @first_and_last
// CHECK: %[[STARTS:.*]] = tensor.extract_slice %arg1[0] [2] [1]
// CHECK: %[[FIRST:.*]] = snpu.gather %arg0, %[[STARTS]]
// CHECK: arith.select %{{.*}}, %{{.*}}, %[[FIRST]]
// CHECK: %[[ENDS:.*]] = tensor.extract_slice %arg1[1] [2] [1]
// CHECK: %[[ONES:.*]] = arith.constant dense<1>
// CHECK: %[[ROWS:.*]] = arith.subi %[[ENDS]], %[[ONES]]
// CHECK: %[[LAST:.*]] = snpu.gather %arg0, %[[ROWS]]
// CHECK: arith.select %{{.*}}, %{{.*}}, %[[LAST]]
func.func @first_and_last(%x: tensor<?x4xi64>, %offsets: tensor<3xi32>) {
  %0 = summa.sequence_pool FIRST %x, %offsets : (tensor<?x4xi64>, tensor<3xi32>) -> tensor<2x4xi64>
  %1 = summa.sequence_pool LAST %x, %offsets : (tensor<?x4xi64>, tensor<3xi32>) -> tensor<2x4xi64>
  return
}

// CHECK-LABEL: @no_sequences
// CHECK: tensor.extract_slice %arg1[0] [0] [1]
func.func @no_sequences(%x: tensor<0xf32>, %offsets: tensor<1xi64>) -> tensor<0xf32> {
  %0 = summa.sequence_pool LAST %x, %offsets : (tensor<0xf32>, tensor<1xi64>) -> tensor<0xf32>
  return %0 : tensor<0xf32>
}
