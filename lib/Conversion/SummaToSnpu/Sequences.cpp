//===- Sequences.cpp - Lowering of sequence_pool and its gradient ---------===//

#include "Conversion/SummaToSnpu/Patterns.h"
#include "Conversion/SummaToSnpu/SnpuBuilder.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"
#include "summa/Dialect/Summa/IR/SummaOps.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace summa;
using Predicate = arith::CmpIPredicate;

namespace {

/// An SnpuBuilder that knows how the rows of x divide into sequences. It starts
/// by checking the offsets.
class SequenceBuilder : public SnpuBuilder {
public:
  template <typename OpT>
  SequenceBuilder(OpBuilder &builder, OpT op)
      : SnpuBuilder(builder, op), x(op.getX()), offsets(op.getOffsets()),
        rows(getExtent(x, 0)) {
    create<snpu::CheckOffsetsOp>(offsets, rows);
    if (Value index = op.getIndex(); index && mayExceedRowLimit(index, x))
      checkRowLimit(getRowLimit(index));
  }

  /// The type that has one row of x per sequence.
  RankedTensorType getPooledType(Type element) {
    return RankedTensorType::get(getSegmentedShape(x, offsets), element);
  }

  /// `operand` checked against that shape, and cast to it.
  Value conformPooled(StringRef name, Value operand) {
    return conformOperand(
        name, operand, getSegmentedShape(x, offsets), [&](int64_t dim) {
          return dim == 0 ? getSegmentCount(offsets) : getExtent(x, dim);
        });
  }

  Value getLengths() {
    if (!lengths)
      lengths = create<snpu::SegmentLengthsOp>(getPerSequenceType(), offsets);
    return lengths;
  }

  /// Each sequence's length, or the root of that for SQRT, as a float.
  Value getDivisors(PoolType type, Type element) {
    Value divisors = convert(getLengths(), element);
    return type == PoolType::Sqrt ? create<math::SqrtOp>(divisors) : divisors;
  }

  /// The row that FIRST or LAST takes. It means nothing for an empty sequence.
  Value getChosenRows(PoolType type) {
    if (type == PoolType::First)
      return sliceOffsets(0);
    Value ends = sliceOffsets(1);
    return create<arith::SubIOp>(ends, getConstantLike(1, ends));
  }

  Value isEmpty(Value someLengths) {
    return compare(Predicate::eq, someLengths, getConstantLike(0, someLengths));
  }

  /// One value per sequence, repeated across the columns of `pooled`.
  Value acrossColumns(Value perSequence, Value pooled) {
    return broadcastLike(perSequence, {0}, pooled);
  }

  /// One row per sequence, repeated down that sequence.
  Value downRows(Value pooled) {
    Type type = getTensorType(x).clone(getElementTypeOrSelf(pooled));
    return create<snpu::SegmentBroadcastOp>(type, pooled, offsets, rows);
  }

  Value sum(Type accumulator) {
    return create<snpu::SegmentReduceOp>(getPooledType(accumulator),
                                         /*index=*/Type(),
                                         snpu::SegmentKind::Sum, x, offsets)
        .getResult();
  }

private:
  RankedTensorType getPerSequenceType() {
    return getTensorType(offsets).clone({summa::getSegmentCount(offsets)});
  }

  /// One offset per sequence, from offsets[start] on.
  Value sliceOffsets(int64_t start) {
    RankedTensorType type = getPerSequenceType();
    // Even an empty slice must start inside its source.
    if (type.getDimSize(0) == 0)
      start = 0;
    SmallVector<Value, 1> dynamicSizes;
    if (!type.hasStaticShape())
      dynamicSizes.push_back(getSegmentCount(offsets));
    return create<tensor::ExtractSliceOp>(
        type, offsets, ValueRange(), dynamicSizes, ValueRange(),
        ArrayRef(start), type.getShape(), ArrayRef<int64_t>{1});
  }

  void checkRowLimit(int64_t limit) {
    check(compare(Predicate::sle, rows, getIndex(limit)),
          "expected at most " + Twine(limit) +
              " rows for an index of type i32, found {0}",
          rows);
  }

  Value x, offsets, rows, lengths;
};

} // namespace

//===----------------------------------------------------------------------===//
// sequence_pool
//===----------------------------------------------------------------------===//

/// AVERAGE or SQRT. An empty sequence's row is left for the padding to replace.
static Value buildScaledSum(SequenceBuilder &b, PoolType type, Value x) {
  Type element = getElementTypeOrSelf(x);
  Type wide = b.getWideType(x);
  Value sum = b.sum(wide);
  if (!element.isInteger()) {
    Value divisors = b.getDivisors(type, wide);
    Value filter =
        b.create<arith::DivFOp>(b.getConstantLike(1, divisors), divisors);
    return b.create<snpu::ScaleOp>(b.getPooledType(element), sum, filter,
                                   /*bias=*/Value(), /*axis=*/uint64_t{0});
  }
  if (type == PoolType::Sqrt) {
    Value roots = b.acrossColumns(b.getDivisors(type, b.getF64Type()), sum);
    return b.convert(
        b.create<arith::DivFOp>(b.convert(sum, b.getF64Type()), roots),
        element);
  }
  // To arith, dividing by zero is undefined even if the quotient goes unused.
  Value lengths = b.convert(b.getLengths(), wide);
  lengths = b.create<arith::MaxSIOp>(lengths, b.getConstantLike(1, lengths));
  return b.convert(b.create<arith::DivSIOp>(sum, b.acrossColumns(lengths, sum)),
                   element);
}

