//===- Tool.h - Failures that every tool turns into status 1 ----*- C++ -*-===//

#ifndef SUMMA_SUPPORT_TOOL_H
#define SUMMA_SUPPORT_TOOL_H

#include "llvm/Support/Error.h"

namespace summa {

/// LLVM would abort, and a damaged count in bytecode is enough to get there.
/// `toolName` must last as long as the process.
void exitWhenOutOfMemory(const char *toolName);

/// Fails if any write to llvm::outs() has failed since the last call.
llvm::Error flushStandardOutput();

} // namespace summa

#endif // SUMMA_SUPPORT_TOOL_H
