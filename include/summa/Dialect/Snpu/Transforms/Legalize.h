//===- Legalize.h - Fitting snpu to a chip ----------------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_H

#include "summa/Npu/Description.h"

#include "mlir/Pass/Pass.h"

#include <vector>

namespace summa::snpu {

struct LegalizeOptions {
  npu::Description npu;
  /// Each pins an argument, as in "x=1x3x224x224".
  std::vector<std::string> shapes;
  /// The most rows in one sequence.
  std::optional<int64_t> maxLength;
  /// Whether a remark reports each rewrite.
  bool remarks = true;
};

/// Rewrites the functions of a module to fit `options.npu`, or reports the
/// limit that prevents it. docs/legalization.md lists both.
std::unique_ptr<mlir::Pass> createLegalizePass(LegalizeOptions options);

/// The same, for a pipeline that gives the options as text.
std::unique_ptr<mlir::Pass> createLegalizePass();

} // namespace summa::snpu

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_H
