//===- SnpuTest.cpp - Hand-written snpu with known results ----------------===//

#include "Harness.h"

namespace summa::test {
namespace {

using Snpu = BackendTest;

TEST_P(Snpu, ReduceSumWidensToItsAccumulator) {
  expectBits({R"(
    func.func @main(%x: tensor<2x?xf16>, %n: tensor<2x2xi32>)
        -> (tensor<2x1xf32>, tensor<2x?xf64>, tensor<f16>, tensor<2xi64>, tensor<2xi32>) {
      %0 = snpu.reduce_sum %x axes [1] keep_dims : (tensor<2x?xf16>) -> tensor<2x1xf32>
      %1 = snpu.reduce_sum %x axes [] : (tensor<2x?xf16>) -> tensor<2x?xf64>
      %2 = snpu.reduce_sum %x axes [0, 1] : (tensor<2x?xf16>) -> tensor<f16>
      %3 = snpu.reduce_sum %n axes [0] : (tensor<2x2xi32>) -> tensor<2xi64>
      %4 = snpu.reduce_sum %n axes [0] : (tensor<2x2xi32>) -> tensor<2xi32>
      return %0, %1, %2, %3, %4
          : tensor<2x1xf32>, tensor<2x?xf64>, tensor<f16>, tensor<2xi64>, tensor<2xi32>
    })",
              {tensor(F16, {2, 2}, {60000, 60000, 1, 2}),
               tensor(I32, {2, 2}, {INT32_MAX, -1, 1, -2})}},
             {tensor(F32, {2, 1}, {120000, 3}),
              tensor(F64, {2, 2}, {60000, 60000, 1, 2}), filled(F16, {}, kInf),
              list(I64, {0x1p31L, -3}), list(I32, {INT32_MIN, -3})});
}

TEST_P(Snpu, ScaleLaysFilterAndBiasAlongTheAxis) {
  expectBits({R"(
    func.func @main(%x: tensor<?x3x2xf32>, %filter: tensor<3xf32>, %bias: tensor<3x2xf32>)
        -> (tensor<?x3x2xf16>, tensor<?x3x2xf32>) {
      %0 = snpu.scale %x, %filter, %bias axis 1
          : (tensor<?x3x2xf32>, tensor<3xf32>, tensor<3x2xf32>) -> tensor<?x3x2xf16>
      %1 = snpu.scale %x, %x axis 1
          : (tensor<?x3x2xf32>, tensor<?x3x2xf32>) -> tensor<?x3x2xf32>
      return %0, %1 : tensor<?x3x2xf16>, tensor<?x3x2xf32>
    })",
              {counting(F32, {2, 3, 2}), list(F32, {1, 10, 100}),
               counting(F32, {3, 2})}},
             {tensor(F16, {2, 3, 2},
                     {0, 2, 22, 33, 404, 505, 6, 8, 82, 93, 1004, 1105}),
              generate(F32, {2, 3, 2}, [](int64_t i) { return i * i; })});
}

TEST_P(Snpu, ScaleWrapsIntegers) {
  const Tensor expected = list(I32, {-6, 2});
  expectBits(singleOp("snpu.scale",
                      {list(I64, {-3, 0x1p31L + 1}), filled(I64, {}, 2)},
                      "axis 0", expected, true),
             expected);
}

TEST_P(Snpu, ThreeMaximaOfWideRowsShareAPass) {
  Builder builder;
  const Value offsets = builder.argument(list(I64, {0, 2}));
  std::vector<Value> results;
  Tensors expected;
  for (const Number first : {0, 100, 200}) {
    const Value x = builder.argument(counting(F32, {2, 512}, first));
    results.push_back(builder.op("snpu.segment_reduce max", {x, offsets}, "",
                                 extentsOf({1, 512}, false)));
    expected.push_back(counting(F32, {1, 512}, first + 512));
  }
  expectBits(builder.finish(results), expected);
}

