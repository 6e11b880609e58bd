//===- SnpuBuilder.cpp - The steps that lowerings share -------------------===//

#include "Conversion/SummaToSnpu/SnpuBuilder.h"

#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;
using namespace summa;

Type SnpuBuilder::getWideType(Value tensor) {
  Type element = getElementTypeOrSelf(tensor);
  if (element.isInteger())
    return builder.getI64Type();
  return element.isF64() ? element : builder.getF32Type();
}

Type SnpuBuilder::getSumType(Value tensor) {
  Type element = getElementTypeOrSelf(tensor);
  return element.isInteger() ? element : getWideType(tensor);
}

Value SnpuBuilder::getIndex(int64_t value) {
  return create<arith::ConstantIndexOp>(value);
}

Value SnpuBuilder::getExtent(Value tensor, int64_t dim) {
  int64_t extent = getShapeOf(tensor)[dim];
  if (ShapedType::isStatic(extent))
    return getIndex(extent);
  return create<tensor::DimOp>(tensor, dim);
}

SmallVector<Value> SnpuBuilder::getDynamicExtents(Value tensor) {
  SmallVector<Value> extents;
  for (auto [dim, extent] : llvm::enumerate(getShapeOf(tensor)))
    if (ShapedType::isDynamic(extent))
      extents.push_back(getExtent(tensor, dim));
  return extents;
}

Value SnpuBuilder::getSegmentCount(Value offsets) {
  return buildSegmentCount(builder, source->getLoc(), offsets);
}

static TypedAttr convertNumber(double value, Type element) {
  if (!element.isInteger())
    return FloatAttr::get(element, value);
  APSInt integer(element.getIntOrFloatBitWidth(), /*isUnsigned=*/false);
  bool isExact = false;
  APFloat(value).convertToInteger(integer, APFloat::rmTowardZero, &isExact);
  return IntegerAttr::get(element, integer);
}

Value SnpuBuilder::getConstantLike(double value, Value like) {
  TypedAttr number = convertNumber(value, getElementTypeOrSelf(like));
  auto type = dyn_cast<RankedTensorType>(like.getType());
  if (type && type.hasStaticShape())
    return create<arith::ConstantOp>(DenseElementsAttr::get(type, number));
  Value scalar = create<arith::ConstantOp>(number);
  return type ? splatLike(scalar, like) : scalar;
}

Value SnpuBuilder::splatLike(Value scalar, Value like) {
  Type type = getTensorType(like).clone(scalar.getType());
  return create<tensor::SplatOp>(type, scalar, getDynamicExtents(like));
}

Value SnpuBuilder::broadcastLike(Value input, ArrayRef<int64_t> dims,
                                 Value like) {
  Type type = getTensorType(input).clone(getShapeOf(like));
  if (type == input.getType())
    return input;
  return create<snpu::BroadcastOp>(type, input, dims, getDynamicExtents(like));
}

Value SnpuBuilder::getRowNumbersLike(Value like) {
  return create<snpu::IotaOp>(like.getType(), /*dim=*/uint64_t{0},
                              getDynamicExtents(like));
}

Value SnpuBuilder::convert(Value value, Type element) {
  Type from = getElementTypeOrSelf(value);
  if (from == element)
    return value;
  auto tensor = dyn_cast<RankedTensorType>(value.getType());
  Type type = tensor ? tensor.clone(element) : element;
  if (from.isInteger() && !element.isInteger())
    return create<arith::SIToFPOp>(type, value);
  if (!from.isInteger() && element.isInteger())
    return create<arith::FPToSIOp>(type, value);
  bool widens = element.getIntOrFloatBitWidth() > from.getIntOrFloatBitWidth();
  if (from.isInteger() && widens)
    return create<arith::ExtSIOp>(type, value);
  if (from.isInteger())
    return create<arith::TruncIOp>(type, value);
  if (widens)
    return create<arith::ExtFOp>(type, value);
  return create<arith::TruncFOp>(type, value);
}

Value SnpuBuilder::compare(arith::CmpIPredicate predicate, Value left,
                           Value right) {
  return create<arith::CmpIOp>(predicate, left, right);
}

void SnpuBuilder::check(Value condition, const Twine &message,
                        ValueRange values) {
  create<snpu::CheckOp>(
      condition,
      builder.getStringAttr(source->getName().getStringRef() + ": " + message),
      values);
}

void SnpuBuilder::checkExtent(StringRef name, Value tensor, int64_t dim,
                              Value expected) {
  Value found = getExtent(tensor, dim);
  check(compare(arith::CmpIPredicate::eq, found, expected),
        name + ": expected extent {0} in dimension " + Twine(dim) +
            ", found {1}",
        {expected, found});
}

Value SnpuBuilder::castTo(Value tensor, ArrayRef<int64_t> shape) {
  if (getShapeOf(tensor) == shape)
    return tensor;
  return create<tensor::CastOp>(getTensorType(tensor).clone(shape), tensor);
}

Value SnpuBuilder::conformOperand(StringRef name, Value operand,
                                  ArrayRef<int64_t> shape,
                                  function_ref<Value(int64_t)> buildExtent) {
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    if (ShapedType::isDynamic(extent))
      checkExtent(name, operand, dim, buildExtent(dim));
    else if (getTensorType(operand).isDynamicDim(dim))
      checkExtent(name, operand, dim, getIndex(extent));
  }
  return castTo(operand, shape);
}

Value SnpuBuilder::conformResult(Value value, Value result) {
  for (auto [dim, extent] : llvm::enumerate(getShapeOf(result)))
    if (ShapedType::isStatic(extent) && getTensorType(value).isDynamicDim(dim))
      checkExtent("result", value, dim, getIndex(extent));
  return castTo(value, getShapeOf(result));
}
