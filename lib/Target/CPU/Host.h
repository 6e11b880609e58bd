//===- Host.h - The processor that this process runs on ---------*- C++ -*-===//

#ifndef SUMMA_TARGET_CPU_HOST_H
#define SUMMA_TARGET_CPU_HOST_H

#include "CodeGen/Machine.h"

#include "llvm/Target/TargetMachine.h"

namespace summa::cpu {

struct Processor {
  /// What schedules and code generation may count on.
  codegen::Machine machine;
  /// Makes position-independent code that runs on this host.
  std::unique_ptr<llvm::TargetMachine> compiler;
};

/// `isa` is that of CpuOptions.
llvm::Expected<Processor> describeHost(llvm::StringRef isa);

} // namespace summa::cpu

#endif // SUMMA_TARGET_CPU_HOST_H
