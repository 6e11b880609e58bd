//===- Reduction.cpp - What a dense op reduces ----------------------------===//

#include "Dialect/Summa/IR/Reduction.h"

using namespace mlir;
using namespace summa;

Reduction Reduction::overAll(Value x, bool keepDims) {
  return {llvm::to_vector(llvm::seq(getTensorType(x).getRank())), keepDims};
}

Reduction Reduction::over(Value x, ArrayRef<int64_t> axes, bool keepDims) {
  Reduction reduction{{}, keepDims};
  for (int64_t axis : axes)
    reduction.axes.push_back(axis < 0 ? axis + getTensorType(x).getRank()
                                      : axis);
  llvm::sort(reduction.axes);
  return reduction;
}

StaticShape Reduction::getShape(Value x) const {
  return reduceExtents<int64_t>(getShapeOf(x), axes, keepDims, 1);
}

StaticShape Reduction::getShapeFor(Value x, Value reduced) const {
  StaticShape shape = getShape(x);
  if (shape.empty() && !getShapeOf(reduced).empty())
    shape.push_back(1);
  return shape;
}

int64_t Reduction::getCount(Value x) const {
  auto extents = llvm::map_to_vector(
      axes, [&](int64_t axis) { return getShapeOf(x)[axis]; });
  if (llvm::is_contained(extents, 0))
    return 0;
  return ShapedType::isDynamicShape(extents)
             ? ShapedType::kDynamic
             : ShapedType::getNumElements(extents);
}