TEST_P(Snpu, AnIndexMustHoldTheRowCount) {
  expectFailure(
      {R"(
    func.func @main(%x: tensor<?x?xf32>, %offsets: tensor<2xi64>) -> tensor<1x?xi32> {
      %max, %index = snpu.segment_reduce max %x, %offsets
          : (tensor<?x?xf32>, tensor<2xi64>) -> (tensor<1x?xf32>, tensor<1x?xi32>)
      return %index : tensor<1x?xi32>
    })",
       {filled(F32, {int64_t{1} << 31, 0}, 0), list(I64, {0, 0x1p31L})}},
      "expected at most 2147483647 rows");
}

TEST_P(Snpu, SegmentOps) {
  expectBits({R"(
    func.func @main(%x: tensor<?x2xf16>, %n: tensor<?xi32>, %offsets: tensor<?xi32>)
        -> (tensor<?xi32>, tensor<?x2xf32>, tensor<?x2xf16>, tensor<?x2xi64>,
            tensor<?xi32>, tensor<?x2xf32>) {
      %c0 = arith.constant 0 : index
      %rows = tensor.dim %x, %c0 : tensor<?x2xf16>
      snpu.check_offsets %offsets rows %rows : tensor<?xi32>
      %lengths = snpu.segment_lengths %offsets : (tensor<?xi32>) -> tensor<?xi32>
      %sum = snpu.segment_reduce sum %x, %offsets
          : (tensor<?x2xf16>, tensor<?xi32>) -> tensor<?x2xf32>
      %max, %index = snpu.segment_reduce max %x, %offsets
          : (tensor<?x2xf16>, tensor<?xi32>) -> (tensor<?x2xf16>, tensor<?x2xi64>)
      %most = snpu.segment_reduce max %n, %offsets
          : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
      %spread = snpu.segment_broadcast %sum, %offsets rows %rows
          : (tensor<?x2xf32>, tensor<?xi32>) -> tensor<?x2xf32>
      return %lengths, %sum, %max, %index, %most, %spread
          : tensor<?xi32>, tensor<?x2xf32>, tensor<?x2xf16>, tensor<?x2xi64>,
            tensor<?xi32>, tensor<?x2xf32>
    })",
              {tensor(F16, {3, 2}, {1, 4, 3, 2, 5, 6}),
               list(I32, {-7, -8, INT32_MIN}), list(I32, {0, 2, 2, 3})}},
             {list(I32, {2, 0, 1}), tensor(F32, {3, 2}, {4, 6, 0, 0, 5, 6}),
              tensor(F16, {3, 2}, {3, 4, -kInf, -kInf, 5, 6}),
              tensor(I64, {3, 2}, {1, 0, -1, -1, 2, 2}),
              list(I32, {-7, INT32_MIN, INT32_MIN}),
              tensor(F32, {3, 2}, {4, 6, 4, 6, 5, 6})});
}

TEST_P(Snpu, SegmentBroadcastChecksItsRows) {
  const std::string text = R"(
    func.func @main(%x: tensor<?xf32>, %offsets: tensor<?xi64>) -> tensor<?xf32> {
      %c4 = arith.constant 4 : index
      %y = snpu.segment_broadcast %x, %offsets rows %c4
          : (tensor<?xf32>, tensor<?xi64>) -> tensor<?xf32>
      return %y : tensor<?xf32>
    })";
  expectFailure({text, {list(F32, {1}), list(I64, {0, 1, 4})}},
                "expected one row for each of 2 segments, found 1");
  expectFailure({text, {list(F32, {1}), list(I64, {0, 400})}},
                "expected offsets that end at the row count 4, found 400");
}

TEST_P(Snpu, GatherGivesZerosForMissingRows) {
  const Tensor indices = list(I64, {2, -1, 0, 3, INT64_MAX, INT64_MIN, 2});
  const Tensor expected =
      tensor(F32, {7, 2}, {5, 6, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 5, 6});
  expectBits(singleOp("snpu.gather", {counting(F32, {3, 2}, 1), indices}, "",
                      expected, true),
             expected);
  expectBits(singleOp("snpu.gather", {filled(F32, {0, 2}, 1), indices}, "",
                      expected, true),
             filled(F32, {7, 2}, 0));
}

