//===- EvaluateSnpu.cpp - The ops of the NPU dialect ----------------------===//
//
// The interpreter stands in for a chip: it adds in index order, and rounds
// each step to the type that the program states.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Checks.h"
#include "Interpreter/Folds.h"
#include "Interpreter/Loops.h"
#include "Interpreter/Segments.h"
#include "Support/Error.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"
#include "summa/Runtime/Runtime.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace summa;
using namespace summa::interpreter;
using llvm::Expected;

static Expected<Tensor> evaluateReduceSum(snpu::ReduceSumOp op,
                                          Operands operands) {
  const Tensor &input = operands[0];
  const Reduction reduction(input.shape(), op.getAxes());
  Expected<Tensor> result = Tensor::allocate(
      elementTypeOf(op), reduction.resultShape(op.getKeepDims()));
  if (!result)
    return result;
  if (isFloat(input.type()))
    reduction.fold(
        RoundedSum(input, result->type()),
        [&](int64_t i, const auto &sum) { result->setFloat(i, sum.value()); });
  else
    reduction.fold(IntegerSum(input), [&](int64_t i, const auto &sum) {
      result->setInt(i, sum.value());
    });
  return result;
}

static Expected<Tensor> evaluateReduce(snpu::ReduceOp op, Operands operands) {
  const Tensor &input = operands[0];
  const Reduction reduction(input.shape(), op.getAxes());
  Expected<Tensor> result =
      Tensor::allocate(input.type(), reduction.resultShape(op.getKeepDims()));
  if (!result)
    return result;
  if (op.getKind() == snpu::ReduceKind::Prod)
    reduction.fold(
        Product(input, input.type()),
        [&](int64_t i, const Product &product) { product.store(*result, i); });
  else
    reduction.fold(Extreme(input, op.getKind() == snpu::ReduceKind::Min),
                   [&](int64_t i, const Extreme &extreme) {
                     setNumber(*result, i, extreme.value());
                   });
  return result;
}

static Expected<Tensor> evaluateTranspose(snpu::TransposeOp op,
                                          Operands operands) {
  const Tensor &input = operands[0];
  return copyStrided(
      input, applyPermutation(input.shape(), op.getPerm()),
      applyPermutation(rowMajorStrides(input.shape()), op.getPerm()));
}

static Expected<Tensor> evaluatePad(snpu::PadOp op, Operands operands) {
  const Tensor &input = operands[0];
  Shape shape(input.shape());
  for (auto [extent, amount] : llvm::zip_equal(shape, op.getHigh()))
    if (llvm::AddOverflow(extent, amount, extent))
      return makeError(
          "expected padded extents that fit i64, found a larger one");
  const auto fill = [&](auto number) {
    return generate(input.type(), shape, [&](int64_t) { return number; });
  };
  Expected<Tensor> result =
      isFloat(input.type())
          ? fill(cast<FloatAttr>(op.getValue()).getValueAsDouble())
          : fill(cast<IntegerAttr>(op.getValue()).getValue().getSExtValue());
  int64_t next = 0;
  if (result)
    forEachOffset(input.shape(), rowMajorStrides(shape), [&](int64_t place) {
      copyElements(*result, place, input, next++);
    });
  return result;
}

static Expected<Tensor> evaluateRescale(snpu::RescaleOp op, Operands operands) {
  const Tensor input = op.getInputUnsigned()
                           ? operands[0].retyped(ElementType::U8)
                           : operands[0];
  const int64_t bits = bitWidth(elementTypeOf(op));
  const int64_t least = op.getOutputUnsigned() ? 0 : llvm::minIntN(bits);
  const int64_t greatest =
      op.getOutputUnsigned() ? UINT8_MAX : llvm::maxIntN(bits);
  const int64_t multiplier = op.getMultiplier();
  const int64_t shift = op.getShift();
  const int64_t inputZero = op.getInputZpAttr().getInt();
  const int64_t outputZero = op.getOutputZpAttr().getInt();
  const int64_t nudge =
      op.getRounding() == snpu::Rounding::Double && shift > 31 ? 1 << 30 : 0;
  return generate(elementTypeOf(op), input.shape(), [&](int64_t i) {
    const int64_t value = input.getInt(i) - inputZero;
    const int64_t round =
        (int64_t{1} << (shift - 1)) + (value < 0 ? -nudge : nudge);
    return std::clamp((((value * multiplier) + round) >> shift) + outputZero,
                      least, greatest);
  });
}

