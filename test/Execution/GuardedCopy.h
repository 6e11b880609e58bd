//===- GuardedCopy.h - An input between inaccessible pages ------*- C++ -*-===//

#ifndef SUMMA_TEST_EXECUTION_GUARDEDCOPY_H
#define SUMMA_TEST_EXECUTION_GUARDEDCOPY_H

#include "Execution/Tensor.h"

#include "llvm/Support/Memory.h"

namespace summa::test {

enum class Placement {
  /// Reading past the end crashes.
  BeforeGuard,
  /// Reading before the start crashes.
  AfterGuard,
  /// One element into a page.
  Misaligned
};

/// A read-only copy of a tensor. Sanitizers cannot see into generated code, so
/// these pages are what catches a kernel that strays.
class GuardedCopy {
public:
  GuardedCopy(const Tensor &original, Placement placement);

  /// Valid for as long as this object, wherever that moves.
  const Tensor &tensor() const { return copy; }

private:
  llvm::sys::OwningMemoryBlock pages;
  Tensor copy;
};

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_GUARDEDCOPY_H
