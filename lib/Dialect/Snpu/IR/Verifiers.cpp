//===- Verifiers.cpp - The constraints of snpu ops ------------------------===//

#include "Support/Constraint.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "summa/Runtime/Abi.h"

using namespace mlir;
using namespace summa;
using namespace summa::snpu;

static bool isAsWide(Type wide, Type narrow) {
  return wide == narrow ||
         (wide.isInteger() == narrow.isInteger() &&
          wide.getIntOrFloatBitWidth() > narrow.getIntOrFloatBitWidth());
}

static bool accumulates(Constraint constraint, Value result, Value input) {
  Type wide = getElementTypeOrSelf(result);
  Type narrow = getElementTypeOrSelf(input);
  return constraint.holds(isAsWide(wide, narrow), "an accumulator of type ",
                          narrow, " or a wider one of its kind, found ", wide);
}

/// C1 of the ops that only move elements.
static bool keepsElementType(Operation *op) {
  return Constraint(op, 1).hasElementType(
      "the result", op->getResult(0), getElementTypeOrSelf(op->getOperand(0)));
}

static bool areAscendingDims(Constraint constraint, StringRef name,
                             ArrayRef<int64_t> dims, int64_t rank) {
  int64_t previous = -1;
  for (int64_t dim : dims) {
    if (!constraint.holds(0 <= dim && dim < rank, name, " in [0, ", rank,
                          "), found ", dim) ||
        !constraint.holds(previous < dim, name, " that ascend, found ", dim,
                          " after ", previous))
      return false;
    previous = dim;
  }
  return true;
}

/// C2 of the ops that are told their result's dynamic extents.
template <typename OpT>
static bool verifySizes(OpT op) {
  size_t expected = op.getType().getNumDynamicDims();
  size_t found = op.getSizes().size();
  return Constraint(op, 2).holds(found == expected,
                                 "one size for each of the result's ", expected,
                                 " dynamic extents, found ", found);
}

/// C2 and C3 of the ops that reduce axes.
template <typename OpT>
static bool verifyAxes(OpT op) {
  ArrayRef<int64_t> shape = getShapeOf(op.getInput());
  return areAscendingDims({op, 3}, "axes", op.getAxes(), shape.size()) &&
         Constraint(op, 2).hasShape(
             "the result", op.getResult(),
             reduceExtents<int64_t>(shape, op.getAxes(), op.getKeepDims(), 1));
}

LogicalResult ReduceSumOp::verify() {
  return success(verifyTensorLimits(*this) &&
                 accumulates({*this, 1}, getResult(), getInput()) &&
                 verifyAxes(*this));
}

LogicalResult ReduceOp::verify() {
  return success(verifyTensorLimits(*this) && keepsElementType(*this) &&
                 verifyAxes(*this));
}

LogicalResult TransposeOp::verify() {
  ArrayRef<int64_t> shape = getShapeOf(getInput());
  return success(
      verifyTensorLimits(*this) && keepsElementType(*this) &&
      Constraint(*this, 3).holds(getPerm().size() == shape.size() &&
                                     isPermutationVector(getPerm()),
                                 "a permutation of the input's ", shape.size(),
                                 " dimensions, found [", getPerm(), "]") &&
      Constraint(*this, 2).hasShape("the result", getResult(),
                                    applyPermutation(shape, getPerm())));
}

LogicalResult PadOp::verify() {
  constexpr int64_t maxAmount = int64_t{1} << 56;
  Type element = getElementTypeOrSelf(getInput());
  StaticShape shape(getShapeOf(getInput()));
  if (!verifyTensorLimits(*this) || !keepsElementType(*this) ||
      !Constraint(*this, 1).holds(isa<IntegerAttr, FloatAttr>(getValue()) &&
                                      getValue().getType() == element,
                                  "a number of type ", element, ", found ",
                                  getValue()) ||
      !Constraint(*this, 3).holds(getHigh().size() == shape.size(),
                                  "one amount for each of the input's ",
                                  shape.size(), " dimensions, found ",
                                  getHigh().size()))
    return failure();
  for (auto [extent, amount] : llvm::zip_equal(shape, getHigh()))
    if (!Constraint(*this, 3).holds(
            0 <= amount && amount <= maxAmount &&
                (ShapedType::isDynamic(extent) ||
                 !llvm::AddOverflow(extent, amount, extent)),
            "an amount in [0, 2^56] that its extent can take, found ", amount))
      return failure();
  return success(
      Constraint(*this, 2).hasShape("the result", getResult(), shape));
}