/// A filter or a bias, repeated to the shape of the input.
static Expected<Tensor> repeatLike(StringRef role, const Tensor &tensor,
                                   const Tensor &input, int64_t axis) {
  if (tensor.rank() == input.rank() || tensor.rank() == 0)
    axis = 0;
  if (llvm::Error error =
          checkShape(role, tensor, input.shape().slice(axis, tensor.rank())))
    return error;
  Shape strides(input.rank(), 0);
  llvm::copy(rowMajorStrides(tensor.shape()), strides.begin() + axis);
  return copyStrided(tensor, input.shape(), strides);
}

static Expected<Tensor> evaluateScale(snpu::ScaleOp op, Operands operands) {
  const Tensor &input = operands[0];
  Results factors;
  for (const Tensor &operand : operands.drop_front()) {
    Expected<Tensor> repeated =
        repeatLike(factors.empty() ? "the filter" : "the bias", operand, input,
                   op.getAxis());
    if (!repeated)
      return repeated;
    factors.push_back(*repeated);
  }
  const bool withBias = factors.size() == 2;
  if (!isFloat(input.type()))
    return generate(elementTypeOf(op), input.shape(), [&](int64_t i) {
      return (static_cast<uint64_t>(input.getInt(i)) * factors[0].getInt(i)) +
             (withBias ? factors[1].getInt(i) : 0);
    });
  const auto round = [&](double value) {
    return static_cast<double>(roundTo(input.type(), value));
  };
  return generate(elementTypeOf(op), input.shape(), [&](int64_t i) {
    const double product = round(floatAt(input, i) * floatAt(factors[0], i));
    return withBias ? round(product + floatAt(factors[1], i)) : product;
  });
}

static Expected<Tensor> evaluateSegmentLengths(snpu::SegmentLengthsOp,
                                               Operands operands) {
  const Tensor &offsets = operands[0];
  if (llvm::Error error = checkHasOffsets(offsets))
    return error;
  return generate(offsets.type(), {offsets.elementCount() - 1}, [&](int64_t s) {
    return static_cast<uint64_t>(offsets.getInt(s + 1)) - offsets.getInt(s);
  });
}

static Expected<Results> evaluateSegmentReduce(snpu::SegmentReduceOp op,
                                               Operands operands) {
  const Tensor &input = operands[0];
  const Tensor &offsets = operands[1];
  if (op.getKind() == snpu::SegmentKind::Max)
    return maxOfSegments(op, input, offsets, -INFINITY);
  Expected<Tensor> result =
      allocatePerSegment(elementTypeOf(op.getResult()), input, offsets);
  if (!result)
    return result.takeError();
  if (isFloat(input.type()))
    foldSegments(offsets, rowWidth(*result), RoundedSum(input, result->type()),
                 [&](int64_t i, const Segment &, const RoundedSum &sum) {
                   result->setFloat(i, sum.value());
                 });
  else
    foldSegments(offsets, rowWidth(*result), IntegerSum(input),
                 [&](int64_t i, const Segment &, const IntegerSum &sum) {
                   result->setInt(i, sum.value());
                 });
  return Results{*result};
}

static Expected<Tensor> evaluateSegmentBroadcast(snpu::SegmentBroadcastOp,
                                                 Operands operands) {
  const Tensor &input = operands[0];
  const Tensor &offsets = operands[1];
  const int64_t rows = operands[2].getInt(0);
  if (llvm::Error error = checkOffsets(offsets, rows))
    return error;
  if (llvm::Error error = checkRowPerSegment(input, offsets))
    return error;
  Expected<Tensor> result =
      Tensor::allocate(input.type(), withRows(input.shape(), rows));
  if (!result || result->elementCount() == 0)
    return result;
  const int64_t width = rowWidth(*result);
  forEachSegment(offsets, [&](const Segment &segment) {
    for (int64_t row = segment.begin; row < segment.end; ++row)
      copyElements(*result, row * width, input, segment.number * width, width);
  });
  return result;
}

