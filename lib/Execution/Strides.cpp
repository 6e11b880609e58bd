//===- Strides.cpp - Walking a tensor along given strides -----------------===//

#include "Execution/Strides.h"

#include <cstring>

using namespace summa;

Shape summa::rowMajorStrides(llvm::ArrayRef<int64_t> shape) {
  Shape strides(shape.size());
  int64_t stride = llvm::is_contained(shape, 0) ? 0 : 1;
  for (size_t dim = shape.size(); dim-- > 0;) {
    strides[dim] = stride;
    stride *= shape[dim];
  }
  return strides;
}

template <int64_t Width>
static void copyElements(const Tensor &source, const Tensor &result,
                         llvm::ArrayRef<int64_t> strides, int64_t start) {
  std::byte *next = result.data();
  forEachOffset(result.shape(), strides, [&](int64_t offset) {
    std::memcpy(next, source.data() + ((start + offset) * Width), Width);
    next += Width;
  });
}

llvm::Expected<Tensor> summa::copyStrided(const Tensor &source,
                                          llvm::ArrayRef<int64_t> shape,
                                          llvm::ArrayRef<int64_t> strides,
                                          int64_t start) {
  llvm::Expected<Tensor> result = Tensor::allocate(source.type(), shape);
  if (!result)
    return result;
  switch (byteWidth(source.type())) {
  case 1:
    copyElements<1>(source, *result, strides, start);
    break;
  case 2:
    copyElements<2>(source, *result, strides, start);
    break;
  case 4:
    copyElements<4>(source, *result, strides, start);
    break;
  default:
    copyElements<8>(source, *result, strides, start);
  }
  return result;
}
