//===- Checks.h - Run-time checks that several ops share --------*- C++ -*-===//

#ifndef SUMMA_INTERPRETER_CHECKS_H
#define SUMMA_INTERPRETER_CHECKS_H

#include "Execution/Tensor.h"

namespace summa::interpreter {

/// `shape` has the tensor's rank, and a dynamic extent in it matches any.
/// `role` names the tensor.
llvm::Error checkShape(llvm::StringRef role, const Tensor &tensor,
                       llvm::ArrayRef<int64_t> shape);

/// That there is one offset at least, as there is even for no sequences.
llvm::Error checkHasOffsets(const Tensor &offsets);

/// That the offsets start at 0, never decrease and end at `rows`.
llvm::Error checkOffsets(const Tensor &offsets, int64_t rows);

/// That `tensor` has one row for each segment.
llvm::Error checkRowPerSegment(const Tensor &tensor, const Tensor &offsets);

/// That an index of `type` can hold the row count.
llvm::Error checkIndexHolds(ElementType type, int64_t rows);

/// `declared` with its dynamic extents replaced, in order, by the index
/// scalars in `sizes`, none of which may be negative.
llvm::Expected<Shape> resolveShape(llvm::ArrayRef<int64_t> declared,
                                   llvm::ArrayRef<Tensor> sizes);

} // namespace summa::interpreter

#endif // SUMMA_INTERPRETER_CHECKS_H
