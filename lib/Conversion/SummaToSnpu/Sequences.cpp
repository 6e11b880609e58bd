//===- Sequences.cpp - Lowering of sequence_pool and its gradient ---------===//

#include "Conversion/SummaToSnpu/Patterns.h"
#include "Conversion/SummaToSnpu/Quantized.h"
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
      : SnpuBuilder(builder, op), given(op.getX()), x(toStorage(*this, given)),
        offsets(op.getOffsets()), rows(getExtent(x, 0)) {
    create<snpu::CheckOffsetsOp>(offsets, rows);
    if (Value index = op.getIndex(); index && mayExceedRowLimit(index, x))
      checkRowLimit(getRowLimit(index));
  }

  /// The storage of x, if it is quantized.
  Value getStorage() const { return x; }
  /// Rows of that storage as signed integers.
  Value makeSigned(Value storage) { return toSigned(*this, storage, given); }

  /// The shape of x with one row per sequence.
  Extents getPooled() {
    return {getSegmentedShape(x, offsets), [this](int64_t dim) {
              return dim == 0 ? getSequenceCount() : getExtent(x, dim);
            }};
  }

  /// The shape with one element per sequence.
  Extents getPerSequence() {
    return {{getSegmentCount(offsets)},
            [this](int64_t) { return getSequenceCount(); }};
  }

  Value getLengths() {
    if (!lengths)
      lengths = create<snpu::SegmentLengthsOp>(
          getPerSequence().getType(getOffsetType()), offsets);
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
    return create<arith::SubIOp>(ends,
                                 fill(1, getOffsetType(), getPerSequence()));
  }

  /// `values`, with `pad` in the rows of the empty sequences.
  Value padEmpty(Value values, double pad, const Extents &extents) {
    Value spread = broadcast(getLengths(), {0}, extents);
    Value isEmpty =
        compare(Predicate::eq, spread, fill(0, getOffsetType(), extents));
    return create<arith::SelectOp>(
        isEmpty, fill(pad, getElementTypeOrSelf(values), extents), values);
  }

  /// One value per sequence, repeated across the columns.
  Value acrossColumns(Value perSequence) {
    return broadcast(perSequence, {0}, getPooled());
  }

  /// One row per sequence, repeated down that sequence.
  Value downRows(Value pooled) {
    Type type = getTensorType(x).clone(getElementTypeOrSelf(pooled));
    return create<snpu::SegmentBroadcastOp>(type, pooled, offsets, rows);
  }

  /// `pooled` in the rows that `chosen`, of its shape, names; zero elsewhere.
  Value scatter(Value pooled, Value chosen) {
    Value numbers = getRowNumbers(getElementTypeOrSelf(chosen), getExtents(x));
    Value isChosen = compare(Predicate::eq, downRows(chosen), numbers);
    Value zero = fill(0, getElementTypeOrSelf(pooled), getExtents(x));
    return create<arith::SelectOp>(isChosen, downRows(pooled), zero);
  }

  Value sum(Type accumulator) {
    return create<snpu::SegmentReduceOp>(
               getPooled().getType(accumulator),
               /*index=*/Type(), snpu::SegmentKind::Sum, makeSigned(x), offsets)
        .getResult();
  }

private:
  Type getOffsetType() const { return getElementTypeOrSelf(offsets); }

  /// For dynamic offsets alone.
  Value getSequenceCount() {
    if (!sequenceCount) {
      Value size = getExtent(offsets, 0);
      sequenceCount = create<arith::SubIOp>(size, getIndex(1));
    }
    return sequenceCount;
  }

  /// One offset per sequence, from offsets[start] on.
  Value sliceOffsets(int64_t start) {
    Extents extents = getPerSequence();
    // Even an empty slice must start inside its source.
    if (extents.shape.front() == 0)
      start = 0;
    return create<tensor::ExtractSliceOp>(
        extents.getType(getOffsetType()), offsets, ValueRange(),
        extents.buildDynamic(), ValueRange(), ArrayRef(start), extents.shape,
        ArrayRef<int64_t>{1});
  }

  void checkRowLimit(int64_t limit) {
    check(compare(Predicate::sle, rows, getIndex(limit)),
          "expected at most " + Twine(limit) +
              " rows for an index of type i32, found {0}",
          rows);
  }

  Value given, x, offsets, rows, sequenceCount, lengths;
};

} // namespace

//===----------------------------------------------------------------------===//
// sequence_pool
//===----------------------------------------------------------------------===//

/// AVERAGE or SQRT. An empty sequence's row is left for the padding to replace.
static Value buildScaledSum(SequenceBuilder &b, PoolType type, Type element) {
  Type wide = b.getWideType(element);
  Value sum = b.sum(wide);
  if (!element.isInteger()) {
    Value divisors = b.getDivisors(type, wide);
    Value filter =
        b.create<arith::DivFOp>(b.fill(1, wide, b.getPerSequence()), divisors);
    return b.create<snpu::ScaleOp>(b.getPooled().getType(element), sum, filter,
                                   /*bias=*/Value(), /*axis=*/uint64_t{0});
  }
  if (type == PoolType::Sqrt) {
    Value roots = b.acrossColumns(b.getDivisors(type, b.getF64Type()));
    return b.convert(
        b.create<arith::DivFOp>(b.convert(sum, b.getF64Type()), roots),
        element);
  }
  // To arith, dividing by zero is undefined even if the quotient goes unused.
  Value lengths = b.convert(b.getLengths(), wide);
  lengths =
      b.create<arith::MaxSIOp>(lengths, b.fill(1, wide, b.getPerSequence()));
  return b.convert(b.create<arith::DivSIOp>(sum, b.acrossColumns(lengths)),
                   element);
}

