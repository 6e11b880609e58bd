//===- Machine.h - What code generation knows of a processor ----*- C++ -*-===//

#ifndef SUMMA_CODEGEN_MACHINE_H
#define SUMMA_CODEGEN_MACHINE_H

#include "llvm/ADT/StringRef.h"

namespace summa::codegen {

constexpr int64_t kCacheLine = 64;

struct Machine {
  int vectorBytes = 16;
  /// The narrowest element that masked loads and stores take; 0 for none.
  int maskedBytes = 0;
  /// It converts between f16 and f32 in hardware.
  bool convertsF16 = false;
  /// The intrinsic that orders non-temporal stores; empty if it has none.
  llvm::StringRef storeFence;

  /// It streams faster with prefetch instructions than on its own.
  bool wantsPrefetch = false;

  bool masks(int64_t elementBytes) const {
    return maskedBytes != 0 && elementBytes >= maskedBytes;
  }
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_MACHINE_H
