//===- PropagateShapes.cpp - From static arguments to static results ------===//

#include "Dialect/Snpu/Transforms/Legalize/Misfit.h"
#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"
#include "Support/Arithmetic.h"
#include "Support/Constraint.h"
#include "Support/Reshape.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace summa::snpu::legalize {

void eraseDeadOps(func::FuncOp function) {
  for (Block &block : function.getBody())
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
      if (isOpTriviallyDead(&op))
        op.erase();
}

/// The value of a scalar op whose operands are known, or null.
static TypedAttr evaluate(Operation *op) {
  APFloat number(0.0);
  // Upstream folds only the truncations that are exact.
  if (auto truncation = dyn_cast<arith::TruncFOp>(op);
      truncation && !truncation.getRoundingmode() &&
      matchPattern(truncation.getIn(), m_ConstantFloat(&number)))
    return FloatAttr::get(truncation.getType(), number.convertToDouble());
  SmallVector<OpFoldResult> folded;
  if (failed(op->fold(folded)) || folded.empty())
    return nullptr;
  auto value = dyn_cast<Attribute>(folded.front());
  if (!value)
    matchPattern(cast<Value>(folded.front()), m_Constant(&value));
  return isa_and_present<IntegerAttr, FloatAttr>(value) ? cast<TypedAttr>(value)
                                                        : nullptr;
}

/// A constant for `op`, if it is a scalar or a static splat of known operands,
/// or an empty slice, which upstream may refuse once its bounds are static.
static TypedAttr findConstant(Operation *op) {
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op)) {
    RankedTensorType type = slice.getType();
    if (type.hasStaticShape() && type.getNumElements() == 0 &&
        type.getElementType().isIntOrFloat())
      return DenseElementsAttr::get(type, ArrayRef<Attribute>());
  }
  if (auto splat = dyn_cast<tensor::SplatOp>(op)) {
    Attribute element;
    if (splat.getType().hasStaticShape() &&
        matchPattern(splat.getInput(), m_Constant(&element)))
      return DenseElementsAttr::get(splat.getType(), element);
  }
  if (isa<tensor::DimOp>(op) ||
      (isArithmetic(op) && getTensorTypes(op).empty()))
    return evaluate(op);
  return nullptr;
}

/// Adds to `shape` the static extents of `known`.
static LogicalResult merge(Operation *op, StaticShape &shape,
                           ArrayRef<int64_t> known) {
  if (failed(verifyCompatibleShape(shape, known)))
    return emitError(op->getLoc())
           << "the static shapes disagree: expected " << formatShape(shape)
           << ", found " << formatShape(known);
  for (auto [extent, other] : llvm::zip_equal(shape, known))
    if (ShapedType::isStatic(other))
      extent = other;
  return success();
}

static LogicalResult refine(Value result, ArrayRef<int64_t> known) {
  StaticShape shape(getShapeOf(result));
  if (failed(merge(result.getDefiningOp(), shape, known)))
    return failure();
  result.setType(getTensorType(result).clone(shape));
  return success();
}

/// A negative size stays dynamic, for the target to refuse.
static StaticShape getKnownExtents(ArrayRef<OpFoldResult> sizes) {
  return llvm::map_to_vector(sizes, [](OpFoldResult size) {
    int64_t extent = getConstantIntValue(size).value_or(-1);
    return extent < 0 ? ShapedType::kDynamic : extent;
  });
}

/// For an op whose tensors all have one shape.
static LogicalResult refineTogether(OpBuilder &builder, Operation *op) {
  SmallVector<RankedTensorType> tensors = getTensorTypes(op);
  StaticShape shape(tensors.front().getShape());
  for (RankedTensorType tensor : tensors)
    if (failed(merge(op, shape, tensor.getShape())))
      return failure();
  for (Value result : op->getResults())
    result.setType(getTensorType(result).clone(shape));
  if (isa<tensor::CastOp>(op))
    return success();
  for (OpOperand &operand : op->getOpOperands())
    if (auto type = dyn_cast<RankedTensorType>(operand.get().getType());
        type && type.getShape() != ArrayRef(shape))
      operand.set(tensor::CastOp::create(builder, op->getLoc(),
                                         type.clone(shape), operand.get()));
  return success();
}

/// Those of `sizes` that `shape` does not state.
static SmallVector<Value> getDynamicSizes(ArrayRef<int64_t> shape,
                                          ArrayRef<OpFoldResult> sizes) {
  SmallVector<Value> left;
  for (auto [extent, size] : llvm::zip_equal(shape, sizes))
    if (ShapedType::isDynamic(extent))
      left.push_back(cast<Value>(size));
  return left;
}

/// For an op that is told the dynamic extents of its result.
static void refineFromSizes(Operation *op, MutableOperandRange sizes) {
  Value result = op->getResult(0);
  SmallVector<OpFoldResult> mixed = getMixedValues(
      getShapeOf(result), sizes.getAsOperandRange(), op->getContext());
  StaticShape shape = getKnownExtents(mixed);
  sizes.assign(getDynamicSizes(shape, mixed));
  result.setType(getTensorType(result).clone(shape));
}

