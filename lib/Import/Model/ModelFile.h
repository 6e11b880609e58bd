//===- ModelFile.h - Telling MLIR, Paddle and ONNX apart --------*- C++ -*-===//

#ifndef SUMMA_IMPORT_MODEL_MODELFILE_H
#define SUMMA_IMPORT_MODEL_MODELFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace summa {

enum class ModelFormat { Mlir, Paddle, Onnx };

/// "MLIR", "Paddle" or "ONNX".
llvm::StringRef toString(ModelFormat format);

/// Reads a file, or "-" for standard input, or the one model in a folder. The
/// buffer's identifier is the file's path.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSource(llvm::StringRef path);

/// Refuses a graph of Paddle's or ONNX's that is too large to parse.
llvm::Error checkGraphSize(uint64_t bytes);

bool startsAsJsonObject(llvm::StringRef bytes);

/// Goes by the first bytes, then by the file's name. All else is MLIR.
ModelFormat recogniseFormat(llvm::MemoryBufferRef source);

/// The folder that holds what `readSource` read; "." for standard input.
std::string getFolder(llvm::MemoryBufferRef source);

/// The graph files of Paddle and ONNX that lie directly in `folder`, sorted.
llvm::Expected<std::vector<std::string>> findModels(llvm::StringRef folder);

/// The files directly in `folder`, sorted.
llvm::Expected<std::vector<std::string>> listFiles(llvm::StringRef folder);

} // namespace summa

#endif // SUMMA_IMPORT_MODEL_MODELFILE_H
