//===- Interpreter.h - The reference interpreter ----------------*- C++ -*-===//

#ifndef SUMMA_INTERPRETER_INTERPRETER_H
#define SUMMA_INTERPRETER_INTERPRETER_H

#include "Execution/Executable.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace summa {

/// Runs a function of `summa` and `snpu` ops one op at a time, in plain loops
/// on the calling thread. The result keeps a copy of the function, so it must
/// not outlive the function's context. Returns null after reporting a
/// diagnostic.
std::unique_ptr<Executable> createInterpreter(mlir::func::FuncOp function);

} // namespace summa

#endif // SUMMA_INTERPRETER_INTERPRETER_H
