//===- RandomGraphs.h - Random programs that invite fusion ------*- C++ -*-===//

#ifndef SUMMA_TEST_EXECUTION_RANDOMGRAPHS_H
#define SUMMA_TEST_EXECUTION_RANDOMGRAPHS_H

#include "Harness.h"
#include "RandomOps.h"

namespace summa::test {

struct RandomGraph {
  Example example;
  /// For each result, how far it may lie from the interpreter's, relative to
  /// its size. No float is negative, so nothing cancels and the ops' own bounds
  /// add up.
  std::vector<Number> relativeErrors;
};

RandomGraph randomGraph(uint64_t seed, Scale scale, const Backend &backend);

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_RANDOMGRAPHS_H