/// The pooled rows before padding, then the index if `op` has one.
static SmallVector<Value, 2> buildPool(SequenceBuilder &b, SequencePoolOp op) {
  Value x = b.getStorage();
  Type element = getElementTypeOrSelf(x);
  switch (op.getPoolType()) {
  case PoolType::Average:
  case PoolType::Sqrt:
    return {buildScaledSum(b, op.getPoolType(), element)};
  case PoolType::Sum:
    return {b.convert(b.sum(b.getSumType(element)), element)};
  case PoolType::First:
  case PoolType::Last:
    return {b.makeSigned(b.create<snpu::GatherOp>(
        b.getPooled().getType(element), x, b.getChosenRows(op.getPoolType())))};
  case PoolType::Max:
    Type index;
    if (op.getIndex())
      index = b.getPooled().getType(getElementTypeOrSelf(op.getIndex()));
    return b
        .create<snpu::SegmentReduceOp>(b.getPooled().getType(element), index,
                                       snpu::SegmentKind::Max, b.makeSigned(x),
                                       op.getOffsets())
        ->getResults();
  }
  llvm_unreachable("unknown pool type");
}

static SmallVector<Value, 2>
buildQuantizedPool(SequenceBuilder &b, SequencePoolOp op,
                   const Requantizer &requantizer) {
  using Divisor = Requantizer::Divisor;
  PoolType type = op.getPoolType();
  if (type == PoolType::Max || type == PoolType::First ||
      type == PoolType::Last) {
    SmallVector<Value, 2> results = buildPool(b, op);
    results.front() = requantizer.convert(results.front());
    return results;
  }
  int64_t rows = getShapeOf(b.getStorage()).front();
  Requantizer::Count count = {
      ShapedType::isStatic(rows) ? std::optional(rows) : std::nullopt,
      b.getLengths(),
      [&](Value perSequence) { return b.acrossColumns(perSequence); }};
  Divisor divisor =
      type == PoolType::Sqrt ? Divisor::RootOfCount : Divisor::Count;
  return {requantizer.sum([&](Type accumulator) { return b.sum(accumulator); },
                          count,
                          type == PoolType::Sum ? Divisor::One : divisor)};
}

/// sequence_pool(x) -> select(length == 0, pad_value, pooled rows)
static LogicalResult lowerPool(SequencePoolOp op, PatternRewriter &rewriter) {
  SequenceBuilder b(rewriter, op);
  auto requantizer = Requantizer::of(b, op.getX(), op.getResult());
  SmallVector<Value, 2> results =
      requantizer ? buildQuantizedPool(b, op, *requantizer) : buildPool(b, op);
  double pad = op.getPadValue().convertToDouble();
  // An empty sum is already zero.
  if (op.getPoolType() != PoolType::Sum || !op.getPadValue().isPosZero())
    results.front() = b.padEmpty(results.front(),
                                 requantizer ? requantizer->quantize(pad) : pad,
                                 b.getPooled());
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
  Type i64 = b.getI64Type();
  index = b.convert(index, i64);
  auto getBound = [&](PoolType end) {
    Value rows = b.convert(b.getChosenRows(end), i64);
    return b.acrossColumns(b.padEmpty(rows, -1, b.getPerSequence()));
  };
  Value first = getBound(PoolType::First);
  Value last = getBound(PoolType::Last);
  Value notBefore = b.compare(Predicate::sge, index, first);
  Value notAfter = b.compare(Predicate::sle, index, last);
  Value sequence = b.getRowNumbers(i64, b.getPooled());
  b.check(b.create<arith::AndIOp>(notBefore, notAfter),
          "expected an index from {1} to {2} for sequence {0}, found {3}",
          {sequence, first, last, index});
}

static Value buildPoolGradient(SequenceBuilder &b, SequencePoolGradOp op) {
  Value dy = b.conformOperand("dy", op.getDy(), b.getPooled());
  Type element = getElementTypeOrSelf(dy);
  PoolType type = op.getPoolType();
  switch (type) {
  case PoolType::Sum:
    return b.downRows(dy);
  case PoolType::Average:
  case PoolType::Sqrt: {
    Type wide = b.getWideType(element);
    Value divisors = b.acrossColumns(b.getDivisors(type, wide));
    Value share = b.create<arith::DivFOp>(b.convert(dy, wide), divisors);
    return b.downRows(b.convert(share, element));
  }
  case PoolType::First:
  case PoolType::Last:
    return b.scatter(dy, b.acrossColumns(b.getChosenRows(type)));
  case PoolType::Max:
    Value index = b.conformOperand("index", op.getIndex(), b.getPooled());
    checkIndex(b, index);
    return b.scatter(dy, index);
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
