//===- MemoryLimit.h - How much memory a process may fill -------*- C++ -*-===//

#ifndef SUMMA_EXECUTION_MEMORYLIMIT_H
#define SUMMA_EXECUTION_MEMORYLIMIT_H

#include "llvm/ADT/StringRef.h"

namespace summa {

struct MemorySizes {
  uint64_t physical, swap;
};

struct MemoryLimit {
  /// Physical memory plus swap.
  uint64_t bytes;
  /// "machine" or "container".
  llvm::StringRef owner;
};

MemoryLimit findMemoryLimit();

/// What this process's control groups, of either version, leave of a machine's
/// memory. `root` is the folder that holds `proc` and `sys`.
MemoryLimit findMemoryLimit(MemorySizes machine, llvm::StringRef root);

} // namespace summa

#endif // SUMMA_EXECUTION_MEMORYLIMIT_H
