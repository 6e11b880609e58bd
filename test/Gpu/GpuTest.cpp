//===- GpuTest.cpp - Sizes at the edges of a GPU's schedules --------------===//
//
// The data are small integers, so every result is exact, and an element that is
// lost or taken twice shows.
//
//===----------------------------------------------------------------------===//

#include "../Execution/Harness.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

namespace summa::test {
namespace {

class Gpu : public BackendTest {
protected:
  Tensor data(ElementType type, const Shape &shape) {
    return generate(type, shape,
                    [&](int64_t) { return random.between(-3, 4); });
  }
  void check(const Example &example) {
    llvm::Expected<Tensors> expected = interpreter.runOnce(example);
    ASSERT_TRUE(passes(expected.takeError())) << example.describe();
    expectResults(example, *expected);
  }
  void checkSum(const Shape &shape, const Shape &axes, bool dynamic) {
    Shape kept;
    for (const auto [axis, extent] : llvm::enumerate(shape))
      if (!llvm::is_contained(axes, static_cast<int64_t>(axis)))
        kept.push_back(extent);
    check(singleOp("summa.reduce_p", data(F32, shape), "axis " + listText(axes),
                   filled(F32, kept, 0), dynamic));
  }
  Tensor offsets(ArrayRef<int64_t> lengths) { return offsetsOf(I64, lengths); }

