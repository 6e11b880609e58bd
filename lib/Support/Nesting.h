//===- Nesting.h - The limit on nesting in MLIR text ------------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_NESTING_H
#define SUMMA_SUPPORT_NESTING_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace summa {

constexpr unsigned maxNesting = 256;

/// Fails, with "NAME:LINE:COLUMN: expected ...", if MLIR text nests more than
/// `maxNesting` levels deep. MLIR's parser and printer recurse once per level
/// with no limit of their own, so call this before parsing. Bytecode passes.
/// If there is a `splitMarker`, the pieces between markers are checked apart.
llvm::Error checkNesting(llvm::MemoryBufferRef source,
                         llvm::StringRef splitMarker = {});

} // namespace summa

#endif // SUMMA_SUPPORT_NESTING_H
