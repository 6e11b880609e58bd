//===- Npy.h - NumPy's file of one array ------------------------*- C++ -*-===//

#ifndef SUMMA_TENSORIO_NPY_H
#define SUMMA_TENSORIO_NPY_H

#include "Execution/Tensor.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace summa {

/// Reads format versions 1 to 3, in either byte order and in C or Fortran
/// order. An error begins with the path.
llvm::Expected<Tensor> readNpy(llvm::StringRef path);

/// Replaces the file atomically.
llvm::Error writeNpy(llvm::StringRef path, const Tensor &tensor);
void writeNpy(llvm::raw_ostream &stream, const Tensor &tensor);

/// Fills the front of a buffer and returns how much; 0 means the end.
using ReadSome =
    llvm::function_ref<llvm::Expected<size_t>(llvm::MutableArrayRef<char>)>;

/// Reads a whole .npy stream. Given its `size`, this refuses a header that
/// promises more before it allocates anything.
llvm::Expected<Tensor> decodeNpy(ReadSome read, std::optional<uint64_t> size);

/// Everything that precedes the tensor's own bytes in its file.
std::string encodeNpyPrefix(const Tensor &tensor);

} // namespace summa

#endif // SUMMA_TENSORIO_NPY_H
