//===- Check.h - Checking a program against a chip --------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_CHECK_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_CHECK_H

#include "summa/Npu/Description.h"

#include "mlir/Pass/Pass.h"

namespace summa::snpu {

/// `--snpu-check`: changes nothing, and reports an error for each op and each
/// limit of `chip` that it breaks. docs/npu.md defines the limits.
std::unique_ptr<mlir::Pass> createCheckPass(npu::Description chip);

/// The same, for the chip that the pass's option `npu` names.
std::unique_ptr<mlir::Pass> createCheckPass();

} // namespace summa::snpu

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_CHECK_H