TEST_P(Snpu, BroadcastAndIota) {
  const std::string text = R"(
    func.func @main(%x: tensor<?x1xf32>, %like: tensor<?xi1>)
        -> (tensor<?x2x2xf32>, tensor<?x2xi32>, tensor<?x2xi64>) {
      %c0 = arith.constant 0 : index
      %n = tensor.dim %like, %c0 : tensor<?xi1>
      %0 = snpu.broadcast %x dims [0, 2] sizes [%n] : (tensor<?x1xf32>) -> tensor<?x2x2xf32>
      %1 = snpu.iota dim 0 sizes [%n] : tensor<?x2xi32>
      %2 = snpu.iota dim 1 sizes [%n] : tensor<?x2xi64>
      return %0, %1, %2 : tensor<?x2x2xf32>, tensor<?x2xi32>, tensor<?x2xi64>
    })";
  expectBits({text, {tensor(F32, {2, 1}, {7, 8}), filled(I1, {2}, 0)}},
             {tensor(F32, {2, 2, 2}, {7, 7, 7, 7, 8, 8, 8, 8}),
              tensor(I32, {2, 2}, {0, 0, 1, 1}),
              tensor(I64, {2, 2}, {0, 1, 0, 1})});
  // A dynamic extent of 1 does not repeat.
  expectFailure({text, {filled(F32, {1, 1}, 7), filled(I1, {3}, 0)}},
                "expected extent 3 in dimension 0, found 1");
}

TEST_P(Snpu, CheckReportsTheFirstElementThatFails) {
  const std::string text = R"(
    func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %n = tensor.dim %x, %c0 : tensor<?xi32>
      %other = arith.cmpi ne, %n, %c2 : index
      snpu.check %other, "100%s no {0}" values [%n : index] : i1
      %at = snpu.iota dim 0 sizes [%n] : tensor<?xi32>
      %fine = arith.cmpi sge, %x, %at : tensor<?xi32>
      snpu.check %fine, "{0} at {1} of {2}"
          values [%x, %at, %n : tensor<?xi32>, tensor<?xi32>, index] : tensor<?xi1>
      return %x : tensor<?xi32>
    })";
  const Tensor large = counting(I32, {1'000'000});
  for (const Tensor &good : {list(I32, {}), list(I32, {5}), large})
    expectBits({text, {good}}, good);
  expectFailure({text, {list(I32, {5, 5})}}, "100%s no 2");
  expectFailure({text, {list(I32, {5, -4, -3})}}, "-4 at 1 of 3");
  fill(large, 400'001, 599'999, -1);
  expectFailure({text, {large}}, "-1 at 400001 of 1000000");
}

TEST_P(Snpu, CheckRunsThoughNoResultNeedsIt) {
  expectFailure({R"(
    func.func @main(%offsets: tensor<3xi64>) {
      %c5 = arith.constant 5 : index
      snpu.check_offsets %offsets rows %c5 : tensor<3xi64>
      return
    })",
                 {list(I64, {0, 6, 5})}},
                "expected offsets that never decrease, found sequence 1 from 6 "
                "to 5");
}

TEST_P(Snpu, ShapeOps) {
  const std::string text = R"(
    func.func @main(%x: tensor<?x4xi32>)
        -> (tensor<?xi32>, tensor<?x2x2xi32>, tensor<2x2xi32>, tensor<?x?xi32>, tensor<?xi32>) {
      %c0 = arith.constant 0 : index
      %seven = arith.constant 7 : i32
      %n = tensor.dim %x, %c0 : tensor<?x4xi32>
      %0 = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xi32> into tensor<?xi32>
      %1 = tensor.expand_shape %x [[0], [1, 2]] output_shape [%n, 2, 2]
          : tensor<?x4xi32> into tensor<?x2x2xi32>
      %2 = tensor.extract_slice %x[1, 1] [2, 2] [1, 1] : tensor<?x4xi32> to tensor<2x2xi32>
      %3 = tensor.cast %x : tensor<?x4xi32> to tensor<?x?xi32>
      %4 = tensor.splat %seven[%n] : tensor<?xi32>
      return %0, %1, %2, %3, %4
          : tensor<?xi32>, tensor<?x2x2xi32>, tensor<2x2xi32>, tensor<?x?xi32>, tensor<?xi32>
    })";
  const Tensor input = counting(I32, {3, 4});
  expectBits({text, {input}},
             {input.reshaped({12}), input.reshaped({3, 2, 2}),
              tensor(I32, {2, 2}, {5, 6, 9, 10}), input, filled(I32, {3}, 7)});
  expectFailure({text, {counting(I32, {2, 4})}}, "slice");
}

