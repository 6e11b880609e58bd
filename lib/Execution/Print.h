//===- Print.h - Tensors as text --------------------------------*- C++ -*-===//

#ifndef SUMMA_EXECUTION_PRINT_H
#define SUMMA_EXECUTION_PRINT_H

#include "Execution/Tensor.h"

#include "llvm/Support/raw_ostream.h"

namespace summa {

/// The fewest digits that read back as the same element.
std::string formatElement(const Tensor &tensor, int64_t index);

/// Prints the elements as nested lists. Of a tensor of more than 1,000 it
/// prints the ends of each dimension, with "..." between.
void printElements(llvm::raw_ostream &stream, const Tensor &tensor);

} // namespace summa

#endif // SUMMA_EXECUTION_PRINT_H
