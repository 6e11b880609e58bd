//===- Shapes.cpp - Shapes of reductions and segments ---------------------===//

#include "Support/Shapes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace summa {

StaticShape replaceRows(ArrayRef<int64_t> shape, int64_t rows) {
  StaticShape replaced(shape);
  replaced.front() = rows;
  return replaced;
}

int64_t getSegmentCount(Value offsets) {
  int64_t size = getShapeOf(offsets).front();
  return ShapedType::isDynamic(size) ? size : size - 1;
}

StaticShape getSegmentedShape(Value input, Value offsets) {
  return replaceRows(getShapeOf(input), getSegmentCount(offsets));
}

int64_t getRowLimit(Value index) {
  return llvm::maxIntN(getTensorType(index).getElementTypeBitWidth());
}

bool mayExceedRowLimit(Value index, Value input) {
  return getTensorType(input).isDynamicDim(0) && getRowLimit(index) < INT64_MAX;
}

static Value buildSegmentCount(OpBuilder &builder, Location loc,
                               Value offsets) {
  int64_t count = getSegmentCount(offsets);
  if (ShapedType::isStatic(count))
    return arith::ConstantIndexOp::create(builder, loc, count);
  Value size = tensor::DimOp::create(builder, loc, offsets, 0);
  Value one = arith::ConstantIndexOp::create(builder, loc, 1);
  return arith::SubIOp::create(builder, loc, size, one);
}

SmallVector<OpFoldResult> reifyShape(OpBuilder &builder, Value result,
                                     function_ref<Value(int64_t)> buildExtent) {
  SmallVector<OpFoldResult> extents;
  for (auto [dim, extent] : llvm::enumerate(getShapeOf(result))) {
    if (ShapedType::isDynamic(extent))
      extents.push_back(buildExtent(dim));
    else
      extents.push_back(builder.getIndexAttr(extent));
  }
  return extents;
}

SmallVector<OpFoldResult> reifyShapeLike(OpBuilder &builder, Value result,
                                         Value input,
                                         function_ref<Value()> rows) {
  return reifyShape(builder, result, [&](int64_t dim) -> Value {
    if (dim == 0 && rows)
      return rows();
    return builder.createOrFold<tensor::DimOp>(result.getLoc(), input, dim);
  });
}

SmallVector<OpFoldResult> reifyReducedShape(OpBuilder &builder, Value result,
                                            Value input, ArrayRef<int64_t> axes,
                                            bool keepDims) {
  constexpr int64_t none = -1;
  auto dims = llvm::to_vector(llvm::seq(getTensorType(input).getRank()));
  auto sources = reduceExtents<int64_t>(dims, axes, keepDims, none);
  Location loc = result.getLoc();
  return reifyShape(builder, result, [&](int64_t dim) -> Value {
    if (sources.empty() || sources[dim] == none)
      return arith::ConstantIndexOp::create(builder, loc, 1);
    return builder.createOrFold<tensor::DimOp>(loc, input, sources[dim]);
  });
}

SmallVector<OpFoldResult> reifySegmentedShape(OpBuilder &builder, Value result,
                                              Value input, Value offsets) {
  return reifyShapeLike(builder, result, input, [&] {
    return buildSegmentCount(builder, result.getLoc(), offsets);
  });
}

} // namespace summa
