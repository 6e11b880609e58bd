//===- TosaBuilder.cpp - Building TOSA ops --------------------------------===//

#include "Conversion/SnpuToTosa/TosaBuilder.h"

#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"

using namespace mlir;
using namespace summa;
using namespace summa::totosa;

AxisView::AxisView(ArrayRef<int64_t> extents, size_t along, size_t maxRank)
    : shape(extents), axis(along) {
  if (extents.size() > maxRank) {
    shape = {countOf(extents.take_front(along)), extents[along],
             countOf(extents.drop_front(along + 1))};
    axis = 1;
  }
}

StaticShape totosa::withinMaxRank(ArrayRef<int64_t> shape) {
  return shape.size() > kMaxTosaRank ? StaticShape{countOf(shape)}
                                     : StaticShape(shape);
}

RankedTensorType TosaBuilder::resized(Value input, size_t axis,
                                      int64_t extent) {
  StaticShape extents(getShapeOf(input));
  extents[axis] = extent;
  return getTensorType(input).clone(extents);
}

RankedTensorType TosaBuilder::broadcastType(ArrayRef<Value> operands) {
  StaticShape extents(getShapeOf(operands.back()));
  for (Value operand : operands)
    for (auto [extent, own] : llvm::zip_equal(extents, getShapeOf(operand)))
      extent = std::max(extent, own);
  return getTensorType(operands.back()).clone(extents);
}

Value TosaBuilder::constant(DenseElementsAttr values) {
  Value &known = constants[values];
  if (!known)
    known = tosa::ConstOp::create(*this, values.getType(), values);
  return known;
}

Value TosaBuilder::fill(ArrayRef<int64_t> shape, Type element, double number) {
  Attribute scalar =
      element.isInteger()
          ? Attribute(getIntegerAttr(element, static_cast<int64_t>(number)))
          : getFloatAttr(element, number);
  return constant(
      DenseElementsAttr::get(RankedTensorType::get(shape, element), scalar));
}

Value TosaBuilder::like(Value operand, double number) {
  return fill(StaticShape(getShapeOf(operand).size(), 1),
              getElementTypeOrSelf(operand), number);
}

Value TosaBuilder::shape(ArrayRef<int64_t> extents) {
  Value &known = constants[getDenseI64ArrayAttr(extents)];
  if (!known)
    known = tosa::getTosaConstShape(*this, extents);
  return known;
}

Value TosaBuilder::reshape(Value input, ArrayRef<int64_t> extents) {
  if (getShapeOf(input) == extents)
    return input;
  if (auto earlier = input.getDefiningOp<tosa::ReshapeOp>())
    return reshape(earlier.getInput1(), extents);
  RankedTensorType type = getTensorType(input).clone(extents);
  if (auto known = input.getDefiningOp<tosa::ConstOp>())
    return constant(llvm::cast<DenseElementsAttr>(known.getValues())
                        .reshape(llvm::cast<ShapedType>(type)));
  return tosa::ReshapeOp::create(*this, type, input, shape(extents));
}

Value TosaBuilder::slice(Value input, size_t axis, int64_t start,
                         int64_t size) {
  RankedTensorType type = resized(input, axis, size);
  StaticShape starts(type.getRank(), 0);
  starts[axis] = start;
  Value from = shape(starts);
  return tosa::SliceOp::create(*this, type, input, from,
                               shape(type.getShape()));
}

Value TosaBuilder::gather(Value rows, Value indices) {
  Type element = getElementTypeOrSelf(rows);
  if (element.isInteger(1))
    return cast(gather(cast(rows, getI8Type()), indices), element);
  const int64_t count = countOf(getShapeOf(indices));
  const int64_t width = getShapeOf(rows)[1];
  rows = reshape(rows, {1, getShapeOf(rows)[0], width});
  return tosa::GatherOp::create(
      *this, RankedTensorType::get({1, count, width}, element), rows,
      reshape(indices, {1, count}));
}

Value TosaBuilder::cast(Value input, Type element) {
  Type from = getElementTypeOrSelf(input);
  if (from == element)
    return input;
  // There is no cast between the two 16-bit floats.
  if (!from.isInteger() && !element.isInteger() && !from.isF32() &&
      !element.isF32())
    input = cast(input, getF32Type());
  return tosa::CastOp::create(*this, getTensorType(input).clone(element),
                              input);
}

Value TosaBuilder::multiply(Value lhs, Value rhs) {
  return tosa::MulOp::create(*this, broadcastType({lhs, rhs}), lhs, rhs,
                             /*shift=*/fill({1}, getI8Type(), 0));
}

Value TosaBuilder::clamp(Value input, int64_t low, int64_t high) {
  Value raised = binary<tosa::MaximumOp>(input, like(input, low));
  return binary<tosa::MinimumOp>(raised, like(input, high));
}

Value TosaBuilder::select(Value condition, Value ifTrue, Value ifFalse) {
  return tosa::SelectOp::create(*this,
                                broadcastType({condition, ifTrue, ifFalse}),
                                condition, ifTrue, ifFalse);
}
