//===- Subprocess.h - Running another program to its end --------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_SUBPROCESS_H
#define SUMMA_SUPPORT_SUBPROCESS_H

#include "Support/DeferredSignals.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace summa {

/// Runs `program` with no input, and with its output in the file `log`. The
/// first argument is its name. A signal that `deferred` holds back kills it and
/// all that it has started. The error says only how it ended.
llvm::Error runSubprocess(const std::string &program,
                          llvm::ArrayRef<std::string> arguments,
                          const std::string &log,
                          const DeferredSignals &deferred);

} // namespace summa

#endif // SUMMA_SUPPORT_SUBPROCESS_H
