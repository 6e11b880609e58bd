//===- LoadedCode.h - Machine code in this process --------------*- C++ -*-===//

#ifndef SUMMA_TARGET_CPU_LOADEDCODE_H
#define SUMMA_TARGET_CPU_LOADEDCODE_H

#include "CodeGen/CodeGen.h"
#include "Execution/Executable.h"
#include "Execution/Signature.h"

#include "llvm/Support/MemoryBuffer.h"

namespace summa::cpu {

/// A function that follows the calling convention of Abi.h.
class LoadedCode : public Executable {
public:
  SummaFunction function = nullptr;
  SummaShapeFunction shapeFunction = nullptr;
};

/// Links an object file into this process. It must refer to no other code.
llvm::Expected<std::unique_ptr<LoadedCode>>
loadObject(std::unique_ptr<llvm::MemoryBuffer> object,
           const codegen::EntryNames &names, Signature signature,
           int64_t kernelCount);

} // namespace summa::cpu

#endif // SUMMA_TARGET_CPU_LOADEDCODE_H
