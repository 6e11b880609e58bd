//===- Levels.h - Which ops share a subgraph --------------------*- C++ -*-===//
//
// A block runs as: the left ops of level 0, the subgraph of level 0, the left
// ops of level 1, and so on. No op reads a later step, so there is no cycle.
// There are as few levels as the longest path allows.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_PARTITION_LEVELS_H
#define SUMMA_PARTITION_LEVELS_H

#include "Partition/Admission.h"

namespace summa::partition {

struct Level {
  /// Each in the block's order. Copied ops count as left.
  llvm::SmallVector<mlir::Operation *> left, taken;
};

struct Plan {
  std::vector<Level> levels;
  /// For each op that is left and not copied.
  llvm::DenseMap<mlir::Operation *, std::string> reasons;
};

/// Places every op of `block` but its terminator.
Plan planLevels(mlir::Block &block, Admission &admission);

} // namespace summa::partition

#endif // SUMMA_PARTITION_LEVELS_H
