//===- Sequences.cpp - Ragged rows in a rectangle -------------------------===//

#include "Dialect/Snpu/Transforms/Legalize/Sequences.h"

#include "Support/Offsets.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace summa::snpu::legalize {

Value sliceStarts(TensorBuilder &b, Value offsets) {
  return b.slice(offsets, 0, 0, getSegmentCount(offsets));
}

Value sliceEnds(TensorBuilder &b, Value offsets) {
  return b.slice(offsets, 0, 1, getSegmentCount(offsets));
}

void keepOffsetsChecked(TensorBuilder &b, Value offsets, int64_t rows) {
  bool isChecked = llvm::any_of(offsets.getUsers(), [&](Operation *user) {
    auto check = dyn_cast<CheckOffsetsOp>(user);
    return check && getConstantIntValue(check.getRows()) == rows &&
           check->getBlock() == b.getBlock() &&
           check->isBeforeInBlock(&*b.getInsertionPoint());
  });
  if (!isChecked && !areOffsetsKnownValid(offsets, rows))
    CheckOffsetsOp::create(b, offsets, arith::ConstantIndexOp::create(b, rows));
}

/// The length to pad to, if anything gives one.
static std::optional<int64_t> findLongest(Rewriter &b, Value offsets,
                                          int64_t rows) {
  if (areOffsetsKnownValid(offsets, rows)) {
    // All are 0 in a splat, which may be far longer than its text.
    if (getConstant(offsets).isSplat())
      return 0;
    int64_t start = 0;
    rows = 0;
    for (const APInt &end : getConstant(offsets).getValues<APInt>()) {
      rows = std::max(rows, end.getSExtValue() - start);
      start = end.getSExtValue();
    }
  } else if (!b.maxLength && !b.chip->segments) {
    return std::nullopt;
  }
  return std::min(rows, b.maxLength.value_or(rows));
}

FailureOr<PaddedSequences> PaddedSequences::build(Rewriter &b,
                                                  SegmentReduceOp op) {
  int64_t rows = getShapeOf(op.getInput()).front();
  int64_t count = getSegmentCount(op.getOffsets());
  int64_t columns = countColumns(op.getInput());
  std::optional<int64_t> longest = findLongest(b, op.getOffsets(), rows);
  if (!longest)
    return b.refuse(Refusal::UnpinnedLength,
                    "give the most rows in a sequence with --max-length=N");
  if (llvm::SaturatingMultiply<uint64_t>(count, *longest * columns) >
      kPaddingCap)
    return b.refuse(Refusal::PaddingCap,
                    "expected at most {0} padded elements, found {1} sequences "
                    "x {2} rows x {3} columns; lower --max-length",
                    kPaddingCap, count, *longest, columns);
  if (failed(b.requireIndexable(rows + *longest)))
    return failure();

  keepOffsetsChecked(b, op.getOffsets(), rows);
  Value offsets = b.convert(op.getOffsets(), b.getI32Type());
  PaddedSequences padded;
  padded.starts = sliceStarts(b, offsets);
  Value ends = sliceEnds(b, offsets);
  padded.lengths = b.apply<arith::SubIOp>(ends, padded.starts);
  if (b.maxLength && *b.maxLength < rows) {
    Value fits = b.compare(Predicate::sle, padded.lengths,
                           b.fillLike(padded.lengths, *b.maxLength));
    CheckOp::create(b, fits,
                    "expected sequences of at most " +
                        std::to_string(*b.maxLength) +
                        " rows (--max-length), found {1} in sequence {0}",
                    ValueRange{b.iota(count, 0), padded.lengths});
  }

  StaticShape shape = {count, *longest, columns};
  if (llvm::is_contained(shape, 0)) {
    padded.rows =
        b.fill(getNumber(getElementTypeOrSelf(op.getInput()), 0), shape);
    return padded;
  }
  // Padding never comes from another sequence's rows, so nothing there leaks.
  StaticShape grid = {count, *longest};
  Value indices = b.broadcast(padded.starts, {0}, grid);
  indices = b.apply<arith::AddIOp>(indices, b.iota(grid, 1));
  ends = b.broadcast(ends, {0}, grid);
  Value inside = b.compare(Predicate::slt, indices, ends);
  Value outside = op.getKind() == SegmentKind::Sum
                      ? b.fillLike(indices, -1)
                      : b.apply<arith::SubIOp>(ends, 1);
  indices = b.reshape(b.select(inside, indices, outside), count * *longest);
  padded.rows = b.reshape(
      b.gather(b.reshape(op.getInput(), {rows, columns}), indices), shape);
  return padded;
}

} // namespace summa::snpu::legalize
