//===- TosaFile.h - A TOSA file that Summa wrote ----------------*- C++ -*-===//

#ifndef SUMMA_TARGET_TOSA_TOSAFILE_H
#define SUMMA_TARGET_TOSA_TOSAFILE_H

#include "Target/Tosa/Manifest.h"

namespace summa {

struct TosaFile {
  /// Checks the parts that Summa reads; the ops are left to whatever runs them.
  static llvm::Expected<TosaFile> parse(llvm::StringRef bytes);
  /// Whether `bytes` begin as a TOSA flatbuffer does.
  static bool isTosa(llvm::StringRef bytes);

  std::string bytes;
  Manifest manifest;
  /// The graph's own inputs and outputs, under the names of its tensors.
  Signature graph;
  /// The ops that are not constants or reshapes.
  int64_t computeOps = 0;
};

} // namespace summa

#endif // SUMMA_TARGET_TOSA_TOSAFILE_H