TEST_P(Snpu, ExpandedShapeMustHoldTheSource) {
  const std::string text = R"(
    func.func @main(%x: tensor<?xf32>) -> tensor<?x4xf32> {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %n = tensor.dim %x, %c0 : tensor<?xf32>
      %rows = arith.divsi %n, %c4 : index
      %y = tensor.expand_shape %x [[0, 1]] output_shape [%rows, 4]
          : tensor<?xf32> into tensor<?x4xf32>
      return %y : tensor<?x4xf32>
    })";
  expectBits({text, {counting(F32, {8})}}, counting(F32, {2, 4}));
  expectFailure({text, {counting(F32, {9})}}, "expected");
}

TEST_P(Snpu, ExtentMustNotBeNegative) {
  expectFailure({R"(
    func.func @main(%x: tensor<?xf32>) -> tensor<?xi64> {
      %c0 = arith.constant 0 : index
      %c5 = arith.constant 5 : index
      %n = tensor.dim %x, %c0 : tensor<?xf32>
      %less = arith.subi %n, %c5 : index
      %y = snpu.iota dim 0 sizes [%less] : tensor<?xi64>
      return %y : tensor<?xi64>
    })",
                 {counting(F32, {2})}},
                "-3");
}

TEST_P(Snpu, ConstantsAndRepeatedResults) {
  const Tensor constant = tensor(BF16, {2, 2}, {1, -2, 0.5, 256});
  expectBits({R"(
    func.func @main() -> (tensor<2x2xbf16>, tensor<2x2xbf16>, tensor<3xi1>, tensor<2xi64>) {
      %0 = arith.constant dense<[[1.0, -2.0], [0.5, 256.0]]> : tensor<2x2xbf16>
      %1 = arith.constant dense<[true, false, true]> : tensor<3xi1>
      %2 = arith.constant dense<-9> : tensor<2xi64>
      return %0, %0, %1, %2 : tensor<2x2xbf16>, tensor<2x2xbf16>, tensor<3xi1>, tensor<2xi64>
    })",
              {}},
             {constant, constant, list(I1, {1, 0, 1}), filled(I64, {2}, -9)});
}

INSTANTIATE_TEST_SUITE_P(, Snpu, compiledAnd(reference()),
                         testing::PrintToStringParamName());

/// The interpreter stands in for a chip, so it may not do better than one.
TEST(Interpreter, RoundsEachAdditionInIndexOrder) {
  const auto sum = [](const Tensor &input, Number value) {
    const Tensor expected = filled(input.type(), {}, value);
    llvm::Expected<Tensors> results =
        Runner(reference())
            .run(singleOp("snpu.reduce_sum", input, "axes [0]", expected,
                          false));
    return passes(results ? checkSameBits(*results, expected)
                          : results.takeError());
  };
  EXPECT_TRUE(sum(filled(F16, {5120}, 1), 2048));
  EXPECT_TRUE(sum(filled(BF16, {5120}, 1), 256));
  EXPECT_TRUE(sum(list(F32, {1, 0x1p-24, 0x1p-24}), 1));
  EXPECT_TRUE(sum(list(F32, {0x1p-24, 0x1p-24, 1}), 1 + 0x1p-23));
  EXPECT_TRUE(sum(list(F64, {1, 0x1p-53, 0x1p-53}), 1));
}

TEST(Interpreter, SumsTheGraphDialectWithCompensation) {
  const Tensor expected = list(F64, {1});
  llvm::Expected<Tensors> results =
      Runner(reference())
          .run(singleOp("summa.reduce_p", list(F64, {1e300, 1, -1e300}),
                        "axis [0]", expected, false));
  ASSERT_TRUE(passes(results.takeError()));
  EXPECT_TRUE(passes(checkSameBits(*results, expected)));
}

} // namespace
} // namespace summa::test