/// C3 and C4, for the input or the result.
static bool verifyRescaleSide(RescaleOp op, Value side, Value other,
                              bool isUnsigned, IntegerAttr zeroPoint) {
  Type type = getElementTypeOrSelf(side);
  Type otherType = getElementTypeOrSelf(other);
  int64_t least = type.isInteger(8) && !isUnsigned ? -128 : 0;
  int64_t greatest = type.isInteger(8) ? least + 255 : 0;
  int64_t found = zeroPoint.getInt();
  return Constraint(op, 3).holds(
             !isUnsigned || (type.isInteger(8) && !otherType.isInteger(32)),
             "an unsigned i8 beside an i8 or i16, found an unsigned ", type,
             " beside ", otherType) &&
         Constraint(op, 4).holds(least <= found && found <= greatest,
                                 "a zero point in [", least, ", ", greatest,
                                 "] for ", type, ", found ", found);
}

LogicalResult RescaleOp::verify() {
  int64_t multiplier = getMultiplierAttr().getInt();
  int64_t shift = getShiftAttr().getInt();
  return success(
      verifyTensorLimits(*this) &&
      Constraint(*this, 1).holds(
          multiplier >= 0, "a multiplier of 0 or more, found ", multiplier) &&
      Constraint(*this, 1).holds(2 <= shift && shift <= 62,
                                 "a shift in [2, 62], found ", shift) &&
      Constraint(*this, 2).hasShape("the result", getResult(),
                                    getShapeOf(getInput())) &&
      Constraint(*this, 3).holds(!getInputUnsigned() || !getOutputUnsigned(),
                                 "one unsigned side at most, found two") &&
      verifyRescaleSide(*this, getInput(), getResult(), getInputUnsigned(),
                        getInputZpAttr()) &&
      verifyRescaleSide(*this, getResult(), getInput(), getOutputUnsigned(),
                        getOutputZpAttr()));
}

/// C3 to C5, for the filter or the bias.
static bool verifyScaleOperand(ScaleOp op, StringRef name, Value operand) {
  RankedTensorType input = op.getInput().getType();
  int64_t rank = getTensorType(operand).getRank();
  int64_t spare = input.getRank() - rank;
  int64_t axis = spare == 0 ? 0 : op.getAxisAttr().getInt();
  return Constraint(op, 3).hasElementType(name, operand,
                                          input.getElementType()) &&
         Constraint(op, 4).holds(spare >= 0, name, " to have rank ",
                                 input.getRank(), " or less, found rank ",
                                 rank) &&
         Constraint(op, 4).holds(0 <= axis && axis <= spare, "an axis in [0, ",
                                 spare, "] for ", name, " of rank ", rank,
                                 ", found ", axis) &&
         Constraint(op, 5).matchesShape(name, operand,
                                        input.getShape().slice(axis, rank));
}

LogicalResult ScaleOp::verify() {
  Type wide = getElementTypeOrSelf(getInput());
  Type narrow = getElementTypeOrSelf(getResult());
  return success(
      verifyTensorLimits(*this) &&
      Constraint(*this, 1).holds(isAsWide(wide, narrow), "a result of type ",
                                 wide, " or a narrower one of its kind, found ",
                                 narrow) &&
      Constraint(*this, 2).hasShape("the result", getResult(),
                                    getShapeOf(getInput())) &&
      verifyScaleOperand(*this, "the filter", getFilter()) &&
      (!getBias() || verifyScaleOperand(*this, "the bias", getBias())));
}

LogicalResult SegmentLengthsOp::verify() {
  return success(verifyTensorLimits(*this) && keepsElementType(*this) &&
                 Constraint(*this, 3).hasAnOffset(getOffsets()) &&
                 Constraint(*this, 2).hasShape("the result", getResult(),
                                               getSegmentCount(getOffsets())));
}

