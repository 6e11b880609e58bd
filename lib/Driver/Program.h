//===- Program.h - A function loaded from a file ----------------*- C++ -*-===//

#ifndef SUMMA_DRIVER_PROGRAM_H
#define SUMMA_DRIVER_PROGRAM_H

#include "Execution/Signature.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace summa {

/// "-" is standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSource(llvm::StringRef path);

/// A verified entry function with its calls inlined, and the context that it
/// lives in. What is compiled from it must not outlive it.
class Program {
public:
  /// Reads MLIR text or bytecode; "-" is standard input. An empty `entry`
  /// means the only public function. Messages that point into the source, now
  /// or when it is compiled, go to `diagnostics`.
  static llvm::Expected<std::unique_ptr<Program>>
  load(llvm::StringRef path, llvm::StringRef entry,
       llvm::raw_ostream &diagnostics);
  static llvm::Expected<std::unique_ptr<Program>>
  parse(std::unique_ptr<llvm::MemoryBuffer> source, llvm::StringRef entry,
        llvm::raw_ostream &diagnostics);

  mlir::func::FuncOp function() const { return entryFunction; }
  const Signature &signature() const { return entrySignature; }
  /// To be called once the function's types have changed.
  llvm::Error updateSignature();

private:
  explicit Program(llvm::raw_ostream &diagnostics);
  llvm::Error initialize(llvm::StringRef entry);

  llvm::SourceMgr sources;
  mlir::MLIRContext context;
  mlir::SourceMgrDiagnosticHandler handler;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp entryFunction;
  Signature entrySignature;
};

} // namespace summa

#endif // SUMMA_DRIVER_PROGRAM_H
