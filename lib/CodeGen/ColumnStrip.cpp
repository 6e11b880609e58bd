//===- ColumnStrip.cpp - The accumulators of a tile's columns -------------===//

#include "CodeGen/ColumnStrip.h"

#include "CodeGen/Shuffles.h"

using namespace mlir;

namespace summa::codegen {

ColumnStrip::ColumnStrip(const Frame &frame, const Tiling &tiling,
                         const Tile &tile, Int pack)
    : frame(frame), ir(frame.ir), variant(frame.variant), tiling(tiling),
      tile(tile), isNarrow(variant.isNarrow), pack(pack),
      vectors(isNarrow ? 1 : ceilDiv(tile.width, variant.lanes)),
      unrolled(variant.holdsRow && !variant.gathersRuns ? vectors.get() : 1),
      accumulators(frame, variant.lanes,
                   vectors.isStatic()
                       ? vectors.get()
                       : (variant.strip + kStripSlack) / variant.lanes,
                   unrolled) {}

Int ColumnStrip::firstLaneOf(Int vector, bool isWhole) const {
  const Int first = vector * variant.lanes;
  const bool areStripsEven = tiling.cellAxis < 0 || tiling.strips.is(1);
  if (isWhole || isNarrow ||
      (areStripsEven && (tiling.width % variant.lanes).is(0)))
    return tile.firstLane + first;
  return tile.firstLane + min(first, tile.width - variant.lanes);
}

/// `row` is the pass's first, counted from the tile's.
ColumnStrip::Source ColumnStrip::locate(const Point &major, const Walk &walk,
                                        Int row, int number) const {
  const int count = variant.lanes;
  const Type i32 = ir.getI32Type();
  Int index = tile.firstRow + row + walk.spacing * number;
  // Where the whole vector may be read, one row needs one bit of mask.
  const bool isUniform = !variant.packs || (tile.isShort && pack.is(1));
  const Int lanesPerRow = isUniform ? count : tile.width;
  const Int lanesLeft = (tile.rows - row) * lanesPerRow;
  const Int skipped = walk.spacing * number * lanesPerRow;
  // Written so that only one side changes from pass to pass.
  const Value iota =
      tile.isShort && isUniform ? ir.splat(0, i32, count) : ir.iota(i32, count);
  const Value reach = add(ir, iota, ir.splat(skipped, i32, count));
  Value mask = ir.compare(arith::CmpIPredicate::slt, reach,
                          ir.splat(lanesLeft, i32, count));

  Lanes loaded(count);
  if (number < walk.firstMasked) {
    mask = nullptr;
  } else if (variant.packs && !tile.isShort) {
    loaded.active = lanesLeft - skipped;
    loaded.mask = mask;
  } else if (!variant.packs) {
    index = min(index, max(tile.firstRow + tile.rows - 1, 0));
    // A first_max is not changed by seeing the last row again.
    if (frame.kernel.hasFirstMax() && frame.kernel.folds.size() == 1)
      mask = nullptr;
  }
  if (isNarrow && !variant.packs)
    loaded = Lanes::first(ir, count, tile.width);
  major.prefetchGathers(tiling.rowAxis, index, tile.firstLane, tile.width);
  Point point = major.at(tiling.rowAxis, index);
  point.hoist();
  point.prefetching(walk.prefetch, setOf(tiling.rowAxis));
  // Apart from what the passes share, neighbours differ by constants.
  const Bits rows = inLanes(ir, row, count);
  return {point, (rows + inLanes(ir, walk.spacing * number, count)).value,
          loaded, mask};
}

void ColumnStrip::foldPass(const Point &major, const Walk &walk, Int row) {
  std::vector<Source> sources;
  sources.reserve(walk.count);
  for (const int number : llvm::seq(walk.count))
    sources.push_back(locate(major, walk, row, number));

  if (variant.holdsRow || isNarrow) {
    for (int64_t first = 0; first < vectors.get(); first += kBlock)
      foldVectors(sources, first, std::min(kBlock, vectors.get() - first),
                  false);
    return;
  }
  const Int blocked = tile.width / (kBlock * variant.lanes) * kBlock;
  ir.loop(0, blocked, kBlock,
          [&](Int first) { foldVectors(sources, first, kBlock, true); });
  ir.loop(blocked, vectors, 1,
          [&](Int first) { foldVectors(sources, first, 1, false); });
}

void ColumnStrip::foldVectors(ArrayRef<Source> sources, Int first,
                              int64_t count, bool areWhole) {
  SmallVector<SmallVector<Partials, 0>> terms(count);
  for (const Source &source : sources) {
    for (const int64_t vector : llvm::seq(count)) {
      Point point = source.point.across(tiling.laneAxis,
                                        firstLaneOf(first + vector, areWhole),
                                        source.loaded);
      // One prefetch for each cache line is enough.
      if (vector * variant.lanes * narrowestBytes % kCacheLine != 0)
        point.prefetching(0, 0);
      accumulators.neutralise(
          terms[vector].emplace_back(emitTerms(point, source.row)),
          source.mask);
    }
  }
  for (const int64_t vector : llvm::seq(count))
    accumulators.add(first + vector, terms[vector]);
}

Int ColumnStrip::ahead(int64_t inWholeRows) const {
  // What follows a strip is another task's, so a short one asks for its part of
  // the next row.
  const Bool isShort =
      tiling.stripWidth * narrowestBytes <= variant.linearPrefetch;
  const Int inStrips =
      choose(isShort, tiling.width * narrowestBytes, variant.stripPrefetch);
  return choose(tiling.strips > 1, inStrips, inWholeRows);
}

void ColumnStrip::foldShort() {
  // An empty segment takes a masked pass too, which is cheaper than a branch.
  const bool masksAll = isNarrow && !frame.kernel.hasFirstMax();
  const Walk walk = {variant.unroll, pack, pack * variant.unroll,
                     masksAll || variant.packs ? 0 : 1,
                     ahead(variant.linearPrefetch)};
  const auto foldMajor = [&](Int major, Int, Int) {
    const Point point = majorAt(major);
    if (!masksAll) {
      ir.loop(0, tile.rows, walk.step,
              [&](Int row) { foldPass(point, walk, row); });
      return;
    }
    const Variable row(ir, 0);
    ir.repeat([&] {
      foldPass(point, walk, row.get());
      row.set(row.get() + walk.step);
      return row.get() < tile.rows;
    });
  };
  accumulators.fold(vectors, tile.majors, 1, std::nullopt, foldMajor);
}

ColumnStrip::Passes ColumnStrip::planPasses() const {
  const int streams = variant.streams;
  Bool isSpread = false;
  if (variant.spreadFrom)
    isSpread =
        tile.rows >= max(*variant.spreadFrom / tiling.stripWidth, streams);
  // A packed vector may reach beyond its own rows.
  const Int overhang =
      variant.packs ? ceilDiv(variant.lanes, max(tiling.width, 1)) - pack : 0;
  const Int unmasked = max(tile.rows - overhang, 0) / pack;
  const Int whole = choose(isSpread, unmasked / streams,
                           isUnrolled() ? unmasked / variant.unroll : 0);
  const Int taken = whole * choose(isSpread, streams, variant.unroll);
  const Int left = ceilDiv(tile.rows, pack) - taken;

  // Narrow rows are too little work for a pass each.
  int together = 1;
  if (isNarrow)
    together = left.isStatic() ? static_cast<int>(max(left, 1).get())
                               : std::max(variant.unroll, streams);
  const int inside = left.isStatic() ? together : 1;
  const Int prefetch = ahead(variant.linearPrefetch);
  return {.isSpread = isSpread,
          .spread = {streams, whole * pack, pack, streams,
                     ahead(variant.streamPrefetch)},
          .ordered = {variant.unroll, pack, pack * variant.unroll,
                      variant.unroll, prefetch},
          .rest = {together, pack, pack * together,
                   variant.packs ? inside - 1 : inside, prefetch},
          .whole = whole,
          .taken = taken * pack,
          .count = whole + ceilDiv(left, together)};
}

void ColumnStrip::foldRun(const Passes &passes, const Point &major, Int first,
                          Int end) {
  const auto takeWhole = [&](const Walk &walk) {
    ir.loop(first, min(end, passes.whole), 1,
            [&](Int pass) { foldPass(major, walk, pass * walk.step); });
  };
  if (!passes.whole.is(0))
    ir.when(
        passes.isSpread, [&] { takeWhole(passes.spread); },
        [&] {
          if (isUnrolled())
            takeWhole(passes.ordered);
        });
  if (!(passes.count == passes.whole).is(true))
    ir.loop(max(first, passes.whole), end, 1, [&](Int pass) {
      foldPass(major, passes.rest,
               passes.taken + (pass - passes.whole) * passes.rest.step);
    });
}

void ColumnStrip::foldLong() {
  const Passes passes = planPasses();
  if (!variant.gathersRuns) {
    accumulators.fold(vectors, tile.majors, passes.count, variant.run,
                      [&](Int major, Int first, Int end) {
                        foldRun(passes, majorAt(major), first, end);
                      });
    return;
  }
  const auto gatherRuns = [&](Int major, Int first, Int end) {
    ir.loop(first, end, 1, [&](Int run) {
      accumulators.hold(vectors.get(), [&] {
        foldRun(passes, majorAt(major), run * kFoldRun,
                min((run + 1) * kFoldRun, passes.count));
      });
    });
  };
  accumulators.fold(vectors, tile.majors, ceilDiv(passes.count, kFoldRun),
                    kCombineRun, gatherRuns);
}

/// Folds the upper half of the packed rows onto the lower until one is left.
void ColumnStrip::unpack() {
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

void ColumnStrip::drain(Sink sink) const {
  ir.loop(
      0, vectors, 1,
      [&](Int vector) {
        sink(firstLaneOf(vector, false), accumulators.get(vector));
      },
      unrolled);
}

} // namespace summa::codegen
