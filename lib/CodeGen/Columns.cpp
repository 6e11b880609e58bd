//===- Columns.cpp - Folds across the contiguous axis ---------------------===//
//
// A pass takes one row from each stream and folds it into a strip of
// accumulators. Rows beyond the tile are masked, not branched around, so a
// short segment costs one pass and no missed branch. A packed vector holds
// several rows, and its lanes are sorted into columns once, at the end.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Forms.h"

using namespace mlir;

namespace summa::codegen {
namespace {

/// Lane i of the result is lane i + `distance` of `vector`, if it has one.
Value shiftLanes(Ir &ir, Value vector, Int distance) {
  const int lanes = laneCount(vector);
  if (distance.isStatic())
    return ir.shuffle(vector, vector, lanes,
                      [&](int lane) { return lane + distance.known; });
  const Buffer staged =
      Buffer::onStack(ir, getElementTypeOrSelf(vector), int64_t{2} * lanes);
  staged.store(ir, 0, lanes, vector);
  staged.store(ir, lanes, lanes, vector);
  return staged.load(ir, distance, lanes);
}

/// The rows in one vector.
Int packOf(const Frame &frame, const Tiling &tiling) {
  if (!frame.variant.packs)
    return 1;
  const Int width = frame.extent(tiling.laneAxis);
  const Int fitting = frame.variant.lanes / max(width, 1);
  if (width.isStatic())
    return fitting;
  // Sorting lanes by a dynamic width goes through memory; few rows cannot pay.
  const Int segments = frame.kernel.isRagged() ? frame.extent(kSegmentAxis) : 1;
  return choose(frame.count(frame.kernel.reduced) >=
                    segments * frame.variant.streams * 2,
                fitting, 1);
}

class ColumnEmitter {
public:
  ColumnEmitter(const Frame &frame, const Tiling &tiling, const Tile &tile,
                Int pack)
      : frame(frame), ir(frame.ir), variant(frame.variant), tiling(tiling),
        tile(tile), isNarrow(variant.maxWidth <= variant.lanes), pack(pack),
        vectors(isNarrow ? 1 : ceilDiv(tile.width, variant.lanes)),
        accumulators(frame, variant.lanes,
                     vectors.isStatic()
                         ? vectors.known
                         : (variant.strip + kStripSlack) / variant.lanes,
                     ir.getI32Type()) {}

  void fold();
  void unpack();
  void deliver(const Finisher &finisher) const;

private:
  void foldPass(const Point &major, Int row);
  void forEachVector(function_ref<void(Int vector, Int firstLane)> body) const;

