//===- LargePoolsTest.cpp - Pools whose sequences are read side by side ---===//
//
// Only an input of 64 MB is read so, and random programs are far smaller.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

namespace summa::test {
namespace {

class LargePools : public BackendTest {
protected:
  static int64_t rowsOf(ElementType type, int64_t width) {
    return GetParam().affordable((65 << 20) / byteWidth(type), 200) / width;
  }

  /// Empty ones, some that end around a run of additions, and a few that span
  /// several tasks.
  static std::vector<int64_t> lengthsFor(int64_t rows) {
    Random random(rows);
    std::vector<int64_t> lengths = {0};
    for (int64_t left = rows; left > 0; left -= lengths.back()) {
      const int64_t most = random.oneIn(300) ? rows / 20 : 70;
      lengths.push_back(
          std::min(random.oneIn(9) ? 0 : random.between(1, most), left));
    }
    lengths.insert(lengths.end(), 3, 0);
    return lengths;
  }

  /// Whole numbers, which add up exactly and tie often.
  static int64_t valueAt(int64_t index) { return (index * 7 % 1009 / 20) - 25; }

  void checkSums(ElementType type, int64_t width, bool dynamic) {
    const int64_t rows = rowsOf(type, width);
    const std::vector<int64_t> lengths = lengthsFor(rows);
    const Tensor offsets = offsetsOf(I32, lengths);
    const Tensor sums =
        generate(type, {std::ssize(lengths), width}, [&](int64_t index) {
          const int64_t first = offsets.getInt(index / width);
          int64_t sum = 0;
          for (int64_t row = 0; row < lengths[index / width]; ++row)
            sum += valueAt(((first + row) * width) + (index % width));
          return sum;
        });
    expectResults(singleOp("summa.sequence_pool SUM",
                           {generate(type, {rows, width}, valueAt), offsets},
                           "", sums, dynamic),
                  sums);
  }
};

TEST_P(LargePools, SumsOfAStaticWidth) { checkSums(F32, 75, false); }

TEST_P(LargePools, SumsOfADynamicWidth) { checkSums(F64, 127, true); }

TEST_P(LargePools, FirstOfEqualMaxima) {
  constexpr int64_t kWidth = 300;
  const int64_t rows = rowsOf(F32, kWidth);
  const std::vector<int64_t> lengths = lengthsFor(rows);
  const Tensor offsets = offsetsOf(I64, lengths);
  const Tensor x = generate(F32, {rows, kWidth}, valueAt);
  const Shape shape = {std::ssize(lengths), kWidth};
  const Tensor index = generate(I32, shape, [&](int64_t place) {
    const int64_t first = offsets.getInt(place / kWidth);
    const auto inRow = [&](int64_t row) {
      return valueAt((row * kWidth) + (place % kWidth));
    };
    int64_t best = -1;
    for (int64_t row = first; row < first + lengths[place / kWidth]; ++row)
      if (best < 0 || inRow(row) > inRow(best))
        best = row;
    return best;
  });
  const Tensor maxima = generate(F32, shape, [&](int64_t place) {
    const int64_t row = index.getInt(place);
    return row < 0 ? 0 : valueAt((row * kWidth) + (place % kWidth));
  });
  const Tensors results = {maxima, index};
  expectResults(singleOp("summa.sequence_pool MAX", {x, offsets}, "", results,
                         /*dynamic=*/true),
                results);
}

TEST_P(LargePools, TermsThatVanishBesideTheFirst) {
  constexpr int64_t kWidth = 40;
  constexpr int64_t kLength = 1000;
  constexpr Number kTiny = 0x1p-25L;
  const int64_t sequences = (rowsOf(F32, kWidth) / kLength) + 1;
  const Tensor x = filled(F32, {sequences * kLength, kWidth}, kTiny);
  for (int64_t sequence = 0; sequence < sequences; ++sequence)
    fill(x, sequence * kLength * kWidth, kWidth, 1);
  const Tensor offsets = offsetsOf(I64, std::vector(sequences, kLength));
  const Tensor sums =
      filled(F32, {sequences, kWidth}, 1 + ((kLength - 1) * kTiny));
  expectResults(
      singleOp("summa.sequence_pool SUM", {x, offsets}, "", sums, false), sums,
      [](size_t, int64_t) { return GetParam().relativeBound(F32, kLength); });
}

INSTANTIATE_TEST_SUITE_P(, LargePools, compiledAnd(),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
