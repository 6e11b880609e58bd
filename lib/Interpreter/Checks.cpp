//===- Checks.cpp - Run-time checks that several ops share ----------------===//

#include "Interpreter/Checks.h"

#include "Support/Error.h"
#include "Support/Offsets.h"

#include "mlir/IR/BuiltinTypes.h"

#include <limits>

using namespace summa;

llvm::Error interpreter::checkShape(llvm::StringRef role, const Tensor &tensor,
                                    llvm::ArrayRef<int64_t> shape) {
  for (auto [dim, wanted, found] : llvm::enumerate(shape, tensor.shape()))
    if (mlir::ShapedType::isStatic(wanted) && wanted != found)
      return makeError("{0}: expected extent {1} in dimension {2}, found {3}",
                       role, wanted, dim, found);
  return llvm::Error::success();
}

llvm::Error interpreter::checkHasOffsets(const Tensor &offsets) {
  if (offsets.elementCount() > 0)
    return llvm::Error::success();
  return makeError("expected at least one offset, found none");
}

llvm::Error interpreter::checkOffsets(const Tensor &offsets, int64_t rows) {
  if (llvm::Error error = checkHasOffsets(offsets))
    return error;
  if (offsets.getInt(0) != 0)
    return makeError(kWrongFirstOffset, offsets.getInt(0));
  const int64_t last = offsets.elementCount() - 1;
  if (offsets.getInt(last) != rows)
    return makeError(kWrongLastOffset, rows, offsets.getInt(last));
  for (int64_t s = 0; s < last; ++s)
    if (offsets.getInt(s + 1) < offsets.getInt(s))
      return makeError(kDecreasingOffsets, s, offsets.getInt(s),
                       offsets.getInt(s + 1));
  return llvm::Error::success();
}

llvm::Error interpreter::checkRowPerSegment(const Tensor &tensor,
                                            const Tensor &offsets) {
  const int64_t segments = offsets.elementCount() - 1;
  if (tensor.shape().front() == segments)
    return llvm::Error::success();
  return makeError("expected one row for each of {0} segments, found {1}",
                   segments, tensor.shape().front());
}

llvm::Error interpreter::checkIndexHolds(ElementType type, int64_t rows) {
  if (type == ElementType::I64 || rows <= std::numeric_limits<int32_t>::max())
    return llvm::Error::success();
  return makeError(
      "expected at most 2147483647 rows for an index of type i32, found {0}",
      rows);
}

llvm::Expected<Shape>
interpreter::resolveShape(llvm::ArrayRef<int64_t> declared,
                          llvm::ArrayRef<Tensor> sizes) {
  Shape shape(declared);
  for (int64_t &extent : shape) {
    if (mlir::ShapedType::isDynamic(extent))
      extent = sizes.consume_front().getInt(0);
    if (extent < 0)
      return makeError("expected an extent of 0 or more, found {0}", extent);
  }
  return shape;
}
