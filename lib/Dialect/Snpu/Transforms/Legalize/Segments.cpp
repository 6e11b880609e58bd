//===- Segments.cpp - Fitting the ops on ragged rows ----------------------===//

#include "Dialect/Snpu/Transforms/Legalize/Rewrites.h"
#include "Dialect/Snpu/Transforms/Legalize/Sequences.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace summa::snpu::legalize {

/// The layout in which a chip with segments holds the input and the results of
/// `op`, apart from their row counts, if it has one.
static std::optional<Layout> layOutColumns(const Chip &chip, Operation *op) {
  Value input = op->getOperand(0);
  int64_t rows = getShapeOf(input).front();
  int64_t columns = countColumns(input);
  if (!chip->segments || columns == 0 ||
      std::max({rows, getShapeOf(op->getOperand(1)).front(),
                getShapeOf(op->getResult(0)).front()}) > chip.getMaxExtent())
    return std::nullopt;
  auto reduce = dyn_cast<SegmentReduceOp>(op);
  Layout layout;
  layout.addDim(rows, rows);
  if (rows == 0 || getShapeOf(op->getResult(0)).front() == 0 ||
      !chip.addGroup(layout, columns, reduce ? chip->align : 1))
    return std::nullopt;
  if (!reduce)
    return layout;

  StaticShape &extents = layout.extents.back();
  if (chip->reduceAlong == npu::ReduceAlong::NotLast && extents.empty())
    extents.push_back(1);
  if ((chip->reduceAlong == npu::ReduceAlong::Last && !extents.empty()) ||
      std::ssize(extents) >= chip.getMaxRank() ||
      (reduce.getKind() == SegmentKind::Sum &&
       rows > chip->maxReduced.value_or(rows)))
    return std::nullopt;
  return layout;
}

/// op(x, offsets) -> unpack(op(pack(x), offsets))
static LogicalResult reshapeColumns(Rewriter &b, Operation *op, Layout layout) {
  Value input = b.pack(op->getOperand(0), layout);
  Operation *packed = b.clone(*op);
  packed->setOperand(0, input);
  layout.counts[0] = layout.extents[0][0] = getShapeOf(op->getResult(0))[0];
  SmallVector<Value> results;
  for (Value result : packed->getResults()) {
    result.setType(getTensorType(result).clone(layout.getShape()));
    results.push_back(b.unpack(result, layout, getShapeOf(op->getResult(0))));
  }
  return b.replace(results, "reshaped its columns");
}

/// The first position of each sequence that holds its maximum or a NaN. Where
/// there is a NaN the maximum is one, and equals nothing.
static Value findFirstMaximum(Rewriter &b, Value rows, Value maxima) {
  ArrayRef<int64_t> shape = getShapeOf(rows);
  maxima = b.broadcast(maxima, {0, 2}, shape);
  Value isFirst;
  if (getElementTypeOrSelf(rows).isInteger()) {
    isFirst = b.compare(Predicate::eq, rows, maxima);
  } else {
    using arith::CmpFOp, arith::CmpFPredicate;
    Value isEqual = CmpFOp::create(b, CmpFPredicate::OEQ, rows, maxima);
    Value isNan = CmpFOp::create(b, CmpFPredicate::UNE, rows, rows);
    isFirst = b.apply<arith::OrIOp>(isEqual, isNan);
  }
  Value positions = b.iota(shape, 1);
  positions = b.select(isFirst, positions, b.fillLike(positions, shape[1]));
  return b.reduce(ReduceKind::Min, positions, 1, b.getI32Type());
}

/// The results of a maximum, as sequences x columns.
static SmallVector<Value> buildMaxima(Rewriter &b, SegmentReduceOp op,
                                      const PaddedSequences &padded) {
  Type element = getElementTypeOrSelf(op.getInput());
  Value maxima = b.reduce(ReduceKind::Max, padded.rows, 1, element);
  ArrayRef<int64_t> shape = getShapeOf(maxima);
  Value lengths = b.broadcast(padded.lengths, {0}, shape);
  Value isEmpty = b.compare(Predicate::eq, lengths, b.fillLike(lengths, 0));
  SmallVector<Value> results = {b.select(
      isEmpty, b.fill(getIdentity(ReduceKind::Max, element), shape), maxima)};
  if (op.getIndex()) {
    Value index = findFirstMaximum(b, padded.rows, maxima);
    index =
        b.apply<arith::AddIOp>(index, b.broadcast(padded.starts, {0}, shape));
    index = b.select(isEmpty, b.fillLike(index, -1), index);
    results.push_back(b.convert(index, getElementTypeOrSelf(op.getIndex())));
  }
  return results;
}

/// segment_reduce(x) -> reduce(gather(x, select(in the sequence, row,
/// padding)))
LogicalResult fitSegmentReduce(Rewriter &b, SegmentReduceOp op) {
  if (std::optional<Layout> layout = layOutColumns(b.chip, op))
    return reshapeColumns(b, op, *layout);
  FailureOr<PaddedSequences> padded = PaddedSequences::build(b, op);
  if (failed(padded))
    return failure();
  SmallVector<Value> results;
  if (op.getKind() == SegmentKind::Sum)
    results = {b.reduce(std::nullopt, padded->rows, 1,
                        getElementTypeOrSelf(op.getResult()))};
  else
    results = buildMaxima(b, op, *padded);
  for (Value &result : results)
    result = b.reshape(result, getShapeOf(op.getResult()));
  return b.replace(results, "replaced by gather, select and reduce");
}

/// For each row, the last sequence that starts at or before it: a binary search
/// of all rows at once.
static Value findSequences(Rewriter &b, Value offsets, int64_t rows) {
  int64_t count = getSegmentCount(offsets);
  offsets = b.convert(offsets, b.getI32Type());
  Value row = b.iota(rows, 0);
  Value found = b.fillLike(row, 0);
  for (int64_t step = llvm::bit_floor<uint64_t>(count - 1); step > 0;
       step /= 2) {
    // The last offset lies after every row, so the search stops short of it.
    Value next =
        b.apply<arith::MinSIOp>(b.apply<arith::AddIOp>(found, step), count);
    Value hasBegun = b.compare(Predicate::sle, b.gather(offsets, next), row);
    found = b.select(hasBegun, next, found);
  }
  return found;
}

/// segment_broadcast(x) -> gather(x, the sequence of each row)
LogicalResult fitSegmentBroadcast(Rewriter &b, SegmentBroadcastOp op) {
  if (std::optional<Layout> layout = layOutColumns(b.chip, op))
    return reshapeColumns(b, op, *layout);
  int64_t rows = op.getType().getDimSize(0);
  int64_t count = getSegmentCount(op.getOffsets());
  if (failed(b.requireIndexable(std::max(rows, 2 * count))))
    return failure();
  if (getConstantIntValue(op.getRows()) != rows) {
    Value stated = arith::ConstantIndexOp::create(b, rows);
    CheckOp::create(b, b.compare(Predicate::eq, op.getRows(), stated),
                    "expected extent {0} in dimension 0, found {1}",
                    ValueRange{stated, op.getRows()});
  }
  keepOffsetsChecked(b, op.getOffsets(), rows);
  Value result =
      count == 0 || rows == 0
          ? b.fillLike(op, 0)
          : b.gather(op.getInput(), findSequences(b, op.getOffsets(), rows));
  return b.replace(result, "replaced by a search of the offsets and a gather");
}

} // namespace summa::snpu::legalize
