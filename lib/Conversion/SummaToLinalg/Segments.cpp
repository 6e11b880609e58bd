//===- Segments.cpp - Ops over segments in linalg -------------------------===//
//
// The bounds of a linalg op do not depend on data. So a loop goes over the
// segments, and a linalg op works on the slice of each.
//
//===----------------------------------------------------------------------===//

#include "Conversion/SummaToLinalg/Patterns.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace summa;
using namespace summa::tolinalg;
using enum arith::CmpIPredicate;
using Combiner = arith::AtomicRMWKind;

namespace {
struct Segment {
  Value number, begin, length;
};

/// Some rows of a tensor, or one row without its first dimension.
class Rows {
public:
  Rows(LinalgBuilder &b, Value tensor, Value first, Value count = {})
      : b(b), whole(tensor), sizes(b.extents(tensor)),
        starts(sizes.size(), b.getIndexAttr(0)),
        strides(sizes.size(), b.getIndexAttr(1)) {
    // MLIR takes no slice with a static start at the end of a static extent.
    for (auto [start, extent] : llvm::zip_equal(starts, getShapeOf(tensor)))
      if (extent == 0)
        start = b.index(0);
    starts.front() = first;
    sizes.front() = count ? OpFoldResult(count) : b.getIndexAttr(1);
    const StaticShape shape =
        replaceRows(getShapeOf(tensor), ShapedType::kDynamic);
    type = getTensorType(tensor).clone(ArrayRef(shape).drop_front(!count));
  }

  Value read() const {
    return tensor::ExtractSliceOp::create(b, type, whole, starts, sizes,
                                          strides);
  }
  /// The whole tensor, with `part` in their place.
  Value write(Value part) const {
    return tensor::InsertSliceOp::create(b, part, whole, starts, sizes,
                                         strides);
  }

private:
  LinalgBuilder &b;
  Value whole;
  SmallVector<OpFoldResult> sizes, starts, strides;
  RankedTensorType type;
};
} // namespace

static Results
forEachSegment(LinalgBuilder &b, Value offsets, Value count, ValueRange inits,
               function_ref<Results(const Segment &, ValueRange)> update) {
  Value zero = b.index(0), one = b.index(1);
  auto loop = scf::ForOp::create(
      b, zero, count, one, inits,
      [&](OpBuilder &, Location, Value number, ValueRange tensors) {
        Value begin = b.indexAt(offsets, number);
        Value end = b.indexAt(offsets, b.make<arith::AddIOp>(number, one));
        Value length = arith::SubIOp::create(b, end, begin);
        scf::YieldOp::create(b, update({number, begin, length}, tensors));
      });
  return loop.getResults();
}

static Results lowerLengths(LinalgBuilder &b, snpu::SegmentLengthsOp op) {
  Value offsets = op.getOffsets();
  countSegments(b, offsets);
  return {b.map(b.emptyResult(), {}, [&](ValueRange) {
    Value number = linalg::IndexOp::create(b, 0);
    Value begin = tensor::ExtractOp::create(b, offsets, number);
    Value end = tensor::ExtractOp::create(
        b, offsets, b.make<arith::AddIOp>(number, b.index(1)));
    return b.make<arith::SubIOp>(end, begin);
  })};
}

/// Whether `x` at `row` beats `best` at `bestRow`, which may be -1 for none.
/// The outcome of a whole segment does not depend on the order of its rows.
static Value beats(LinalgBuilder &b, Value x, Value row, Value best,
                   Value bestRow) {
  const auto exceeds = [&](Value left, Value right) {
    if (left.getType().isInteger())
      return b.compare(sgt, left, right);
    Value isGreater =
        b.make<arith::CmpFOp>(arith::CmpFPredicate::UGT, left, right);
    Value isUnbeatable = b.isNaN(right);
    return b.select(isUnbeatable, b.integer(0, b.getI1Type()), isGreater);
  };
  Value wins = exceeds(x, best), loses = exceeds(best, x);
  Value isEarlier = b.compare(ult, row, bestRow);
  return b.make<arith::OrIOp>(
      wins, b.select(loses, b.integer(0, b.getI1Type()), isEarlier));
}

