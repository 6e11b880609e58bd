//===- Failures.cpp - Which summa ops may fail at run time ----------------===//

#include "Dialect/Summa/IR/Reduction.h"
#include "Support/Offsets.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace summa;

/// Whether the type of `result` states an extent that `computed` leaves open.
static bool promisesMore(Value result, ArrayRef<int64_t> computed) {
  RankedTensorType type = getTensorType(result);
  return !tensor::preservesStaticInformation(type, type.clone(computed));
}

/// Whether `operand` could turn out not to have the shape `expected`.
static bool mayDiffer(Value operand, ArrayRef<int64_t> expected) {
  return ShapedType::isDynamicShape(expected) ||
         !getTensorType(operand).hasStaticShape();
}

template <typename OpT>
static bool mayMissShape(OpT op) {
  Value result = op.getResult();
  return promisesMore(result, getReduction(op).getShapeFor(op.getX(), result));
}

template <typename OpT>
static bool mayDivideByZero(OpT op) {
  int64_t count = getReduction(op).getCount(op.getX());
  return !isa<FloatType>(getTensorType(op.getX()).getElementType()) &&
         (count == 0 || ShapedType::isDynamic(count));
}

template <typename OpT>
static bool mayHaveBadOffsets(OpT op) {
  return !areOffsetsKnownValid(op.getOffsets(), getShapeOf(op.getX()).front());
}

bool MeanOp::mayFail() { return mayDivideByZero(*this); }

bool ReduceMeanOp::mayFail() {
  return mayMissShape(*this) || mayDivideByZero(*this);
}

bool ReducePOp::mayFail() { return mayMissShape(*this); }

bool SequencePoolOp::mayFail() {
  StaticShape pooled = getSegmentedShape(getX(), getOffsets());
  return mayHaveBadOffsets(*this) ||
         llvm::any_of(getResults(), [&](Value result) {
           return promisesMore(result, pooled);
         });
}

bool MeanGradOp::mayFail() {
  return promisesMore(getResult(), getShapeOf(getX())) ||
         !getTensorType(getDy()).hasStaticShape();
}

bool ReduceMeanGradOp::mayFail() {
  return promisesMore(getResult(), getShapeOf(getX())) ||
         mayDiffer(getDy(), getReduction(*this).getShape(getX()));
}

bool SequencePoolGradOp::mayFail() {
  return getIndex() || mayHaveBadOffsets(*this) ||
         promisesMore(getResult(), getShapeOf(getX())) ||
         mayDiffer(getDy(), getSegmentedShape(getX(), getOffsets()));
}
