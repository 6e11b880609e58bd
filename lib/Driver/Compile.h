//===- Compile.h - What summa-compile does ----------------------*- C++ -*-===//

#ifndef SUMMA_DRIVER_COMPILE_H
#define SUMMA_DRIVER_COMPILE_H

#include "Driver/FitToNpu.h"

namespace summa {

/// The flags of summa-compile, which docs/tools.md describes.
struct CompileOptions {
  std::string program, entry, target, output;
  NpuOptions npu;
};

/// Replaces the output file only once the whole of it is ready.
llvm::Error compileProgram(const CompileOptions &options);

} // namespace summa

#endif // SUMMA_DRIVER_COMPILE_H