/// The maximum of `rows`, which start at `begin`, and its row.
static Results findFirstMax(LinalgBuilder &b, Value rows, Value begin,
                            ValueRange inits) {
  const size_t rank = getShapeOf(rows).size();
  const AffineMap all = b.getMultiDimIdentityMap(rank);
  const SmallVector<AffineMap> maps = {all, all.dropResult(0),
                                       all.dropResult(0)};
  SmallVector<utils::IteratorType> loops(rank, utils::IteratorType::parallel);
  loops.front() = utils::IteratorType::reduction;
  auto reduce = linalg::GenericOp::create(
      b, inits.getTypes(), rows, inits, maps, loops,
      [&](OpBuilder &, Location, ValueRange x) {
        Value row = b.convert(
            b.make<arith::AddIOp>(begin, linalg::IndexOp::create(b, 0)),
            x[2].getType());
        Value wins = beats(b, x[0], row, x[1], x[2]);
        linalg::YieldOp::create(b, ValueRange{b.select(wins, x[0], x[1]),
                                              b.select(wins, row, x[2])});
      });
  return reduce.getResults();
}

static Results lowerReduce(LinalgBuilder &b, snpu::SegmentReduceOp op) {
  Value input = op.getInput(), rows = b.extent(input, 0);
  Value count = checkOffsets(b, op.getOffsets(), rows);
  if (op.getIndex() && mayExceedRowLimit(op.getIndex(), input))
    b.require(b.compare(sle, rows, b.index(getRowLimit(op.getIndex()))),
              "expected a row count that the index can hold");

  Type element = getElementTypeOrSelf(op.getResult());
  const bool isSum = op.getKind() == snpu::SegmentKind::Sum;
  const Combiner kind = element.isInteger()
                            ? (isSum ? Combiner::addi : Combiner::maxs)
                            : (isSum ? Combiner::addf : Combiner::maximumf);
  Value empty = b.emptyResult();
  Results inits = {
      b.fill(arith::getIdentityValue(kind, element, b, b.getLoc()), empty)};
  // Of two zeros the first wins, whatever their signs, so floats need the row.
  if (op.getIndex() || kind == Combiner::maximumf) {
    Type type = op.getIndex() ? getElementTypeOrSelf(op.getIndex())
                              : Type(b.getI64Type());
    Value none = b.integer(-1, type);
    inits.push_back(b.fill(none, b.emptyLike(empty, type)));
  }
  Results results = forEachSegment(
      b, op.getOffsets(), count, inits,
      [&](const Segment &segment, ValueRange tensors) -> Results {
        Value slice = Rows(b, input, segment.begin, segment.length).read();
        const Rows value(b, tensors[0], segment.number);
        if (tensors.size() == 1)
          return {value.write(b.reduce(kind, slice, value.read(), {0}))};
        const Rows index(b, tensors[1], segment.number);
        const Results best =
            findFirstMax(b, slice, segment.begin, {value.read(), index.read()});
        return {value.write(best[0]), index.write(best[1])};
      });
  results.truncate(op.getNumResults());
  return results;
}

static Results lowerBroadcast(LinalgBuilder &b, snpu::SegmentBroadcastOp op) {
  Value count = checkOffsets(b, op.getOffsets(), op.getRows());
  b.requireEqual(b.extent(op.getInput(), 0), count,
                 "expected one row for each segment");
  Value empty = b.emptyResult();
  b.requireEqual(b.extent(empty, 0), op.getRows(),
                 "expected the row count that the result's type states");
  return forEachSegment(
      b, op.getOffsets(), count, empty,
      [&](const Segment &segment, ValueRange tensors) -> Results {
        Value row = Rows(b, op.getInput(), segment.number).read();
        const Rows rows(b, tensors[0], segment.begin, segment.length);
        auto copies = linalg::BroadcastOp::create(b, row, rows.read(),
                                                  ArrayRef<int64_t>{0});
        return {rows.write(copies->getResult(0))};
      });
}

void tolinalg::populateSegmentPatterns(RewritePatternSet &patterns) {
  addLowering<snpu::SegmentLengthsOp, lowerLengths>(patterns);
  addLowering<snpu::SegmentReduceOp, lowerReduce>(patterns);
  addLowering<snpu::SegmentBroadcastOp, lowerBroadcast>(patterns);
}
