//===- EvaluateSumma.cpp - The reductions of the graph dialect ------------===//
//
// Each float result is worked out in extended precision and rounded once.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Checks.h"
#include "Interpreter/Folds.h"
#include "Interpreter/Loops.h"
#include "Interpreter/Requantization.h"
#include "Interpreter/Segments.h"
#include "Support/Error.h"
#include "summa/Dialect/Summa/IR/SummaOps.h"

using namespace mlir;
using namespace summa;
using namespace summa::interpreter;
using llvm::Expected;

static Reduction overAllAxes(const Tensor &input) {
  return {input.shape(), llvm::to_vector(llvm::seq(input.rank()))};
}

template <typename Op>
static Reduction overDim(Op op, const Tensor &input) {
  return op.getReduceAll() ? overAllAxes(input)
                           : Reduction(input.shape(), op.getDim());
}

/// With no dimension left, a value of rank 1 has one element.
static Shape reducedShape(const Reduction &reduction, bool keepDims,
                          int64_t rank) {
  Shape shape = reduction.resultShape(keepDims);
  shape.resize(rank, 1);
  return shape;
}

static Expected<Tensor> allocateReduced(Value value, const Reduction &reduction,
                                        bool keepDims) {
  const int64_t rank = cast<ShapedType>(value.getType()).getRank();
  return Tensor::allocate(elementTypeOf(value),
                          reducedShape(reduction, keepDims, rank));
}

static Expected<Tensor> sumAndDivide(Value value, const Tensor &input,
                                     const Reduction &reduction, bool keepDims,
                                     int64_t divisor) {
  if (divisor == 0 && !isFloat(input.type()))
    return makeError(
        "expected at least one element in an integer mean, found none");
  Expected<Tensor> result = allocateReduced(value, reduction, keepDims);
  if (!result)
    return result;
  const int64_t count = reduction.count();
  if (const auto quantized = Requantization::of(value.getDefiningOp()))
    reduction.fold(IntegerSum(input), [&](int64_t i, const auto &sum) {
      result->setInt(i, divisor == 1 ? quantized->ofSum(sum.value(), count)
                                     : quantized->ofMean(sum.value(), count));
    });
  else if (isFloat(input.type()))
    reduction.fold(CompensatedSum(input), [&](int64_t i, const auto &sum) {
      result->setFloat(i, sum.value() / divisor);
    });
  else
    reduction.fold(IntegerSum(input), [&](int64_t i, const auto &sum) {
      result->setInt(i, sum.value() / divisor);
    });
  return result;
}

static Expected<Tensor> evaluateMean(MeanOp op, Operands operands) {
  const Tensor &input = operands[0];
  return sumAndDivide(op, input, overAllAxes(input), /*keepDims=*/false,
                      input.elementCount());
}

static Expected<Tensor> evaluateReduceMean(ReduceMeanOp op, Operands operands) {
  const Reduction reduction = overDim(op, operands[0]);
  return sumAndDivide(op, operands[0], reduction, op.getKeepDim(),
                      reduction.count());
}

static Expected<Tensor> evaluateReduceP(ReducePOp op, Operands operands) {
  // Adding to 0 would lose the sign of -0.
  if (op.getAxis().empty() && isFloat(operands[0].type()))
    return operands[0].reshaped(reducedShape(
        {operands[0].shape(), {}}, op.getKeepdim(), op.getType().getRank()));
  return sumAndDivide(op, operands[0], {operands[0].shape(), op.getAxis()},
                      op.getKeepdim(), /*divisor=*/1);
}

static Expected<Tensor> evaluateReduceSum(ReduceSumOp op, Operands operands) {
  return sumAndDivide(op, operands[0], overDim(op, operands[0]),
                      op.getKeepDim(), /*divisor=*/1);
}

template <typename Op>
static Expected<Tensor> evaluateExtreme(Op op, Operands operands) {
  const Tensor &input = operands[0];
  const Reduction reduction = overDim(op, input);
  Expected<Tensor> result = allocateReduced(op, reduction, op.getKeepDim());
  if (!result)
    return result;
  const auto quantized = Requantization::of(op);
  reduction.fold(
      Extreme(input, std::is_same_v<Op, ReduceMinOp>),
      [&](int64_t i, const Extreme &extreme) {
        const long double value = extreme.value();
        if (quantized)
          result->setInt(
              i, std::isinf(value)
                     ? quantized->ofReal(static_cast<double>(value))
                     : quantized->ofElement(static_cast<int64_t>(value)));
        else if (input.type() == ElementType::I1)
          result->setInt(i, value > 0 ? 1 : 0);
        else
          setNumber(*result, i, value);
      });
  return result;
}

