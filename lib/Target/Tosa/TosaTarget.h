//===- TosaTarget.h - TOSA files, and running them --------------*- C++ -*-===//

#ifndef SUMMA_TARGET_TOSA_TOSATARGET_H
#define SUMMA_TARGET_TOSA_TOSATARGET_H

#include "Execution/Executable.h"
#include "Execution/Signature.h"

namespace summa {

/// The TOSA 1.0 flatbuffer for a function that is legalized for a chip without
/// segments, and which it leaves unchanged. Fails after reporting a diagnostic.
/// `trace` receives the graph as MLIR.
mlir::FailureOr<std::string> compileToTosa(mlir::func::FuncOp function,
                                           llvm::raw_ostream *trace = nullptr);

struct LoadedTosa {
  /// That of the function that was compiled.
  Signature signature;
  /// Starts Arm's reference model for each call.
  std::unique_ptr<Executable> executable;
};

/// Takes what compileToTosa made. Fails if the model is not installed.
llvm::Expected<LoadedTosa> loadTosa(llvm::StringRef bytes);

} // namespace summa

#endif // SUMMA_TARGET_TOSA_TOSATARGET_H
