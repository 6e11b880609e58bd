//===- Tasks.h - Handing work to the caller's threads -----------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_TASKS_H
#define SUMMA_CODEGEN_TASKS_H

#include "CodeGen/Frame.h"

namespace summa::codegen {

struct Closure {
  Value pointer;
  int64_t bytes;
};

/// Makes `task` read what it uses from outside out of its first argument, and
/// returns a closure on the stack that holds all of that.
Closure capture(Ir &ir, mlir::LLVM::LLVMFuncOp task);

/// Runs the body for each index below `count`: through the context's hook if
/// there is one and `isParallel` holds, else in a loop. The body goes into a
/// function of its own, and may use any scalar or pointer emitted so far.
void emitTasks(const Host &host, Int count, Bool isParallel,
               function_ref<void(Int)> body);

/// Runs the body once, in a function of its own, which LLVM optimises.
void emitOutlined(const Host &host, function_ref<void()> body);

/// Makes a task's stores past the cache visible to other threads.
void emitStoreFence(Ir &ir);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_TASKS_H
