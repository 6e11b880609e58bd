//===- StagedSums.h - Sums that a narrow float type survives ----*- C++ -*-===//

// docs/legalization.md proves the error bound that these keep.

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_STAGEDSUMS_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_STAGEDSUMS_H

#include "Dialect/Snpu/Transforms/Legalize/Rewrites.h"

namespace summa::snpu::legalize {

/// `tensor` times 2^`exponent`, in steps whose factors are normal numbers.
mlir::Value scaleByPowerOfTwo(TensorBuilder &b, mlir::Value tensor,
                              int64_t exponent);

struct StagedSum {
  /// The sum, divided by 2^`halvings`. Its shape is left open.
  mlir::Value value;
  int64_t halvings;
};

/// Sums `axes` of `tensor` in short chunks, level by level. Each level first
/// halves its input until no partial sum can exceed the largest element, but
/// `mostHalvings` times at most in all.
StagedSum sumInStages(TensorBuilder &b, mlir::Value tensor,
                      llvm::ArrayRef<int64_t> axes, int64_t mostHalvings);

/// Run-time lengths, which a narrow float type may neither hold nor reach.
class Lengths {
public:
  /// `lengths` is a vector of i32, with none above `longest`. With `isRoot`,
  /// the divisions are by their square roots.
  Lengths(TensorBuilder &b, mlir::Value lengths, int64_t longest,
          mlir::Type element, bool isRoot);

  /// The sum of each sequence of `rows` over its length, as sequences x
  /// columns. Each is halved as often as its own length calls for.
  mlir::Value sumAndDivide(mlir::Value rows);
  /// Each row of `rows` over its sequence's length.
  mlir::Value divide(mlir::Value rows);

private:
  /// base^n, where n counts the powers of two from 2^`first` on, before
  /// 2^`end`, that a length exceeds.
  mlir::Value raise(mlir::Type type, double base, int64_t first, int64_t end);
  /// A length is about mantissa / shrink, where the first is exact in the float
  /// type, and the second a power of two. Both are roots under `isRoot`.
  mlir::Value getMantissa();
  mlir::Value getShrink();
  mlir::Value takeRoot(mlir::Value value);

  TensorBuilder &b;
  mlir::Value lengths;
  mlir::Type element;
  int64_t bits, precision;
  bool isRoot;
};

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_STAGEDSUMS_H