  Random random{1};
  Runner interpreter{reference()};
};

TEST_P(Gpu, RowsTakeTeamsFromAThreadToABlockAndSplit) {
  for (const int64_t width :
       {0, 1, 4, 15, 16, 33, 64, 130, 256, 1024, 1028, 2052, 8196, 70'001})
    for (const int64_t rows : {int64_t{1}, 40'000 / (width + 100) + 2})
      checkSum({rows, width}, {1}, true);
}

TEST_P(Gpu, ColumnsTakeEveryShapeOfTeamAndSplit) {
  for (const int64_t width : {1, 3, 8, 36, 64, 67})
    for (const int64_t rows : {0, 16, 17, 100, 600, 150'000 / int(width)})
      checkSum({rows < 1000 ? 3 : 1, rows, width}, {1}, true);
}

TEST_P(Gpu, SeparatedAxesSplitAcrossTheirRows) {
  for (const Shape &shape : {Shape{700, 3, 52}, Shape{900, 2, 49}})
    for (const bool dynamic : {false, true})
      checkSum(shape, {0, 2}, dynamic);
}

/// Segments that start and end before, at and after a multiple of the chunk.
std::vector<int64_t> lengthsAroundAChunk(int64_t shortOnes) {
  std::vector<int64_t> lengths = {0,   256, 257, 0, 255, 1,   511,
                                  513, 0,   0,   3, 768, 4100};
  for (const int64_t index : llvm::seq(shortOnes))
    lengths.push_back(index % 4);
  lengths.insert(lengths.end(), {300, 0});
  return lengths;
}

TEST_P(Gpu, LongSegmentsGoToWindows) {
  for (const std::string kind : {"SUM", "MAX"}) {
    for (const int64_t shortOnes : {0, 200, 3000}) {
      for (const int64_t width : {1, 11, 40}) {
        const Tensor starts = offsets(lengthsAroundAChunk(shortOnes));
        const int64_t segments = starts.elementCount() - 1;
        const Tensor input = data(F32, {starts.getInt(segments), width});
        // One long segment has nothing that beats the identity of a max.
        if (kind == "MAX")
          fill(input, starts.getInt(11) * width, 768 * width, -kInf);
        Tensors results = {filled(F32, {segments, width}, 0)};
        if (kind == "MAX")
          results.push_back(filled(I64, {segments, width}, 0));
        check(singleOp("summa.sequence_pool " + kind, {input, starts}, "",
                       results, true));
      }
    }
  }
}

TEST_P(Gpu, GradientsOfLongSegmentsGoToWindows) {
  for (const int64_t width : {3, 16}) {
    const Tensor starts = offsets(lengthsAroundAChunk(200));
    const int64_t segments = starts.elementCount() - 1;
    const Tensor input = filled(F32, {starts.getInt(segments), width}, 0);
    check(singleOp("summa.sequence_pool_grad SUM",
                   {input, starts, data(F32, {segments, width})}, "", input,
                   true));
  }
}

/// The back end refuses a kernel that spills.
TEST_P(Gpu, PoolsOfOddWidthsHaveTheRegistersForTheirLastVector) {
  for (const auto &[length, width] : {std::pair(27, 7), {1500, 11}, {1500, 75}})
    check(singleOp("summa.sequence_pool SUM",
                   {data(F32, {int64_t{3} * length, width}),
                    offsets({length, length, length})},
                   "", filled(F32, {3, width}, 0), /*dynamic=*/false));
}

TEST_P(Gpu, PoolsWithWorkAtEachRowHaveTheRegistersForIt) {
  for (const int64_t width : {11, 16}) {
    Builder builder;
    const Value rows =
        builder.argument(data(F32, {9, width}), Extents{{9, true}, {width}});
    const Value ids = builder.argument(list(I64, {8, 0, 3}), true);
    const auto pool = [&](const Value &input, int64_t count) {
      return builder.op(
          "summa.sequence_pool SUM",
          {input, builder.argument(offsets({1, count - 1}), true)}, "",
          withRows(input.shape, {2, true}));
    };
    const Value divisors =
        builder.argument(filled(F32, {9, width}, 2), rows.shape);
    check(builder.finish(
        {pool(builder.op("summa.lookup", {rows, ids}, "",
                         withRows(rows.shape, {3, true})),
              3),
         pool(builder.elementwise("arith.divf", {rows, divisors}, F32), 9)}));
  }
}

TEST_P(Gpu, TheFirstOfManyFailuresIsReported) {
  constexpr int64_t kFirst = 2500;
  const Tensor ids = generate(I64, {9000}, [](int64_t index) {
    return index < kFirst ? 0 : 1'000'000 - index;
  });
  expectFailure(singleOp("summa.lookup", {data(F32, {5, 4}), ids}, "",
                         filled(F32, {9000, 4}, 0), true),
                std::to_string(1'000'000 - kFirst));
}

TEST_P(Gpu, ATableTakesSeveralLaunches) {
  constexpr int64_t kSlots = 70;
  Builder builder;
  std::vector<Value> pooled;
  for (const int64_t slot : llvm::seq(kSlots)) {
    const int64_t rows = slot % 30 == 7 ? 3000 : slot;
    const Value input = builder.argument(data(F32, {rows, slot % 3 + 3}), true);
    const Value starts = builder.argument(
        offsets({1 % (rows + 1), rows - 1 % (rows + 1)}), true);
    pooled.push_back(builder.op("summa.sequence_pool SUM", {input, starts}, "",
                                withRows(input.shape, {2, true})));
  }
  Example example = builder.finish(pooled);
  check(example);
  for (const int64_t slot : {69, 40, 3}) {
    example.inputs[2 * slot + 1] =
        list(I64, {0, Number(1000 + slot), Number(slot)});
    expectFailure(example, "from " + std::to_string(1000 + slot));
  }
}

TEST_P(Gpu, ConstantsLieOnTheDevice) {
  Builder builder;
  std::vector<Value> sums;
  for (const int64_t slot : llvm::seq(6)) {
    const Value input = builder.argument(data(F32, {4}));
    const Value constant = {
        builder.line("arith.constant dense<[1.0, 2.0, 3.0, " +
                     std::to_string(slot) + ".0]> : tensor<4xf32>"),
        F32, input.shape};
    const Value product =
        builder.elementwise("arith.mulf", {input, constant}, F32);
    const Value rows = builder.op(
        "summa.lookup", {product, builder.argument(list(I32, {3, 0, 3}))}, "",
        Extents{{3}});
    sums.push_back(rows);
  }
  check(builder.finish(sums));
}

/// The mock must give a GPU's bits, since the bundle compares them.
TEST_P(Gpu, PolynomialsAreFused) {
  if (!llvm::sys::getHostCPUFeatures().lookup("fma"))
    GTEST_SKIP() << "this processor cannot fuse them for comparison";
  const Tensor input =
      generate(F32, {1000}, [](int64_t index) { return Number(index) / 77; });
  Builder builder;
  const Example example = builder.finish(
      {builder.elementwise("math.exp", {builder.argument(input)}, F32)});
  llvm::Expected<Tensors> fused =
      Runner({.name = "fused", .target = "cpu", .isa = "avx2"})
          .runOnce(example);
  ASSERT_TRUE(passes(fused.takeError()));
  expectBits(example, *fused);
}

std::vector<Backend> gpuBackends() {
  std::vector<Backend> backends = compiledBackends();
  std::erase_if(backends, [](const Backend &backend) {
    return backend.target != "cuda";
  });
  return backends;
}

INSTANTIATE_TEST_SUITE_P(, Gpu, testing::ValuesIn(gpuBackends()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
