//===- CompareTest.cpp - Comparing a result with the expected one ---------===//

#include "Execution/Compare.h"

#include <cmath>
#include <gtest/gtest.h>

using namespace summa;

static Comparison compareRows(std::vector<double> actual,
                              std::vector<double> expected, Tolerance allowed) {
  const Shape shape = {1, std::ssize(actual)};
  return compare(Tensor::view(ElementType::F64, shape, actual.data()),
                 Tensor::view(ElementType::F64, shape, expected.data()),
                 allowed);
}

TEST(Compare, WorstIsTheLargestShareOfWhatIsAllowed) {
  const Comparison result = compareRows({1050, 1.5, 2}, {1000, 1, 2}, {0.1, 0});
  EXPECT_EQ(result.mismatches, 1);
  EXPECT_EQ(
      result.worst,
      "worst element [0, 1] is 1.5, expected 1 (off by 0.5, allowed 0.1)");
}

TEST(Compare, ToleranceIncludesItsLimit) {
  EXPECT_EQ(compareRows({5.5, 5.75}, {4, 4}, {0.25, 0.5}).mismatches, 1);
}

TEST(Compare, NoToleranceReachesNaNOrInfinity) {
  const Tolerance vast = {1e300, 1e300};
  EXPECT_EQ(compareRows({NAN, INFINITY}, {-NAN, INFINITY}, vast).worst, "");
  EXPECT_EQ(
      compareRows({NAN, 1, 1, INFINITY}, {1, NAN, INFINITY, -INFINITY}, vast)
          .mismatches,
      4);
}

TEST(Compare, LargeIntegersAreExact) {
  int64_t actual = INT64_MAX;
  int64_t expected = INT64_MAX - 1;
  EXPECT_EQ(compare(Tensor::view(ElementType::I64, {}, &actual),
                    Tensor::view(ElementType::I64, {}, &expected),
                    Tolerance::of(ElementType::I64))
                .mismatches,
            1);
}
