//===- OutputFiles.h - Replacing several files or none ----------*- C++ -*-===//

#ifndef SUMMA_TENSORIO_OUTPUTFILES_H
#define SUMMA_TENSORIO_OUTPUTFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>
#include <string>

namespace summa {

struct OutputFile {
  std::string path;
  std::function<llvm::Error(llvm::raw_ostream &)> write;
};

/// Writes each file beside its destination, and renames them only when all are
/// whole. A symbolic link is followed and an existing file's permissions are
/// kept. A device or a pipe is written in place, before any renaming. An
/// interrupt that comes during the renaming waits for its end.
llvm::Error replaceFiles(llvm::ArrayRef<OutputFile> files);

} // namespace summa

#endif // SUMMA_TENSORIO_OUTPUTFILES_H
