//===- Compare.h - Comparing a result with the expected one -----*- C++ -*-===//

#ifndef SUMMA_EXECUTION_COMPARE_H
#define SUMMA_EXECUTION_COMPARE_H

#include "Execution/Tensor.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace summa {

/// Allows an error of absolute + relative * |expected|.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  /// What `summa-run --expect` allows by default; nothing, for integers.
  static Tolerance of(ElementType type);
};

struct Comparison {
  /// How many elements are further off than allowed.
  int64_t mismatches = 0;
  /// The position and values of the element whose error is the largest share
  /// of what it is allowed. Empty if all are equal.
  std::string worst;
};

/// The tensors have one type and shape. A NaN matches any NaN and an infinity
/// matches itself, whatever is allowed.
Comparison compare(const Tensor &actual, const Tensor &expected,
                   llvm::function_ref<long double(int64_t)> allowedAt);
Comparison compare(const Tensor &actual, const Tensor &expected,
                   Tolerance tolerance);

} // namespace summa

#endif // SUMMA_EXECUTION_COMPARE_H