static Expected<Tensor> evaluateProduct(ReduceProdOp op, Operands operands) {
  const Reduction reduction = overDim(op, operands[0]);
  Expected<Tensor> result = allocateReduced(op, reduction, op.getKeepDim());
  if (result)
    reduction.fold(
        Product(operands[0]),
        [&](int64_t i, const Product &product) { product.store(*result, i); });
  return result;
}

static Expected<Tensor> spreadMean(const Tensor &input, const Tensor &gradient,
                                   const Reduction &reduction) {
  const int64_t count = reduction.count();
  Expected<Tensor> shares =
      generate(gradient.type(), gradient.shape(),
               [&](int64_t i) { return gradient.getFloat(i) / count; });
  if (!shares)
    return shares;
  return copyStrided(*shares, input.shape(), reduction.resultStrides());
}

static Expected<Tensor> evaluateMeanGrad(MeanGradOp, Operands operands) {
  const Tensor &gradient = operands[1];
  if (gradient.elementCount() != 1)
    return makeError("expected a gradient of one element, found {0}",
                     gradient.elementCount());
  return spreadMean(operands[0], gradient, overAllAxes(operands[0]));
}

static Expected<Tensor> evaluateReduceMeanGrad(ReduceMeanGradOp op,
                                               Operands operands) {
  const Reduction reduction = overDim(op, operands[0]);
  const Tensor &gradient = operands[1];
  if (llvm::Error error =
          checkShape("the gradient", gradient,
                     reducedShape(reduction, op.getKeepDim(), gradient.rank())))
    return error;
  return spreadMean(operands[0], gradient, reduction);
}

/// What `AVERAGE`, `SUM` or `SQRT` divides a sum or a gradient by.
static long double divisorOf(PoolType type, const Segment &segment) {
  const auto length = static_cast<long double>(segment.length());
  if (type == PoolType::Sum)
    return 1;
  return type == PoolType::Sqrt ? std::sqrt(length) : length;
}

static bool takesAnEnd(PoolType type) {
  return type == PoolType::First || type == PoolType::Last;
}

/// The row that `FIRST` or `LAST` takes from a sequence that has any.
static int64_t endOf(PoolType type, const Segment &segment) {
  return type == PoolType::First ? segment.begin : segment.end - 1;
}

static void poolEnds(PoolType type, const Tensor &input, const Tensor &offsets,
                     const Tensor &result) {
  const int64_t width = rowWidth(result);
  forEachSegment(offsets, [&](const Segment &segment) {
    if (segment.length() > 0)
      copyElements(result, segment.number * width, input,
                   endOf(type, segment) * width, width);
  });
}

static void poolSums(PoolType type, const Tensor &input, const Tensor &offsets,
                     const Tensor &result) {
  const int64_t width = rowWidth(result);
  if (isFloat(input.type()))
    return foldSegments(
        offsets, width, CompensatedSum(input),
        [&](int64_t i, const Segment &segment, const CompensatedSum &sum) {
          result.setFloat(i, sum.value() / divisorOf(type, segment));
        });
  foldSegments(offsets, width, IntegerSum(input),
               [&](int64_t i, const Segment &segment, const IntegerSum &sum) {
                 if (type == PoolType::Sqrt)
                   setNumber(
                       result, i,
                       static_cast<double>(sum.value()) /
                           std::sqrt(static_cast<double>(segment.length())));
                 else if (type == PoolType::Average && segment.length() > 0)
                   result.setInt(i, sum.value() / segment.length());
                 else
                   result.setInt(i, sum.value());
               });
}

/// In the type of the input.
static Expected<Results> pool(SequencePoolOp op, Operands operands) {
  const Tensor &input = operands[0];
  const Tensor &offsets = operands[1];
  const PoolType type = op.getPoolType();
  const double pad = op.getPadValue().convertToDouble();
  if (type == PoolType::Max)
    return maxOfSegments(op, input, offsets, pad);

  Expected<Tensor> result = allocatePerSegment(input.type(), input, offsets);
  if (!result)
    return result.takeError();
  (takesAnEnd(type) ? poolEnds : poolSums)(type, input, offsets, *result);
  const int64_t width = rowWidth(*result);
  forEachSegment(offsets, [&](const Segment &segment) {
    if (segment.length() == 0)
      for (int64_t column = 0; column < width; ++column)
        setNumber(*result, (segment.number * width) + column, pad);
  });
  return Results{*result};
}

