//===- NpyHeader.h - The dictionary that opens a .npy file ------*- C++ -*-===//

#ifndef SUMMA_TENSORIO_NPYHEADER_H
#define SUMMA_TENSORIO_NPYHEADER_H

#include "Execution/Tensor.h"

namespace summa {

struct NpyHeader {
  ElementType type = ElementType::F32;
  Shape shape;
  bool fortranOrder = false;
  /// Whether the byte order is the opposite of this machine's.
  bool swapped = false;

  /// Reads the Python literal that follows the magic, version and length.
  static llvm::Expected<NpyHeader> parse(llvm::StringRef text);
};

/// The Python literal that describes `tensor` as it lies in memory.
std::string printNpyHeader(const Tensor &tensor);

} // namespace summa

#endif // SUMMA_TENSORIO_NPYHEADER_H
