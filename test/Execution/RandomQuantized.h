//===- RandomQuantized.h - Random quantized programs ------------*- C++ -*-===//

#ifndef SUMMA_TEST_EXECUTION_RANDOMQUANTIZED_H
#define SUMMA_TEST_EXECUTION_RANDOMQUANTIZED_H

#include "Builder.h"

namespace summa::test {

struct QuantizedType {
  ElementType storage;
  double scale;
  int64_t zeroPoint, least, greatest;

  static QuantizedType choose(Random &random, double scale);
  std::string tensorOf(const Extents &shape) const;
};

/// One op on quantized types, and the same on the real values in f64.
struct Twins {
  Example quantized, real;
  QuantizedType result;
};

Twins randomTwins(uint64_t seed);

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_RANDOMQUANTIZED_H
