//===- Manifest.h - What a TOSA graph cannot say of itself ------*- C++ -*-===//
//
// The format has no place for a producer's data but the location of an op, so
// the manifest is the location of the first, in the form that MLIR reads.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_TARGET_TOSA_MANIFEST_H
#define SUMMA_TARGET_TOSA_MANIFEST_H

#include "Execution/Signature.h"

namespace summa {

struct Manifest {
  /// That of the function before the export.
  Signature signature;
  /// The messages of the checks, if the last output is their outcome.
  std::optional<std::vector<std::string>> checks;
};

std::string printManifest(const Manifest &manifest);
llvm::Expected<Manifest> parseManifest(llvm::StringRef location);

/// A TOSA tensor has at least one element.
inline bool isInGraph(const Port &port) {
  return !llvm::is_contained(port.shape, 0);
}

} // namespace summa

#endif // SUMMA_TARGET_TOSA_MANIFEST_H
