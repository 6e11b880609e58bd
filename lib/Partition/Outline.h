//===- Outline.h - A function made of some ops of a block -------*- C++ -*-===//

#ifndef SUMMA_PARTITION_OUTLINE_H
#define SUMMA_PARTITION_OUTLINE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace summa::partition {

/// Whether `op` is a constant or computes with extents. Such an op belongs to
/// no side: each side that needs it has a copy.
bool isCopied(mlir::Operation *op);

/// Some ops of one block, and what crosses the edge around them.
struct Piece {
  /// `ops` are in the block's order, and none of them is copied.
  explicit Piece(llvm::ArrayRef<mlir::Operation *> ops);

  /// The ops and the copied ops that they need, in the block's order.
  llvm::SmallVector<mlir::Operation *> body;
  /// The block's arguments come first, in their order.
  llvm::SmallVector<mlir::Value> inputs;
  /// What other ops use; failing that, the results of the last op.
  llvm::SmallVector<mlir::Value> outputs;

  /// A function with a copy of the body, in no module yet.
  mlir::func::FuncOp createFunction(llvm::StringRef name) const;
};

} // namespace summa::partition

#endif // SUMMA_PARTITION_OUTLINE_H
