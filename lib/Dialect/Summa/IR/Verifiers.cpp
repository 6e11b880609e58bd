//===- Verifiers.cpp - The constraints of summa ops -----------------------===//

#include "Dialect/Summa/IR/Reduction.h"
#include "Support/Constraint.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace summa;

static bool areDistinctAxes(Constraint constraint, ArrayRef<int64_t> axes,
                            Value x) {
  int64_t rank = getTensorType(x).getRank();
  SmallVector<std::optional<int64_t>> spellings(rank);
  for (int64_t axis : axes) {
    if (!constraint.holds(-rank <= axis && axis < rank, "an axis in [", -rank,
                          ", ", rank, ") for x of rank ", rank, ", found ",
                          axis))
      return false;
    int64_t dim = axis < 0 ? axis + rank : axis;
    if (std::optional<int64_t> earlier = std::exchange(spellings[dim], axis))
      return constraint.holds(false, "distinct axes, found axis ", dim,
                              " twice, as ", *earlier, " and ", axis);
  }
  return true;
}

/// C3 and C4 of reduce_mean and its gradient.
template <typename OpT>
static bool verifyDim(OpT op) {
  return op.getReduceAll() ||
         (areDistinctAxes({op, 3}, op.getDim(), op.getX()) &&
          Constraint(op, 4).holds(
              !op.getDim().empty(),
              "at least one axis in dim, or reduce_all, found neither"));
}

/// C1 and C2 of the dense reductions, once their axes are known to be valid.
template <typename OpT>
static bool verifyReduced(OpT op) {
  Value x = op.getX(), result = op.getResult();
  return Constraint(op, 1).hasElementType("the result", result,
                                          getElementTypeOrSelf(x)) &&
         Constraint(op, 2).matchesShape(
             "the result", result, getReduction(op).getShapeFor(x, result));
}

/// C1 and C2 of the gradients.
template <typename OpT>
static bool verifyGradient(OpT op) {
  Type element = getElementTypeOrSelf(op.getX());
  return Constraint(op, 1).hasElementType("dy", op.getDy(), element) &&
         Constraint(op, 1).hasElementType("the result", op.getResult(),
                                          element) &&
         Constraint(op, 2).matchesShape("the result", op.getResult(),
                                        getShapeOf(op.getX()));
}

/// C3 to C7 of sequence_pool and its gradient.
template <typename OpT>
static bool verifySequences(OpT op) {
  Value x = op.getX(), index = op.getIndex();
  if (!Constraint(op, 3).hasRows("x", x) ||
      !Constraint(op, 4).hasAnOffset(op.getOffsets()))
    return false;
  return !index ||
         (Constraint(op, 5).holds(op.getPoolType() == PoolType::Max,
                                  "an index for MAX alone, found one for ",
                                  stringifyPoolType(op.getPoolType())) &&
          Constraint(op, 6).matchesShape(
              "the index", index, getSegmentedShape(x, op.getOffsets())) &&
          Constraint(op, 7).canHoldRows(index, x));
}

LogicalResult MeanOp::verify() {
  return success(verifyTensorLimits(*this) && verifyReduced(*this));
}

LogicalResult ReduceMeanOp::verify() {
  return success(verifyTensorLimits(*this) && verifyDim(*this) &&
                 verifyReduced(*this));
}

LogicalResult ReducePOp::verify() {
  return success(verifyTensorLimits(*this) &&
                 areDistinctAxes({*this, 3}, getAxis(), getX()) &&
                 verifyReduced(*this));
}

LogicalResult SequencePoolOp::verify() {
  return success(
      verifyTensorLimits(*this) && verifySequences(*this) &&
      Constraint(*this, 1).hasElementType("the result", getResult(),
                                          getElementTypeOrSelf(getX())) &&
      Constraint(*this, 2).matchesShape(
          "the result", getResult(), getSegmentedShape(getX(), getOffsets())) &&
      (!getIndex() || Constraint(*this, 6).matchesShape(
                          "the index", getIndex(), getShapeOf(getResult()))));
}

LogicalResult MeanGradOp::verify() {
  ArrayRef<int64_t> shape = getShapeOf(getDy());
  bool mayBeOne =
      succeeded(verifyCompatibleShape(shape, StaticShape(shape.size(), 1)));
  return success(verifyTensorLimits(*this) && verifyGradient(*this) &&
                 Constraint(*this, 3).holds(
                     mayBeOne, "dy to have exactly one element, found shape ",
                     formatShape(shape)));
}

LogicalResult ReduceMeanGradOp::verify() {
  return success(
      verifyTensorLimits(*this) && verifyGradient(*this) && verifyDim(*this) &&
      Constraint(*this, 5).matchesShape(
          "dy", getDy(), getReduction(*this).getShapeFor(getX(), getDy())));
}

LogicalResult SequencePoolGradOp::verify() {
  return success(
      verifyTensorLimits(*this) && verifyGradient(*this) &&
      verifySequences(*this) &&
      Constraint(*this, 5).holds(getIndex() || getPoolType() != PoolType::Max,
                                 "an index for MAX, found none") &&
      Constraint(*this, 8).matchesShape(
          "dy", getDy(), getSegmentedShape(getX(), getOffsets())));
}