/// The pooled rows before padding, then the index if `op` has one.
static SmallVector<Value, 2> buildPool(SequenceBuilder &b, SequencePoolOp op) {
  Value x = op.getX();
  Type element = getElementTypeOrSelf(x);
  switch (op.getPoolType()) {
  case PoolType::Average:
  case PoolType::Sqrt:
    return {buildScaledSum(b, op.getPoolType(), x)};
  case PoolType::Sum:
    return {b.convert(b.sum(b.getSumType(x)), element)};
  case PoolType::First:
  case PoolType::Last:
    return {b.create<snpu::GatherOp>(b.getPooledType(element), x,
                                     b.getChosenRows(op.getPoolType()))};
  case PoolType::Max:
    Type index;
    if (op.getIndex())
      index = b.getPooledType(getElementTypeOrSelf(op.getIndex()));
    return b
        .create<snpu::SegmentReduceOp>(b.getPooledType(element), index,
                                       snpu::SegmentKind::Max, x,
                                       op.getOffsets())
        ->getResults();
  }
  llvm_unreachable("unknown pool type");
}

/// sequence_pool(x) -> select(length == 0, pad_value, pooled rows)
static LogicalResult lowerPool(SequencePoolOp op, PatternRewriter &rewriter) {
  SequenceBuilder b(rewriter, op);
  SmallVector<Value, 2> results = buildPool(b, op);
  // An empty sum is already zero.
  if (op.getPoolType() != PoolType::Sum || !op.getPadValue().isPosZero()) {
    Value &pooled = results.front();
    Value isEmpty = b.isEmpty(b.acrossColumns(b.getLengths(), pooled));
    Value pad = b.getConstantLike(op.getPadValue().convertToDouble(), pooled);
    pooled = b.create<arith::SelectOp>(isEmpty, pad, pooled);
  }
  for (auto [value, result] : llvm::zip_equal(results, op.getResults()))
    value = b.conformResult(value, result);
  rewriter.replaceOp(op, results);
  return success();
}

//===----------------------------------------------------------------------===//
// sequence_pool_grad
//===----------------------------------------------------------------------===//

/// Checks that each index is a row of its sequence, or -1 for an empty one.
static void checkIndex(SequenceBuilder &b, Value index) {
  Value isEmpty = b.isEmpty(b.getLengths());
  index = b.convert(index, b.getI64Type());
  auto getBound = [&](PoolType end) {
    Value rows = b.convert(b.getChosenRows(end), b.getI64Type());
    return b.acrossColumns(
        b.create<arith::SelectOp>(isEmpty, b.getConstantLike(-1, rows), rows),
        index);
  };
  Value first = getBound(PoolType::First);
  Value last = getBound(PoolType::Last);
  Value notBefore = b.compare(Predicate::sge, index, first);
  Value notAfter = b.compare(Predicate::sle, index, last);
  Value sequence = b.getRowNumbersLike(index);
  b.check(b.create<arith::AndIOp>(notBefore, notAfter),
          "expected an index from {1} to {2} for sequence {0}, found {3}",
          {sequence, first, last, index});
}

/// `dy` in the rows that `chosen`, of its shape, names, and zero elsewhere.
static Value buildScatter(SequenceBuilder &b, Value dy, Value chosen) {
  chosen = b.downRows(chosen);
  Value isChosen =
      b.compare(Predicate::eq, chosen, b.getRowNumbersLike(chosen));
  dy = b.downRows(dy);
  return b.create<arith::SelectOp>(isChosen, dy, b.getConstantLike(0, dy));
}

static Value buildPoolGradient(SequenceBuilder &b, SequencePoolGradOp op) {
  Value dy = b.conformPooled("dy", op.getDy());
  PoolType type = op.getPoolType();
  switch (type) {
  case PoolType::Sum:
    return b.downRows(dy);
  case PoolType::Average:
  case PoolType::Sqrt: {
    Type wide = b.getWideType(dy);
    Value divisors = b.acrossColumns(b.getDivisors(type, wide), dy);
    Value share = b.create<arith::DivFOp>(b.convert(dy, wide), divisors);
    return b.downRows(b.convert(share, getElementTypeOrSelf(dy)));
  }
  case PoolType::First:
  case PoolType::Last:
    return buildScatter(b, dy, b.acrossColumns(b.getChosenRows(type), dy));
  case PoolType::Max:
    Value index = b.conformPooled("index", op.getIndex());
    checkIndex(b, index);
    return buildScatter(b, dy, index);
  }
  llvm_unreachable("unknown pool type");
}

/// sequence_pool_grad(dy) -> segment_broadcast(dy / divisor), or a select of
/// the chosen rows from segment_broadcast(dy).
static LogicalResult lowerPoolGradient(SequencePoolGradOp op,
                                       PatternRewriter &rewriter) {
  SequenceBuilder b(rewriter, op);
  rewriter.replaceOp(op,
                     b.conformResult(buildPoolGradient(b, op), op.getResult()));
  return success();
}

void summa::populateSequencePatterns(RewritePatternSet &patterns) {
  patterns.add(lowerPool).add(lowerPoolGradient);
}
