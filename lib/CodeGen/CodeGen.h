//===- CodeGen.h - From a kernel program to vector code ---------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_CODEGEN_H
#define SUMMA_CODEGEN_CODEGEN_H

#include "CodeGen/Machine.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace summa::codegen {

/// The names under which a module exports its SummaFunction and its
/// SummaShapeFunction. They are C identifiers.
struct EntryNames {
  llvm::StringRef run, shapes;
};

/// Emits `scf`, `arith`, `math`, `vector` and `llvm` ops that run `program`
/// under the calling convention of Abi.h.
mlir::OwningOpRef<mlir::ModuleOp> emitProgram(mlir::func::FuncOp program,
                                              const Machine &machine,
                                              const EntryNames &names);

/// Writes the schedule of each launch, as comments.
void printSchedules(mlir::func::FuncOp program, const Machine &machine,
                    llvm::raw_ostream &os);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_CODEGEN_H
