//===- StreamsTest.cpp - What is left over beside streams and vectors -----===//
//
// Rows are shared among streams and passes, and lanes among vectors. These go
// through every remainder, with whole numbers that add up exactly.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

namespace summa::test {
namespace {

class Streams : public BackendTest {
protected:
  static Number valueAt(int64_t index) { return (index * 7 % 13) - 6; }

  void checkColumnSums(ElementType type, int64_t rows, int64_t width,
                       bool dynamic) {
    const Tensor sums = generate(type, {width}, [&](int64_t column) {
      Number sum = 0;
      for (int64_t row = 0; row < rows; ++row)
        sum += valueAt((row * width) + column);
      return sum;
    });
    expectResults(singleOp("summa.reduce_sum",
                           generate(type, {rows, width}, valueAt), "dim [0]",
                           sums, dynamic),
                  sums);
  }

  /// The gradient of a mean over `axis` of a matrix.
  void checkFill(ElementType type, int64_t rows, int64_t width, int axis) {
    const Tensor dy =
        generate(type, {axis == 0 ? width : rows}, [&](int64_t index) {
          return valueAt(index) * (axis == 0 ? rows : width);
        });
    const Tensor dx = generate(type, {rows, width}, [&](int64_t index) {
      return valueAt(axis == 0 ? index % width : index / width);
    });
    expectResults(singleOp("summa.reduce_mean_grad", {dx, dy},
                           "dim " + listText(axis), dx, /*dynamic=*/true),
                  dx);
  }

  /// A slow back end tries fewer counts. Being odd, a step still gives each
  /// remainder of a power of two.
  static int64_t step() { return GetParam().slow && !runsLongTests() ? 5 : 1; }
};

TEST_P(Streams, ColumnsOfEveryLength) {
  for (const ElementType type : {F32, F16})
    for (const int64_t width : {1, 3, 7, 9, 16, 300})
      for (int64_t rows = 0; rows <= 70; rows += step())
        checkColumnSums(type, rows, width, /*dynamic=*/true);
}

TEST_P(Streams, ColumnsOfStaticLengths) {
  for (const int64_t width : {3, 11})
    for (int64_t rows = 17; rows <= 26; rows += step())
      checkColumnSums(F32, rows, width, /*dynamic=*/false);
}

TEST_P(Streams, LongColumnsOfNarrowRows) {
  // Narrow rows are read as streams only in the tasks of a large input.
  const int64_t least = GetParam().affordable(1'500'000, 100);
  for (const int64_t extra : {0, 1, 7})
    checkColumnSums(F32, least + extra, 3, /*dynamic=*/true);
}

TEST_P(Streams, FillsOfEveryWidth) {
  for (const ElementType type : {F32, F16})
    for (const int axis : {0, 1})
      for (int64_t width = 1; width <= 70; width += step())
        checkFill(type, 1 + (width % 11), width, axis);
}

TEST_P(Streams, OutputsThatBypassTheCache) {
  checkFill(F64, GetParam().affordable(3075, 500), 4096, /*axis=*/0);

  const int64_t count = GetParam().affordable(3'200'003, 500);
  Builder builder;
  const Value x = builder.argument(generate(F64, {count}, valueAt), true);
  const Tensor doubled =
      generate(F64, {count}, [](int64_t index) { return 2 * valueAt(index); });
  expectResults(builder.finish(builder.elementwise("arith.addf", {x, x}, F64)),
                doubled);
}

INSTANTIATE_TEST_SUITE_P(, Streams, compiledAnd(),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
