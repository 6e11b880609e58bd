//===- Offsets.cpp - Fitting the ops on offsets alone ---------------------===//

#include "Support/Offsets.h"
#include "Dialect/Snpu/Transforms/Legalize/Rewrites.h"
#include "Dialect/Snpu/Transforms/Legalize/Sequences.h"

using namespace mlir;

namespace summa::snpu::legalize {

/// segment_lengths(offsets) -> offsets[1:] - offsets[:-1]
LogicalResult fitSegmentLengths(Rewriter &b, SegmentLengthsOp op) {
  Value starts = sliceStarts(b, op.getOffsets());
  Value ends = sliceEnds(b, op.getOffsets());
  return b.replace(b.apply<arith::SubIOp>(ends, starts),
                   "replaced by a subtraction");
}

/// check_offsets -> three checks, with the messages of the targets.
LogicalResult fitCheckOffsets(Rewriter &b, CheckOffsetsOp op) {
  Value offsets = b.convert(op.getOffsets(), b.getI64Type());
  int64_t count = getSegmentCount(offsets);
  auto check = [&](Value condition, StringRef message, ValueRange values) {
    CheckOp::create(b, condition, message, values);
  };
  Value first = b.slice(offsets, 0, 0, 1);
  check(b.compare(Predicate::eq, first, b.fillLike(first, 0)),
        kWrongFirstOffset, first);

  Value last = b.slice(offsets, 0, count, 1);
  Value rows = b.createOrFold<arith::IndexCastOp>(b.getI64Type(), op.getRows());
  rows = b.createOrFold<tensor::SplatOp>(last.getType(), rows, ValueRange());
  check(b.compare(Predicate::eq, last, rows), kWrongLastOffset, {rows, last});

  Value starts = sliceStarts(b, offsets);
  Value ends = sliceEnds(b, offsets);
  Value ascend = b.compare(Predicate::sle, starts, ends);
  check(ascend, kDecreasingOffsets, {b.iota(count, 0), starts, ends});
  return b.replace({}, "replaced by three checks");
}

} // namespace summa::snpu::legalize
