//===- MachineCode.h - From vector code to an object file -------*- C++ -*-===//

#ifndef SUMMA_TARGET_CPU_MACHINECODE_H
#define SUMMA_TARGET_CPU_MACHINECODE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

namespace summa::cpu {

/// Compiles what `codegen::emitProgram` made, which it consumes. Also writes
/// the code as text to `assembly`, if that is given.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileToObject(mlir::ModuleOp module, llvm::TargetMachine &compiler,
                llvm::raw_ostream *assembly);

} // namespace summa::cpu

#endif // SUMMA_TARGET_CPU_MACHINECODE_H
