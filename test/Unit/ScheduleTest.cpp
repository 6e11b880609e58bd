//===- ScheduleTest.cpp - What every schedule guarantees ------------------===//

#include "CodeGen/Schedule.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <gtest/gtest.h>

namespace summa::codegen {
namespace {

using Extent = std::optional<int64_t>;
constexpr Extent kDynamic;
const Machine kAvx512 = {64, 1, true, "fence", "permute", "byteSums"};

const Machine kHvx = {.vectorBytes = 128,
                      .storeFence = "",
                      .streams = 1,
                      .leastLanes = 32,
                      .hasFloatLanes = false,
                      .gathers = false,
                      .groupsNarrowSums = true};

KernelShape sumOf(std::initializer_list<KernelShape::Axis> axes,
                  int64_t inputBytes = 4, int64_t sumBytes = 4) {
  return {.axes = axes,
          .isFlat = true,
          .flatAxes = static_cast<int>(axes.size()),
          .hasFlatFinish = true,
          .laneBytes = sumBytes,
          .narrowestBytes = inputBytes,
          .pointBytes = inputBytes,
          .partialBytes = sumBytes};
}

void forEachShape(Extent rows, Extent width, int64_t inputBytes,
                  int64_t sumBytes,
                  llvm::function_ref<void(const KernelShape &)> visit) {
  const auto dense = [&](std::initializer_list<KernelShape::Axis> axes) {
    return sumOf(axes, inputBytes, sumBytes);
  };
  KernelShape ragged = dense({{kDynamic, false}, {rows, true}, {width, false}});
  ragged.isRagged = true;
  for (KernelShape shape :
       {dense({{rows, true}}), dense({{rows, false}, {width, true}}),
        dense({{rows, true}, {width, false}}),
        dense({{rows, true}, {7, false}, {width, true}}),
        dense({{kDynamic, false}, {rows, true}, {width, false}}),
        dense({{kDynamic, true}, {7, false}, {rows, true}, {width, false}}),
        ragged}) {
    visit(shape);
    shape.isFlat = false;
    shape.flatAxes = 1;
    visit(shape);
    shape.axes.back().hasFloats = true;
    visit(shape);
  }
}

/// Every variant of sums of many shapes and types, on four kinds of machine.
void forEachVariant(
    llvm::function_ref<void(const KernelShape &, const Variant &)> visit) {
  std::vector<Extent> extents = {kDynamic,        384, 512, 513, 4096, 100'003,
                                 int64_t{1} << 40};
  for (int64_t extent = 1; extent <= 130; ++extent)
    extents.emplace_back(extent);
  for (const Machine &machine :
       {Machine(), Machine{32, 4, true, "fence", "permute"}, kAvx512, kHvx})
    for (const auto &[inputBytes, sumBytes] : {std::pair(2, 4), {4, 4}, {8, 8}})
      for (const Extent rows : extents)
        for (const Extent width : extents)
          forEachShape(
              rows, width, inputBytes, sumBytes, [&](const KernelShape &shape) {
                for (const Variant &variant : chooseSchedule(shape, machine))
                  visit(shape, variant);
              });
}

TEST(Schedule, StaysWithinTheRoundingsOfTheBound) {
  // The scale takes three more.
  constexpr int kAllowed = 60 - 3;
  int most = 0;
  forEachVariant([&](const KernelShape &shape, const Variant &variant) {
    most = std::max(most, countRoundings(shape, variant));
  });
  EXPECT_LE(most, kAllowed);
  EXPECT_GT(most, kFoldRun);
}

TEST(Schedule, KeepsPartialsBelowATwentiethOfTheInput) {
  double largest = 0;
  forEachVariant([&](const KernelShape &shape, const Variant &variant) {
    if (variant.minChunk)
      largest =
          std::max(largest, (shape.isRagged ? 4.0 : 1.0) * shape.partialBytes /
                                (*variant.minChunk * shape.narrowestBytes));
  });
  EXPECT_LE(largest, 0.05);
  EXPECT_GT(largest, 0);
}

TEST(Schedule, MapsLanesByTheLastAxis) {
  const auto only = [](const KernelShape &shape) {
    const Variants variants = chooseSchedule(shape, kAvx512);
    EXPECT_EQ(variants.size(), 1U);
    return variants.front();
  };
  EXPECT_EQ(only(sumOf({{kDynamic, false}, {999, true}})).form, Form::Rows);
  EXPECT_EQ(only(sumOf({{100, false}, {49, true}})).form, Form::ShortRows);
  EXPECT_EQ(only(sumOf({{kDynamic, false}, {3, true}})).form, Form::Sweep);
  EXPECT_EQ(only(sumOf({{kDynamic, false}, {9, true}, {3, false}})).form,
            Form::Cells);
  const Variant underRows =
      only(sumOf({{kDynamic, true}, {1024, false}, {4, true}}));
  EXPECT_EQ(underRows.form, Form::Columns);
  EXPECT_EQ(underRows.cellAxes, 1);
  EXPECT_EQ(only(sumOf({{kDynamic, true}, {64, false}})).form, Form::Columns);
  EXPECT_FALSE(only(sumOf({{kDynamic, true}, {64, false}})).packs);
  EXPECT_TRUE(only(sumOf({{kDynamic, true}, {3, false}})).packs);
  EXPECT_FALSE(only(sumOf({{kDynamic, false}, {999, true}})).minChunk);
  EXPECT_TRUE(only(sumOf({{kDynamic, true}})).minChunk);
}

TEST(Schedule, GivesLanesOnlyToWhatTheMachineHasThemFor) {
  const auto lanesOf = [](const KernelShape &shape, const Machine &machine) {
    const Variant variant = chooseSchedule(shape, machine).back();
    return std::pair(variant.lanes, variant.group);
  };
  for (const bool isReduced : {false, true}) {
    KernelShape shape = sumOf({{kDynamic, !isReduced}, {300, isReduced}}, 1, 8);
    EXPECT_EQ(lanesOf(shape, kHvx), std::pair(32, 1));
    shape.summandBytes = 2;
    EXPECT_EQ(lanesOf(shape, kHvx), std::pair(64, 2));
    shape.summandBytes = 1;
    EXPECT_EQ(lanesOf(shape, kHvx), std::pair(128, 4));
    for (bool *flag : {&shape.axes[1].hasFloats, &shape.axes[1].isGathered}) {
      *flag = true;
      EXPECT_EQ(lanesOf(shape, kHvx), std::pair(1, 1));
      EXPECT_GE(lanesOf(shape, kAvx512).first, 8);
      *flag = false;
    }
  }
}

TEST(Schedule, HoldsOnlyRowsThatFitAStrip) {
  for (int64_t partialBytes = 4; partialBytes <= 64; partialBytes += 4) {
    for (int64_t width = 1; width <= 600; ++width) {
      KernelShape shape = sumOf({{kDynamic, true}, {width, false}});
      shape.partialBytes = partialBytes;
      const Variant variant = chooseSchedule(shape, kAvx512).front();
      EXPECT_TRUE(!variant.holdsRow || width <= variant.strip) << width;
    }
  }
}

TEST(Schedule, InterleavesLargePoolsOfSequencesThatAreNotShort) {
  const auto variantsOf = [](Extent sequences, Extent rows, Extent width) {
    KernelShape shape =
        sumOf({{sequences, false}, {rows, true}, {width, false}});
    shape.isRagged = true;
    return llvm::map_to_vector(
        chooseSchedule(shape, kAvx512),
        [](const Variant &variant) { return variant.interleaves; });
  };
  using Flags = llvm::SmallVector<bool>;
  EXPECT_EQ(variantsOf(10'000, 300'000, 128), Flags{true});
  EXPECT_EQ(variantsOf(1'000, 30'000, 128), Flags{false});
  EXPECT_EQ(variantsOf(100'000, 300'000, 128), Flags{false});
  EXPECT_EQ(variantsOf(10'000, 300'000, 1024), Flags{false});
  EXPECT_EQ(variantsOf(kDynamic, kDynamic, 128), (Flags{true, false}));
}

TEST(Schedule, CoversEveryDynamicWidth) {
  for (const bool isReduced : {false, true}) {
    const Variants variants = chooseSchedule(
        sumOf({{kDynamic, !isReduced}, {kDynamic, isReduced}}), kAvx512);
    EXPECT_GT(variants.size(), 1U);
    EXPECT_TRUE(variants.back().bounds.empty());
  }
}

} // namespace
} // namespace summa::codegen