  const Frame &frame;
  Ir &ir;
  const Variant &variant;
  const Tiling &tiling;
  const Tile &tile;
  /// A row takes one vector at most.
  bool isNarrow;
  Int pack, vectors;
  Accumulators accumulators;
  /// The rows from one stream to the next, and the bytes to prefetch ahead.
  Int spread, prefetch;
};

void ColumnEmitter::forEachVector(function_ref<void(Int, Int)> body) const {
  const bool isEven =
      isNarrow || (frame.extent(tiling.laneAxis) % variant.lanes).is(0);
  ir.loop(
      0, vectors, 1,
      [&](Int vector) {
        // The last vector steps back to end with the row.
        const Int first = vector * variant.lanes;
        body(vector,
             tile.firstLane +
                 (isEven ? first : min(first, tile.width - variant.lanes)));
      },
      Accumulators::kMaxUnrolled);
}

/// `row` counts from the tile's first.
void ColumnEmitter::foldPass(const Point &major, Int row) {
  const int count = variant.lanes;
  const Type i32 = ir.getI32Type();
  const Int lanesPerRow = variant.packs ? tile.width : count;
  const Int lanesLeft = (tile.rows - row) * lanesPerRow;
  const Value limit = ir.splat(lanesLeft, i32, count);
  const bool isEven = (tile.rows % (pack * variant.streams)).is(0);

  struct Stream {
    Point point;
    Value row;
    Lanes loaded;
    /// The lanes that lie in the tile; null if that is no matter.
    Value mask;
  };
  std::vector<Stream> streams;
  for (const int stream : llvm::seq(variant.streams)) {
    const Int skipped = spread * stream * lanesPerRow;
    const Value iota = ir.iota(i32, count);
    Value mask =
        ir.compare(arith::CmpIPredicate::slt,
                   add(ir, iota, ir.splat(skipped, i32, count)), limit);
    Int index = tile.firstRow + row + spread * stream;
    Lanes loaded(count);
    if (variant.packs) {
      loaded.active = lanesLeft - skipped;
      loaded.mask = mask;
    } else {
      if (!isEven)
        index = min(index, max(tile.firstRow + tile.rows - 1, 0));
      if (isNarrow)
        loaded = Lanes::first(ir, count, tile.width);
      // A max is not changed by seeing the last row again.
      if (isEven ||
          (frame.kernel.hasFirstMax() && frame.kernel.folds.size() == 1))
        mask = nullptr;
    }
    Point point = major.at(tiling.rowAxis, index);
    point.hoist();
    streams.push_back(
        {point, ir.splat(index - tile.firstRow, i32, count), loaded, mask});
  }

  forEachVector([&](Int vector, Int firstLane) {
    SmallVector<Partials> terms;
    for (const Stream &stream : streams) {
      Point point =
          stream.point.across(tiling.laneAxis, firstLane, stream.loaded);
      point.prefetching(prefetch, setOf(tiling.rowAxis));
      Partials &term = terms.emplace_back();
      for (const Value input : frame.kernel.perPoint)
        term.push_back({point.emitLanes(input), stream.row});
      accumulators.neutralise(term, stream.mask);
    }
    accumulators.add(vector, terms);
  });
}

void ColumnEmitter::fold() {
  const Int passRows = pack * variant.streams;
  Int passes = ceilDiv(tile.rows, passRows);
  // An empty segment takes a masked pass too, which is cheaper than a branch.
  if (frame.kernel.isRagged() && isNarrow && !frame.kernel.hasFirstMax())
    passes = max(passes, min(frame.extent(tiling.rowAxis), 1));

  const Bool isSpread =
      variant.spreadFrom ? tile.rows * tiling.stripWidth >= *variant.spreadFrom
                         : false;
  spread = choose(isSpread, passes * pack, pack);
  const Int step = choose(isSpread, pack, passRows);
  prefetch = choose(isSpread | (tiling.strips > 1), variant.streamPrefetch,
                    variant.linearPrefetch);

  accumulators.fold(
      vectors, tile.majors, passes, kFoldRun,
      [&](Int major, Int first, Int end) {
        const Point point =
            tile.point.at(tiling.majorAxes, tile.firstMajor + major);
        ir.loop(first, end, 1, [&](Int pass) { foldPass(point, pass * step); });
      });
}

/// Folds the upper half of the packed rows onto the lower until one is left.
void ColumnEmitter::unpack() {
  Int rows = pack;
  for (int most = variant.packs ? variant.lanes : 1; most > 1; most /= 2) {
    const Int lower = ceilDiv(rows, 2);
    ir.when(rows > 1, [&] {
      Partials upper = accumulators.get(0);
      for (Partial &partial : upper) {
        partial.value = shiftLanes(ir, partial.value, lower * tile.width);
        if (!partial.row)
          continue;
        const Value row = shiftLanes(ir, partial.row, lower * tile.width);
        partial.row =
            add(ir, row, ir.splat(lower, ir.getI32Type(), variant.lanes));
      }
      const Lanes paired =
          Lanes::first(ir, variant.lanes, (rows - lower) * tile.width);
      accumulators.merge(upper, paired.mask);
    });
    rows = lower;
  }
}

void ColumnEmitter::deliver(const Finisher &finisher) const {
  const int count = isNarrow && tile.width.isStatic()
                        ? static_cast<int>(llvm::PowerOf2Ceil(tile.width.known))
                        : variant.lanes;
  const Lanes lanes = isNarrow ? Lanes::first(ir, count, tile.width) : count;
  const auto lowLanes = [&](Value vector) {
    return ir.shuffle(vector, vector, count, [](int lane) { return lane; });
  };
  // An empty segment's row is still 0, and becomes -1.
  const Int firstRow = choose(tile.rows > 0, tile.firstRow, -1);
  forEachVector([&](Int vector, Int firstLane) {
    Partials partials = accumulators.get(vector);
    for (Partial &partial : partials) {
      partial.value = lowLanes(partial.value);
      if (!partial.row)
        continue;
      const Value row = ir.resize(lowLanes(partial.row), ir.getI64Type());
      partial.row = add(ir, row, ir.splat(firstRow, ir.getI64Type(), count));
    }
    finisher.deliver(tile, tile.point.across(tiling.laneAxis, firstLane, lanes),
                     partials);
  });
}

} // namespace

void emitColumns(const Frame &frame, const Tiling &tiling,
                 const Finisher &finisher, Int task) {
  const Int pack = packOf(frame, tiling);
  tiling.forEachTile(task, [&](const Tile &tile) {
    ColumnEmitter emitter(frame, tiling, tile, pack);
    emitter.fold();
    emitter.unpack();
    emitter.deliver(finisher);
  });
}

} // namespace summa::codegen
