//===- EvaluateTensor.cpp - The ops of the tensor dialect -----------------===//

#include "Interpreter/Checks.h"
#include "Interpreter/Loops.h"
#include "Interpreter/OpTable.h"
#include "Support/Error.h"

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

static Expected<Tensor> evaluateReshape(tensor::ReshapeOp, Operands operands) {
  const Tensor &source = operands[0];
  Shape shape;
  for (int64_t dim = 0; dim < operands[1].elementCount(); ++dim)
    if (shape.emplace_back(operands[1].getInt(dim)) < 0)
      return makeError("expected an extent of 0 or more, found {0}",
                       shape.back());
  if (countElements(shape) != source.elementCount())
    return makeError("expected a shape of {0} elements, found {1}",
                     source.elementCount(), typeString(source.type(), shape));
  return source.reshaped(shape);
}

static Expected<Tensor> evaluateFromElements(tensor::FromElementsOp op,
                                             Operands operands) {
  Expected<Tensor> result =
      Tensor::allocate(elementTypeOf(op), op.getType().getShape());
  if (result)
    for (auto [i, element] : llvm::enumerate(operands))
      copyElements(*result, static_cast<int64_t>(i), element, 0);
  return result;
}

static Expected<Tensor> evaluateConcat(tensor::ConcatOp op, Operands operands) {
  const size_t dim = op.getDim();
  Shape shape(operands.front().shape());
  shape[dim] = ShapedType::kDynamic;
  int64_t total = 0;
  for (const Tensor &part : operands) {
    if (llvm::Error error = checkShape("an operand", part, shape))
      return error;
    if (llvm::AddOverflow(total, part.shape()[dim], total))
      return makeError("expected joined extents that fit i64, found more");
  }
  shape[dim] = total;
  Expected<Tensor> result = Tensor::allocate(elementTypeOf(op), shape);
  if (!result)
    return result;
  const Shape strides = rowMajorStrides(shape);
  int64_t start = 0;
  for (const Tensor &part : operands) {
    int64_t next = 0;
    forEachOffset(part.shape(), strides, [&](int64_t place) {
      copyElements(*result, start + place, part, next++);
    });
    start += part.shape()[dim] * strides[dim];
  }
  return result;
}

void interpreter::addTensorOps(OpTable &table) {
  table.add<tensor::ReshapeOp>(evaluateReshape);
  table.add<tensor::FromElementsOp>(evaluateFromElements);
  table.add<tensor::ConcatOp>(evaluateConcat);
  table.add<tensor::DimOp>(evaluateDim);
  table.add<tensor::SplatOp>(evaluateSplat);
  table.add<tensor::CastOp>(evaluateCast);
  table.add<tensor::CollapseShapeOp>(evaluateCollapse);
  table.add<tensor::ExpandShapeOp>(evaluateExpand);
  table.add<tensor::ExtractSliceOp>(evaluateSlice);
}