static Expected<Results> evaluatePool(SequencePoolOp op, Operands operands) {
  Expected<Results> results = pool(op, operands);
  const auto quantized = Requantization::of(op);
  if (!results || !quantized)
    return results;
  const Tensor picked = results->front();
  Expected<Tensor> result =
      Tensor::allocate(elementTypeOf(op.getResult()), picked.shape());
  if (!result)
    return result.takeError();
  const PoolType type = op.getPoolType();
  const int64_t pad = quantized->ofReal(op.getPadValue().convertToDouble());
  const auto finish = [&](int64_t i, int64_t sum, int64_t length) {
    if (length == 0)
      return pad;
    if (type == PoolType::Sum)
      return quantized->ofSum(sum, length);
    if (type == PoolType::Average)
      return quantized->ofMean(sum, length);
    return type == PoolType::Sqrt ? quantized->ofRootMean(sum, length)
                                  : quantized->ofElement(picked.getInt(i));
  };
  foldSegments(operands[1], rowWidth(*result), IntegerSum(operands[0]),
               [&](int64_t i, const Segment &segment, const IntegerSum &sum) {
                 result->setInt(i, finish(i, sum.value(), segment.length()));
               });
  results->front() = *result;
  return results;
}

static llvm::Error checkMaxIndex(const Tensor &index, const Tensor &offsets) {
  const int64_t width = rowWidth(index);
  for (int64_t i = 0, count = index.elementCount(); i < count; ++i) {
    const int64_t sequence = i / width;
    int64_t first = offsets.getInt(sequence);
    int64_t last = offsets.getInt(sequence + 1) - 1;
    if (last < first)
      first = last = -1;
    const int64_t row = index.getInt(i);
    if (row < first || row > last)
      return makeError(
          "expected an index from {0} to {1} for sequence {2}, found {3}",
          first, last, sequence, row);
  }
  return llvm::Error::success();
}

static llvm::Error checkPoolGrad(Operands operands) {
  const Tensor &input = operands[0];
  const Tensor &offsets = operands[1];
  if (llvm::Error error = checkOffsets(offsets, input.shape().front()))
    return error;
  const Shape pooled = withRows(input.shape(), offsets.elementCount() - 1);
  if (llvm::Error error = checkShape("the gradient", operands[2], pooled))
    return error;
  if (operands.size() == 3)
    return llvm::Error::success();
  if (llvm::Error error = checkShape("the index", operands[3], pooled))
    return error;
  if (llvm::Error error =
          checkIndexHolds(operands[3].type(), input.shape().front()))
    return error;
  return checkMaxIndex(operands[3], offsets);
}

static Expected<Tensor> evaluatePoolGrad(SequencePoolGradOp op,
                                         Operands operands) {
  if (llvm::Error error = checkPoolGrad(operands))
    return error;
  const Tensor &gradient = operands[2];
  Expected<Tensor> result = zeros(gradient.type(), operands[0].shape());
  if (!result)
    return result;
  const PoolType type = op.getPoolType();
  const int64_t width = rowWidth(*result);
  forEachSegment(operands[1], [&](const Segment &segment) {
    if (segment.length() == 0)
      return;
    const int64_t source = segment.number * width;
    if (takesAnEnd(type))
      return copyElements(*result, endOf(type, segment) * width, gradient,
                          source, width);
    const int64_t first = segment.begin * width;
    for (int64_t column = 0; column < width; ++column) {
      const long double value = gradient.getFloat(source + column);
      if (type == PoolType::Max)
        result->setFloat((operands[3].getInt(source + column) * width) + column,
                         value);
      else
        result->setFloat(first + column, value / divisorOf(type, segment));
    }
    if (type != PoolType::Max && width > 0)
      for (int64_t row = segment.begin + 1; row < segment.end; ++row)
        copyElements(*result, row * width, *result, first, width);
  });
  return result;
}

void interpreter::addSummaOps(OpTable &table) {
  table.add<MeanOp>(evaluateMean);
  table.add<ReduceMeanOp>(evaluateReduceMean);
  table.add<ReducePOp>(evaluateReduceP);
  table.add<ReduceSumOp>(evaluateReduceSum);
  table.add<ReduceMaxOp>(evaluateExtreme<ReduceMaxOp>);
  table.add<ReduceMinOp>(evaluateExtreme<ReduceMinOp>);
  table.add<ReduceProdOp>(evaluateProduct);
  table.add<SequencePoolOp>(evaluatePool);
  table.add<MeanGradOp>(evaluateMeanGrad);
  table.add<ReduceMeanGradOp>(evaluateReduceMeanGrad);
  table.add<SequencePoolGradOp>(evaluatePoolGrad);
}
