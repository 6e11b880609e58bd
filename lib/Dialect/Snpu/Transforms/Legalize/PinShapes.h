//===- PinShapes.h - Making dynamic extents static --------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_PINSHAPES_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_PINSHAPES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace summa::snpu::legalize {

/// The `summa.name` of an argument, or else arg0, arg1 and so on.
std::string getArgumentName(mlir::func::FuncOp function, unsigned position);

/// Gives each argument that one of `shapes` names, as in "x=1x3x224x224", that
/// shape, in every function of `root`, and propagates it.
mlir::LogicalResult pinShapes(mlir::Operation *root,
                              llvm::ArrayRef<std::string> shapes);

/// Makes static every extent that follows from static ones, through summa and
/// snpu alike, up to the function's results. Reports extents that disagree.
mlir::LogicalResult propagateShapes(mlir::func::FuncOp function);

/// Erases the ops that have no effect and whose results are unused.
void eraseDeadOps(mlir::func::FuncOp function);

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_PINSHAPES_H
