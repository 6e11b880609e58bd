//===- Strides.h - Walking a tensor along given strides ---------*- C++ -*-===//

#ifndef SUMMA_EXECUTION_STRIDES_H
#define SUMMA_EXECUTION_STRIDES_H

#include "Execution/Tensor.h"

namespace summa {

/// In elements. All are zero for an empty shape, whose own might overflow.
Shape rowMajorStrides(llvm::ArrayRef<int64_t> shape);

namespace detail {
template <typename Visit>
void walkOffsets(llvm::ArrayRef<int64_t> shape, const int64_t *strides,
                 int64_t offset, Visit &visit) {
  if (shape.size() == 1) {
    for (int64_t i = 0; i < shape[0]; ++i)
      visit(offset + (i * *strides));
    return;
  }
  for (int64_t i = 0; i < shape[0]; ++i)
    walkOffsets(shape.drop_front(), strides + 1, offset + (i * *strides),
                visit);
}
} // namespace detail

/// For each position in `shape`, in row-major order, calls `visit` with the
/// position's dot product with `strides`.
template <typename Visit>
void forEachOffset(llvm::ArrayRef<int64_t> shape,
                   llvm::ArrayRef<int64_t> strides, Visit visit) {
  if (shape.empty())
    visit(0);
  else if (!llvm::is_contained(shape, 0))
    detail::walkOffsets(shape, strides.data(), 0, visit);
}

/// A new tensor of `shape` that holds the elements of `source` found along
/// `strides` from element `start`. All of them must exist.
llvm::Expected<Tensor> copyStrided(const Tensor &source,
                                   llvm::ArrayRef<int64_t> shape,
                                   llvm::ArrayRef<int64_t> strides,
                                   int64_t start = 0);

} // namespace summa

#endif // SUMMA_EXECUTION_STRIDES_H
