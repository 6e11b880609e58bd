//===- Limits.h - The limits that an op breaks ------------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_CHECK_LIMITS_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_CHECK_LIMITS_H

#include "summa/Npu/Description.h"

#include "mlir/IR/Operation.h"

namespace summa::snpu::check {

struct Violation {
  /// The key of the description, or "op set".
  llvm::StringRef key;
  std::string expected, found;
};

/// At most one for each key. The ops inside `op` are not looked at.
llvm::SmallVector<Violation> findViolations(mlir::Operation *op,
                                            const npu::Description &chip);

} // namespace summa::snpu::check

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_CHECK_LIMITS_H
