//===- Misfit.h - Why an op does not fit a chip -----------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_MISFIT_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_MISFIT_H

#include "Dialect/Snpu/Transforms/Legalize/Chip.h"

namespace summa::snpu::legalize {

/// In the order in which they are looked for, and so repaired.
enum class Limit {
  KnownOps,
  Types,
  Rounding,
  Segments,
  Accumulator,
  StaticShapes,
  Shape,
  Reduction,
};

struct Misfit {
  Limit limit;
  /// The description's key and what breaks it.
  std::string reason;
};

/// The first limit of `chip` that `op` breaks.
std::optional<Misfit> findMisfit(mlir::Operation *op, const Chip &chip);

/// The tensors that `op` takes and gives.
llvm::SmallVector<mlir::RankedTensorType> getTensorTypes(mlir::Operation *op);

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_MISFIT_H