static Expected<Tensor> evaluateGather(snpu::GatherOp, Operands operands) {
  const Tensor &input = operands[0];
  const Tensor &indices = operands[1];
  Expected<Tensor> result =
      zeros(input.type(), withRows(input.shape(), indices.elementCount()));
  if (!result || result->elementCount() == 0)
    return result;
  const int64_t width = rowWidth(*result);
  for (int64_t i = 0, count = indices.elementCount(); i < count; ++i)
    if (const int64_t row = indices.getInt(i);
        row >= 0 && row < input.shape().front())
      copyElements(*result, i * width, input, row * width, width);
  return result;
}

static Expected<Tensor> evaluateBroadcast(snpu::BroadcastOp op,
                                          Operands operands) {
  const Tensor &input = operands[0];
  Expected<Shape> shape =
      resolveShape(op.getType().getShape(), operands.drop_front());
  if (!shape)
    return shape.takeError();
  Shape wanted(op.getInput().getType().getShape());
  Shape strides(shape->size(), 0);
  for (auto [extent, stride, dim] :
       llvm::zip_equal(wanted, rowMajorStrides(input.shape()), op.getDims())) {
    if (extent == 1)
      continue;
    extent = (*shape)[dim];
    strides[dim] = stride;
  }
  if (llvm::Error error = checkShape("the input", input, wanted))
    return error;
  return copyStrided(input, *shape, strides);
}

static Expected<Tensor> evaluateIota(snpu::IotaOp op, Operands operands) {
  Expected<Shape> shape = resolveShape(op.getType().getShape(), operands);
  if (!shape)
    return shape.takeError();
  Expected<Tensor> result = Tensor::allocate(elementTypeOf(op), *shape);
  if (!result)
    return result;
  Shape strides(shape->size(), 0);
  strides[op.getDim()] = 1;
  int64_t next = 0;
  forEachOffset(*shape, strides,
                [&](int64_t position) { result->setInt(next++, position); });
  return result;
}

static llvm::Error evaluateCheck(snpu::CheckOp op, Operands operands) {
  const Tensor &condition = operands.consume_front();
  for (const Tensor &value : operands)
    if (value.rank() > 0)
      if (llvm::Error error = checkShape("a value", value, condition.shape()))
        return error;
  for (int64_t i = 0, count = condition.elementCount(); i < count; ++i) {
    if (condition.getInt(i) != 0)
      continue;
    const std::string message = op.getMessage().str();
    SummaError error = {nullptr, message.c_str(), {}};
    for (auto [value, slot] : llvm::zip_first(operands, error.values))
      slot = value.getInt(value.rank() > 0 ? i : 0);
    std::string text(summaFormatError(&error, nullptr, 0), '\0');
    summaFormatError(&error, text.data(), text.size() + 1);
    return llvm::createStringError(text);
  }
  return llvm::Error::success();
}

static llvm::Error evaluateCheckOffsets(snpu::CheckOffsetsOp,
                                        Operands operands) {
  return checkOffsets(operands[0], operands[1].getInt(0));
}

void interpreter::addSnpuOps(OpTable &table) {
  table.add<snpu::ReduceSumOp>(evaluateReduceSum);
  table.add<snpu::ReduceOp>(evaluateReduce);
  table.add<snpu::TransposeOp>(evaluateTranspose);
  table.add<snpu::PadOp>(evaluatePad);
  table.add<snpu::RescaleOp>(evaluateRescale);
  table.add<snpu::ScaleOp>(evaluateScale);
  table.add<snpu::SegmentLengthsOp>(evaluateSegmentLengths);
  table.add<snpu::SegmentReduceOp>(evaluateSegmentReduce);
  table.add<snpu::SegmentBroadcastOp>(evaluateSegmentBroadcast);
  table.add<snpu::GatherOp>(evaluateGather);
  table.add<snpu::BroadcastOp>(evaluateBroadcast);
  table.add<snpu::IotaOp>(evaluateIota);
  table.add<snpu::CheckOp>(evaluateCheck);
  table.add<snpu::CheckOffsetsOp>(evaluateCheckOffsets);
}
