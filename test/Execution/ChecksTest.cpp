//===- ChecksTest.cpp - Bad inputs fail by name, within their buffers -----===//

#include "Harness.h"

namespace summa::test {
namespace {

class Checks : public BackendTest {
protected:
  /// `name` on `rows` rows, with the operands that `extra` makes for a number
  /// of sequences, and every kind of bad offsets.
  void refusesBadOffsets(StringRef name, int64_t rows,
                         llvm::function_ref<Tensors(int64_t)> extra) {
    const Number end = rows;
    const std::string endsAt =
        "expected offsets that end at the row count " + std::to_string(rows);
    const std::string decreases =
        "expected offsets that never decrease, found ";
    const std::pair<std::vector<Number>, std::string> faults[] = {
        {{}, "expected at least one offset, found none"},
        {{1, end}, "expected offsets that start at 0, found 1"},
        {{-0x1p40L, end},
         "expected offsets that start at 0, found -1099511627776"},
        {{0}, endsAt + ", found 0"},
        {{0, 2, 3}, endsAt + ", found 3"},
        {{0, 2, 0x1p40L}, endsAt + ", found 1099511627776"},
        {{0, 3, 2, end}, decreases + "sequence 1 from 3 to 2"},
        {{0, -5, end}, decreases + "sequence 0 from 0 to -5"},
        {{0, INT64_MAX, end}, decreases + "sequence 1"},
        {{0, INT64_MIN, end}, decreases + "sequence 0"}};
    const Tensor input = filled(F32, {rows, 5}, 1);
    for (const auto &[offsets, message] : faults) {
      Tensors operands = {input, list(I64, offsets)};
      llvm::append_range(operands,
                         extra(std::max<int64_t>(std::ssize(offsets) - 1, 0)));
      expectFailure(singleOp(name, operands, "", input, true), message);
    }
  }
};

TEST_P(Checks, PoolsRefuseBadOffsets) {
  for (const std::string kind : {"AVERAGE", "MAX", "LAST"})
    for (const int64_t rows : {6, 100'000})
      refusesBadOffsets("summa.sequence_pool " + kind, rows,
                        [](int64_t) { return Tensors(); });
}

TEST_P(Checks, GradientsRefuseBadOffsets) {
  for (const std::string kind : {"SQRT", "FIRST"})
    for (const int64_t rows : {6, 100'000})
      refusesBadOffsets("summa.sequence_pool_grad " + kind, rows,
                        [](int64_t sequences) {
                          return Tensors{filled(F32, {sequences, 5}, 1)};
                        });
}

TEST_P(Checks, SegmentOpsRefuseBadOffsetsWithoutACheckOp) {
  for (const std::string kind : {"sum", "max"})
    refusesBadOffsets("snpu.segment_reduce " + kind, 6,
                      [](int64_t) { return Tensors(); });
}

TEST_P(Checks, MaxGradientRefusesAnIndexOutsideItsSequence) {
  const Tensor input = filled(F32, {4}, 0);
  const auto refuses = [&](ArrayRef<Number> index, StringRef found) {
    expectFailure(singleOp("summa.sequence_pool_grad MAX",
                           {input, list(I64, {0, 2, 2, 4}), filled(F32, {3}, 1),
                            list(I64, index)},
                           "", input, true),
                  found);
  };
  refuses({2, -1, 3}, "found 2");
  refuses({0, -1, 1}, "found 1");
  refuses({-1, -1, 3}, "found -1");
  refuses({0, 2, 3}, "found 2");
  refuses({0, -1, 0x1p40L}, "found 1099511627776");
}

TEST_P(Checks, GradientsRefuseExtentsThatDiffer) {
  const Tensor input = filled(F32, {4, 3}, 0);
  const Tensor offsets = list(I64, {0, 1, 4});
  const auto refuses = [&](StringRef name, ArrayRef<Tensor> operands,
                           StringRef attributes, StringRef found) {
    expectFailure(singleOp(name, operands, attributes, input, true), found);
  };
  refuses("summa.mean_grad", {input, filled(F32, {2}, 1)}, "", "found 2");
  refuses("summa.mean_grad", {input, filled(F32, {0}, 1)}, "", "found 0");
  refuses("summa.reduce_mean_grad", {input, filled(F32, {5}, 1)}, "dim [1]",
          "found 5");
  refuses("summa.reduce_mean_grad", {input, filled(F32, {1}, 1)}, "dim [1]",
          "found 1");
  refuses("summa.sequence_pool_grad SUM",
          {input, offsets, filled(F32, {1, 3}, 1)}, "", "found 1");
  refuses("summa.sequence_pool_grad SUM",
          {input, offsets, filled(F32, {2, 7}, 1)}, "", "found 7");
  refuses("summa.sequence_pool_grad MAX",
          {input, offsets, filled(F32, {2, 3}, 1), filled(I32, {1, 3}, 0)}, "",
          "found 1");
}

TEST_P(Checks, IntegerMeanRefusesNoElements) {
  for (const bool dynamic : {false, true})
    expectFailure(singleOp("summa.reduce_mean", filled(I32, {2, 0}, 0),
                           "dim [1]", filled(I32, {2}, 0), dynamic),
                  "integer mean");
}

TEST_P(Checks, ResultMustHaveItsDeclaredExtents) {
  expectFailure({R"(
    func.func @main(%x: tensor<?x2xf32>) -> tensor<4xf32> {
      %y = summa.reduce_p %x axis [1] : (tensor<?x2xf32>) -> tensor<4xf32>
      return %y : tensor<4xf32>
    })",
                 {filled(F32, {3, 2}, 1)}},
                "expected extent 4 in dimension 0, found 3");
}

TEST_P(Checks, ElementwiseOperandsMustAgree) {
  Builder builder;
  const Value left = builder.argument(filled(F32, {2, 300}, 1), true);
  const Value right = builder.argument(filled(F32, {2, 3}, 1), true);
  expectFailure(
      builder.finish(builder.elementwise("arith.addf", {left, right}, F32)),
      "expected extent 300 in dimension 1, found 3");
}

TEST_P(Checks, ResultThatCannotBeAllocatedIsRefused) {
  expectFailure(singleOp("summa.reduce_p",
                         filled(F32, {int64_t{1} << 50, 0}, 0), "axis [1]",
                         filled(F32, {1}, 0), true),
                "cannot allocate");
}

INSTANTIATE_TEST_SUITE_P(, Checks, compiledAnd(reference(), lowered()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
