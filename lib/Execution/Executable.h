//===- Executable.h - A program that is ready to run ------------*- C++ -*-===//

#ifndef SUMMA_EXECUTION_EXECUTABLE_H
#define SUMMA_EXECUTION_EXECUTABLE_H

#include "Execution/Tensor.h"
#include "summa/Runtime/Runtime.h"

#include <memory>

namespace summa {

using ThreadPool =
    std::unique_ptr<SummaThreadPool, decltype(&summaThreadPoolDestroy)>;

/// An owner for what summaThreadPoolCreate returns.
inline ThreadPool createThreadPool(size_t threads) {
  return {summaThreadPoolCreate(threads), summaThreadPoolDestroy};
}

/// One call with its inputs bound. It must not outlive its executable.
class Call {
public:
  virtual ~Call() = default;
  /// May be repeated. On a compiled target it allocates nothing.
  virtual llvm::Error run() = 0;
  /// Valid after a successful `run`.
  virtual llvm::ArrayRef<Tensor> outputs() const = 0;
  virtual int64_t workspaceBytes() const = 0;
};

/// What a target makes of one function. It holds no state between calls.
class Executable {
public:
  virtual ~Executable() = default;
  /// Binds inputs and makes room for the outputs. A null pool means the calling
  /// thread alone.
  virtual llvm::Expected<std::unique_ptr<Call>>
  prepare(llvm::ArrayRef<Tensor> inputs, SummaThreadPool *pool) const = 0;
  /// Passes over tensor data per call.
  virtual int64_t kernelCount() const = 0;
};

} // namespace summa

#endif // SUMMA_EXECUTION_EXECUTABLE_H
