//===- Kit.h - Writing a conformance kit ------------------------*- C++ -*-===//

#ifndef SUMMA_CONFORMANCE_KIT_H
#define SUMMA_CONFORMANCE_KIT_H

#include "summa/Npu/Description.h"

namespace summa::conformance {

struct KitSize {
  size_t cases, omitted;
};

/// Writes the files that docs/npu.md describes, making `folder` if need be. It
/// replaces all of them or none, and removes nothing.
llvm::Expected<KitSize> writeKit(const npu::Description &chip,
                                 llvm::StringRef folder);

} // namespace summa::conformance

#endif // SUMMA_CONFORMANCE_KIT_H
