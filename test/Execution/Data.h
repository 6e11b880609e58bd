//===- Data.h - Tensors and random choices for tests ------------*- C++ -*-===//

#ifndef SUMMA_TEST_EXECUTION_DATA_H
#define SUMMA_TEST_EXECUTION_DATA_H

#include "Execution/Tensor.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cmath>
#include <random>
#include <vector>

namespace summa::test {

using enum ElementType;
using llvm::ArrayRef;
using llvm::StringRef;
/// Holds every element of every type exactly.
using Number = long double;
using Tensors = std::vector<Tensor>;

inline constexpr Number kNaN = NAN;
inline constexpr Number kInf = INFINITY;

Tensor generate(ElementType type, ArrayRef<int64_t> shape,
                llvm::function_ref<Number(int64_t)> valueAt);
Tensor tensor(ElementType type, ArrayRef<int64_t> shape,
              ArrayRef<Number> values);
/// A tensor of rank 1.
Tensor list(ElementType type, ArrayRef<Number> values);
/// 0, 1, 2 and so on, from `first`.
Tensor counting(ElementType type, ArrayRef<int64_t> shape, Number first = 0);
Tensor filled(ElementType type, ArrayRef<int64_t> shape, Number value);
/// Sets `count` elements from `first` on.
void fill(const Tensor &tensor, int64_t first, int64_t count, Number value);
Tensor offsetsOf(ElementType type, ArrayRef<int64_t> lengths);

/// Half the distance from 1 to the next value of a float type.
Number unitRoundoff(ElementType type);
/// The distance from `value` to the next one further from zero.
Number ulp(ElementType type, Number value);
ElementType accumulatorOf(ElementType type);

/// Makes the same choices on every platform, which <random>'s distributions
/// do not.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint64_t bits() { return engine(); }
  /// Both ends included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(bits() % (high - low + 1));
  }
  double real(double low, double high) {
    return low + ((high - low) * static_cast<double>(bits() >> 11) * 0x1p-53);
  }
  bool oneIn(int64_t count) { return between(1, count) == 1; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }
  template <typename Container>
  auto pickFrom(const Container &choices) {
    return choices[bits() % choices.size()];
  }

  /// Lengths that add up to `rows`: even, uneven, mostly empty or skewed.
  /// There must be a sequence if there is a row.
  std::vector<int64_t> lengths(int64_t sequences, int64_t rows);

private:
  std::mt19937_64 engine;
};

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_DATA_H