/// Its type and its output shape may each state extents that the other lacks.
static LogicalResult refineExpansion(tensor::ExpandShapeOp op) {
  const SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  if (failed(refine(op, getKnownExtents(sizes))))
    return failure();
  op.getOutputShapeMutable().assign(
      getDynamicSizes(op.getType().getShape(), sizes));
  op.setStaticOutputShape(op.getType().getShape());
  return success();
}

static LogicalResult refineConcat(tensor::ConcatOp op) {
  StaticShape shape(op.getRank(), ShapedType::kDynamic);
  int64_t total = 0;
  for (Value input : op.getInputs()) {
    StaticShape part(getShapeOf(input));
    int64_t length = std::exchange(part[op.getDim()], ShapedType::kDynamic);
    if (failed(merge(op, shape, part)))
      return failure();
    if (ShapedType::isDynamic(total) || ShapedType::isDynamic(length) ||
        llvm::AddOverflow(total, length, total))
      total = ShapedType::kDynamic;
  }
  shape[op.getDim()] = total;
  return refine(op, shape);
}

static LogicalResult refineResults(OpBuilder &builder, Operation *op) {
  if (isArithmetic(op) ||
      isa<CheckOp, tensor::CastOp, quant::StorageCastOp>(op))
    return refineTogether(builder, op);
  if (auto concat = dyn_cast<tensor::ConcatOp>(op))
    return refineConcat(concat);
  if (auto reshape = dyn_cast<tensor::ReshapeOp>(op)) {
    if (auto sizes = getShapeList(reshape.getShape()))
      return refine(reshape, getKnownExtents(*sizes));
  } else if (auto splat = dyn_cast<tensor::SplatOp>(op)) {
    refineFromSizes(op, splat.getDynamicSizesMutable());
  } else if (auto broadcast = dyn_cast<BroadcastOp>(op)) {
    refineFromSizes(op, broadcast.getSizesMutable());
  } else if (auto iota = dyn_cast<IotaOp>(op)) {
    refineFromSizes(op, iota.getSizesMutable());
  } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    return refineExpansion(expand);
  } else if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op)) {
    if (slice.getType().getRank() != slice.getSourceType().getRank())
      return success();
    refineFromSizes(op, slice.getSizesMutable());
    slice.setStaticSizes(slice.getType().getShape());
  } else if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
    return refine(collapse,
                  tensor::CollapseShapeOp::inferCollapsedType(
                      collapse.getSrcType(), collapse.getReassociationIndices())
                      .getShape());
  } else if (auto shaped = dyn_cast<ReifyRankedShapedTypeOpInterface>(op)) {
    ReifiedRankedShapedTypeDims shapes;
    if (failed(shaped.reifyResultShapes(builder, shapes)))
      return success();
    for (auto [result, sizes] : llvm::zip_equal(op->getResults(), shapes))
      if (failed(refine(result, getKnownExtents(sizes))))
        return failure();
  }
  return success();
}

static LogicalResult propagateThrough(Operation *op) {
  OpBuilder builder(op);
  auto isUnranked = llvm::IsaPred<UnrankedTensorType>;
  if (llvm::any_of(op->getOperandTypes(), isUnranked) ||
      llvm::any_of(op->getResultTypes(), isUnranked))
    return success();
  if (!getTensorTypes(op).empty() && failed(refineResults(builder, op)))
    return failure();

  SmallVector<Value, 1> replacement;
  if (TypedAttr constant = findConstant(op))
    replacement = {arith::ConstantOp::create(builder, op->getLoc(), constant)};
  else if (isa<tensor::CastOp>(op) &&
           op->getOperand(0).getType() == op->getResult(0).getType())
    replacement = {op->getOperand(0)};
  else if (isa<func::ReturnOp>(op))
    return success();
  else if (!isa<CheckOp>(op) || !matchPattern(op->getOperand(0), m_One()))
    return verify(op, /*verifyRecursively=*/false);
  op->replaceAllUsesWith(replacement);
  op->erase();
  return success();
}

LogicalResult propagateShapes(func::FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return emitError(function.getLoc())
           << "expected one block in @" << function.getName() << ", found "
           << function.getBody().getBlocks().size();
  if (failed(verifyReshapes(function)))
    return failure();
  Block &body = function.front();
  for (Operation &op : llvm::make_early_inc_range(body))
    if (failed(propagateThrough(&op)))
      return failure();
  auto type = FunctionType::get(function.getContext(), body.getArgumentTypes(),
                                body.getTerminator()->getOperandTypes());
  auto passesNewType = [](func::CallOp call) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    return callee.getFunctionType() != call.getCalleeType();
  };
  if (llvm::any_of(body.getOps<func::CallOp>(), passesNewType) ||
      (type != function.getFunctionType() &&
       !function.symbolKnownUseEmpty(function->getParentOp())))
    return emitError(function.getLoc())
           << "cannot carry static shapes through a call from or to @"
           << function.getName() << "; run --inline first";
  function.setType(type);
  eraseDeadOps(function);
  return success();
}

} // namespace summa::snpu::legalize