LogicalResult SegmentReduceOp::verify() {
  bool isMax = getKind() == SegmentKind::Max;
  if (!verifyTensorLimits(*this) ||
      !(isMax ? keepsElementType(*this)
              : accumulates({*this, 1}, getResult(), getInput())) ||
      !Constraint(*this, 3).hasAnOffset(getOffsets()) ||
      !Constraint(*this, 4).hasRows("the input", getInput()))
    return failure();
  StaticShape shape = getSegmentedShape(getInput(), getOffsets());
  if (!Constraint(*this, 2).hasShape("the result", getResult(), shape))
    return failure();
  return success(
      !getIndex() ||
      (Constraint(*this, 5).holds(isMax,
                                  "an index for max alone, found one for ",
                                  stringifySegmentKind(getKind())) &&
       Constraint(*this, 6).hasShape("the index", getIndex(), shape) &&
       Constraint(*this, 7).canHoldRows(getIndex(), getInput())));
}

LogicalResult SegmentBroadcastOp::verify() {
  return success(
      verifyTensorLimits(*this) && keepsElementType(*this) &&
      Constraint(*this, 3).hasAnOffset(getOffsets()) &&
      Constraint(*this, 4).hasRows("the input", getInput()) &&
      Constraint(*this, 2).hasRows("the result", getResult()) &&
      Constraint(*this, 2).hasShape(
          "the result", getResult(),
          replaceRows(getShapeOf(getInput()), getType().getDimSize(0))) &&
      Constraint(*this, 5).matchesShape(
          "the input", getInput(),
          getSegmentedShape(getInput(), getOffsets())));
}

LogicalResult GatherOp::verify() {
  return success(verifyTensorLimits(*this) && keepsElementType(*this) &&
                 Constraint(*this, 3).hasRows("the input", getInput()) &&
                 Constraint(*this, 2).hasShape(
                     "the result", getResult(),
                     replaceRows(getShapeOf(getInput()),
                                 getShapeOf(getIndices()).front())));
}

LogicalResult BroadcastOp::verify() {
  ArrayRef<int64_t> shape = getShapeOf(getInput());
  if (!verifyTensorLimits(*this) || !keepsElementType(*this) ||
      !verifySizes(*this) ||
      !Constraint(*this, 3).holds(getDims().size() == shape.size(),
                                  "one of dims for each of the input's ",
                                  shape.size(), " dimensions, found ",
                                  getDims().size()) ||
      !areAscendingDims({*this, 4}, "dims", getDims(), getType().getRank()))
    return failure();
  StaticShape expected;
  for (auto [extent, dim] : llvm::zip_equal(shape, getDims()))
    expected.push_back(extent == 1 ? 1 : getType().getDimSize(dim));
  return success(
      Constraint(*this, 5).matchesShape("the input", getInput(), expected));
}

LogicalResult IotaOp::verify() {
  return success(verifyTensorLimits(*this) &&
                 areAscendingDims({*this, 1}, "dim", getDimAttr().getInt(),
                                  getType().getRank()) &&
                 verifySizes(*this));
}

/// C3 and C4. Other words in braces are the runtime's own, or kept for it.
static bool verifyMessage(CheckOp op) {
  size_t count = op.getValues().size();
  for (StringRef rest = op.getMessage(); rest.contains('{');) {
    rest = rest.split('{').second;
    StringRef word = rest.take_while(llvm::isAlnum);
    if (word.empty() || !rest.substr(word.size()).starts_with("}"))
      continue;
    bool isValue = word.size() == 1 && llvm::hexDigitValue(word[0]) < count;
    if (!Constraint(op, 3).holds(isValue, "the number of one of the ", count,
                                 " values in braces, found {", word, "}"))
      return false;
  }
  size_t nul = op.getMessage().find('\0');
  return Constraint(op, 4).holds(
      nul == StringRef::npos, "a message without NUL, found one at byte ", nul);
}

LogicalResult CheckOp::verify() {
  size_t count = getValues().size();
  if (!verifyTensorLimits(*this) ||
      !Constraint(*this, 1).holds(count <= SUMMA_ERROR_VALUES, "at most ",
                                  SUMMA_ERROR_VALUES, " values, found ", count))
    return failure();
  Constraint shaped(*this, 2);
  for (Value value : getValues())
    if (isa<RankedTensorType>(value.getType()) &&
        !(shaped.holds(isa<RankedTensorType>(getCondition().getType()),
                       "scalar values beside a scalar condition, found ",
                       value.getType()) &&
          shaped.hasShape("a value", value, getShapeOf(getCondition()))))
      return failure();
  return success(verifyMessage(*this));
}

LogicalResult CheckOffsetsOp::verify() {
  return success(verifyTensorLimits(*this) &&
                 Constraint(*this, 1).hasAnOffset(getOffsets()));
}
