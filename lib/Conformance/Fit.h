//===- Fit.h - Fitting and checking, with errors as text --------*- C++ -*-===//

#ifndef SUMMA_CONFORMANCE_FIT_H
#define SUMMA_CONFORMANCE_FIT_H

#include "summa/Dialect/Snpu/Transforms/Legalize.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace summa::conformance {

/// The messages of a pass's errors; none if it succeeded.
using Errors = std::vector<std::string>;

/// Lowers and legalizes the module of `function` in place.
Errors fit(mlir::func::FuncOp function, const snpu::LegalizeOptions &options);
Errors check(mlir::func::FuncOp function, const npu::Description &chip);

} // namespace summa::conformance

#endif // SUMMA_CONFORMANCE_FIT_H
