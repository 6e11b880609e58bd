//===- RandomOps.h - Random programs of one summa op ------------*- C++ -*-===//

#ifndef SUMMA_TEST_EXECUTION_RANDOMOPS_H
#define SUMMA_TEST_EXECUTION_RANDOMOPS_H

#include "Builder.h"

namespace summa::test {

struct RandomOp {
  Example example;
  /// The most elements that one result adds up, or nothing if it is exact.
  std::optional<int64_t> length;
};

enum class Scale {
  /// Extents around the widths of vectors and of unrolled loops.
  Small,
  /// Megabytes: enough for threads and splits.
  Large
};

/// `seed` chooses the program, and `round` its dynamic extents and its values.
RandomOp randomOp(uint64_t seed, uint64_t round, Scale scale);

/// The same op on the inputs' absolute values, in f64: the S of the bound.
Example magnitudesOf(const Example &example);

/// Some axes of a shape, and how an op spells them.
struct Axes {
  std::vector<int64_t> axes;
  bool keepDims;
  Extents result;
  /// The elements per result.
  int64_t count;

  /// Unsorted and partly negative. There is one at least, if the rank allows.
  static Axes choose(Random &random, const Extents &shape);
  static Axes of(const Extents &shape, std::vector<int64_t> axes,
                 bool keepDims);
  bool has(int64_t dim, int64_t rank) const {
    return llvm::is_contained(axes, dim) ||
           llvm::is_contained(axes, dim - rank);
  }
  std::string forReduceMean() const;
  std::string forReduceP() const;
};

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_RANDOMOPS_H
