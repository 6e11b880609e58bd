//===- EvaluateTensor.cpp - The ops of the tensor dialect -----------------===//

#include "Execution/Error.h"
#include "Interpreter/Checks.h"
#include "Interpreter/Loops.h"
#include "Interpreter/OpTable.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace summa;
using namespace summa::interpreter;
using llvm::Expected;

static Expected<Tensor> evaluateDim(tensor::DimOp, Operands operands) {
  const Tensor &source = operands[0];
  const int64_t dim = operands[1].getInt(0);
  if (dim < 0 || dim >= source.rank())
    return makeError("{0} has no dimension {1}", source.typeString(), dim);
  return generate(ElementType::I64, {},
                  [&](int64_t) { return source.shape()[dim]; });
}

static Expected<Tensor> evaluateSplat(tensor::SplatOp op, Operands operands) {
  Expected<Shape> shape =
      resolveShape(op.getType().getShape(), operands.drop_front());
  if (!shape)
    return shape.takeError();
  return copyStrided(operands[0], *shape, Shape(shape->size(), 0));
}

/// The interpreter holds every result to its static extents.
static Expected<Tensor> evaluateCast(tensor::CastOp, Operands operands) {
  return operands[0];
}

static Expected<Shape> collapse(ArrayRef<int64_t> shape,
                                ArrayRef<ReassociationIndices> groups) {
  Shape collapsed;
  for (const ReassociationIndices &group : groups) {
    const std::optional<int64_t> extent =
        countElements(shape.slice(group.front(), group.size()));
    if (!extent)
      return makeError("the product of extents {0} to {1} overflows 64 bits",
                       group.front(), group.back());
    collapsed.push_back(*extent);
  }
  // With no groups, all extents are dropped.
  if (groups.empty() && countElements(shape) != 1)
    return makeError("each extent must be 1 to match a tensor of rank 0");
  return collapsed;
}

static Expected<Tensor> evaluateCollapse(tensor::CollapseShapeOp op,
                                         Operands operands) {
  Expected<Shape> shape =
      collapse(operands[0].shape(), op.getReassociationIndices());
  if (!shape)
    return shape.takeError();
  return operands[0].reshaped(*shape);
}

static Expected<Tensor> evaluateExpand(tensor::ExpandShapeOp op,
                                       Operands operands) {
  Expected<Shape> shape =
      resolveShape(op.getStaticOutputShape(), operands.drop_front());
  if (!shape)
    return shape.takeError();
  Expected<Shape> collapsed = collapse(*shape, op.getReassociationIndices());
  if (!collapsed)
    return collapsed.takeError();
  if (llvm::Error error = checkShape("the source", operands[0], *collapsed))
    return error;
  return operands[0].reshaped(*shape);
}

static Expected<Tensor> evaluateSlice(tensor::ExtractSliceOp op,
                                      Operands operands) {
  const Tensor &source = operands.consume_front();
  Shape starts(op.getStaticOffsets());
  for (int64_t &start : starts)
    if (ShapedType::isDynamic(start))
      start = operands.consume_front().getInt(0);
  Expected<Shape> sizes = resolveShape(op.getStaticSizes(), operands);
  if (!sizes)
    return sizes.takeError();

  const Shape strides = rowMajorStrides(source.shape());
  const bool empty = llvm::is_contained(*sizes, 0);
  int64_t first = 0;
  for (auto [dim, start, size, extent] :
       llvm::enumerate(starts, *sizes, source.shape())) {
    if (start < 0 || start > extent - size)
      return makeError("the slice of {0} elements from {1} must lie within "
                       "dimension {2}, whose extent is {3}",
                       size, start, dim, extent);
    first += empty ? 0 : start * strides[dim];
  }
  return copyStrided(source, *sizes, strides, first);
}

void interpreter::addTensorOps(OpTable &table) {
  table.add<tensor::DimOp>(evaluateDim);
  table.add<tensor::SplatOp>(evaluateSplat);
  table.add<tensor::CastOp>(evaluateCast);
  table.add<tensor::CollapseShapeOp>(evaluateCollapse);
  table.add<tensor::ExpandShapeOp>(evaluateExpand);
  table.add<tensor::ExtractSliceOp>(evaluateSlice);
}
