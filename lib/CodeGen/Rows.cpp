//===- Rows.cpp - Folds along the contiguous axis -------------------------===//
//
// A thread folds several tiles in lockstep, one accumulator each: the adder
// gets independent chains, and the folds across lanes share their shuffles.
// Long rows lie far apart, so that the memory system gets several streams.
// Short ones are neighbours, and as many as a vector has lanes are finished at
// once.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Forms.h"
#include "CodeGen/NarrowSums.h"
#include "CodeGen/Shuffles.h"

namespace summa::codegen {
namespace {

/// So many vectors of a short row are emitted without a loop.
constexpr int64_t kUnrolledSteps = 8;

class RowEmitter {
public:
  RowEmitter(const Frame &frame, const Tiling &tiling, ArrayRef<Tile> tiles,
             Int prefetch)
      : frame(frame), ir(frame.ir), variant(frame.variant), tiling(tiling),
        tiles(tiles), prefetch(prefetch),
        stepWidth(int64_t{variant.lanes} * variant.unroll),
        narrowestBytes(frame.kernel.shape().narrowestBytes),
        accumulators(frame, variant.accumulatorLanes(), variant.streams,
                     variant.streams) {}

  void fold();
  /// One fold's accumulators, by tile.
  SmallVector<Value> vectorsOf(size_t fold) const;
  void deliver(const Finisher &finisher) const;

private:
  void foldMajor(Int major, Int first, Int end);
  /// With a length, lanes beyond it are masked.
  void foldStep(size_t stream, const Point &point, Int step, const Lanes &all,
                std::optional<Int> length);

  const Frame &frame;
  Ir &ir;
  const Variant &variant;
  const Tiling &tiling;
  ArrayRef<Tile> tiles;
  Int prefetch;
  int64_t stepWidth, narrowestBytes;
  Accumulators accumulators;
  /// The most that any tile has.
  Int majors, longest;
};

void RowEmitter::foldStep(size_t stream, const Point &point, Int step,
                          const Lanes &all, std::optional<Int> length) {
  const int64_t vectorBytes = variant.lanes * narrowestBytes;
  SmallVector<Partials> terms;
  for (const int vector : llvm::seq(variant.unroll)) {
    const Int first = step * stepWidth + vector * variant.lanes;
    const Lanes lanes =
        length ? Lanes::first(ir, variant.lanes, *length - first) : all;
    if ((lanes.active <= 0).is(true))
      continue;
    // Masking out a page that is not mapped takes hundreds of cycles, so a
    // tile that has ended goes back to its start.
    const Int place = length ? choose(lanes.active > 0, first, 0) : first;
    Point at =
        point.across(tiling.laneAxis, tiles[stream].firstRow + place, lanes);
    // One prefetch for each cache line is enough.
    const Int number = step.isStatic() ? first / variant.lanes : vector;
    if ((number * vectorBytes % kCacheLine).is(0))
      at.prefetching(prefetch, 0);
    if (variant.group > 1) {
      terms.push_back(sumLaneGroups(frame, at));
      continue;
    }
    accumulators.neutralise(terms.emplace_back(emitTerms(at, nullptr)),
                            lanes.mask);
  }
  if (!terms.empty())
    accumulators.add(static_cast<int64_t>(stream), terms);
}

void RowEmitter::foldMajor(Int major, Int first, Int end) {
  SmallVector<Point> points;
  SmallVector<Int> lengths;
  Int shortest = longest;
  for (const Tile &tile : tiles) {
    // A tile that has run out of majors stays at its last, fully masked.
    const bool isFull = (tile.majors == majors).is(true);
    points.push_back(tile.point.at(
        tiling.majorAxes,
        tile.firstMajor + (isFull ? major : min(major, tile.majors - 1))));
    points.back().hoist();
    lengths.push_back(isFull ? tile.rows
                             : choose(major < tile.majors, tile.rows, 0));
    shortest = min(shortest, lengths.back());
  }

  const Int whole = shortest / stepWidth;
  Bool areAligned = true;
  for (const auto [tile, point] : llvm::zip_equal(tiles, points))
    areAligned = areAligned &
                 startsAligned(frame, point.at(tiling.laneAxis, tile.firstRow));
  withAlignment(frame, areAligned, [&](const Lanes &lanes) {
    ir.loop(
        first, min(end, whole), 1,
        [&](Int step) {
          for (const auto [stream, point] : llvm::enumerate(points))
            foldStep(stream, point, step, lanes, std::nullopt);
        },
        variant.form == Form::ShortRows ? kUnrolledSteps : 1);
  });
  const auto foldMasked = [&](Int step) {
    for (const auto [stream, point] : llvm::enumerate(points))
      foldStep(stream, point, step, variant.lanes, lengths[stream]);
  };
  if (!(shortest == longest).is(true))
    ir.loop(max(first, whole), end, 1, foldMasked);
  else if (!(longest % stepWidth).is(0))
    ir.when(whole < end, [&] { foldMasked(whole); });
}

void RowEmitter::fold() {
  majors = tiles.front().majors;
  longest = tiles.front().rows;
  for (const Tile &tile : tiles) {
    majors = max(majors, tile.majors);
    longest = max(longest, tile.rows);
  }
  accumulators.fold(
      variant.streams, majors, ceilDiv(longest, stepWidth),
      variant.form == Form::ShortRows ? std::nullopt : std::optional(kFoldRun),
      [&](Int major, Int first, Int end) { foldMajor(major, first, end); });
}

SmallVector<Value> RowEmitter::vectorsOf(size_t fold) const {
  SmallVector<Value> vectors;
  for (const int stream : llvm::seq(variant.streams))
    vectors.push_back(accumulators.get(stream)[fold].value);
  return vectors;
}

void RowEmitter::deliver(const Finisher &finisher) const {
  SmallVector<Partials> streams(variant.streams);
  for (const size_t fold : llvm::seq(frame.kernel.folds.size())) {
    const Value folded =
        foldAcrossLanes(ir, frame.kernel.combinerOf(fold), vectorsOf(fold));
    for (const int stream : llvm::seq(variant.streams))
      streams[stream].push_back(
          {ir.shuffle(folded, folded, 1, [&](int) { return stream; }),
           nullptr});
  }
  for (const auto [tile, partials] : llvm::zip_equal(tiles, streams))
    finisher.deliver(tile, tile.point, partials);
}

} // namespace

void emitRows(const Frame &frame, const Tiling &tiling,
              const Finisher &finisher, Int task) {
  tiling.forEachGroup(task, [&](ArrayRef<Tile> tiles) {
    RowEmitter emitter(frame, tiling, tiles, frame.variant.streamPrefetch);
    emitter.fold();
    emitter.deliver(finisher);
  });
}

void emitShortRows(const Frame &frame, const Tiling &tiling,
                   const Finisher &finisher, Int task) {
  Ir &ir = frame.ir;
  const Variant &variant = frame.variant;
  const int lanes = variant.accumulatorLanes();
  const int groups = lanes / variant.streams;
  // The rows of a group are not read in order, so all of the next is asked for.
  const Int prefetch = variant.linearPrefetch == 0
                           ? 0
                           : max(variant.linearPrefetch,
                                 tiling.cell * variant.streams *
                                     frame.kernel.shape().narrowestBytes);
  // By fold: a vector for each group of rows. Unrolling would multiply the
  // code.
  SmallVector<Buffer, 2> merged;
  for (const kernel::FoldOp fold : frame.kernel.folds)
    merged.push_back(
        Buffer::onStack(ir, termType(fold), int64_t{groups} * lanes));

  const auto foldGroup = [&](const Point &outer, Int first, Int group) {
    std::vector<Tile> rows;
    const Int start = first + group * variant.streams;
    for (const int row : llvm::seq(variant.streams))
      rows.push_back({.point = outer.at(tiling.cellAxis, start + row),
                      .rows = tiling.cell});
    RowEmitter emitter(frame, tiling, rows, prefetch);
    emitter.fold();
    for (const auto [fold, buffer] : llvm::enumerate(merged))
      buffer.store(ir, group * lanes, lanes,
                   mergeRows(ir, frame.kernel.combinerOf(fold),
                             emitter.vectorsOf(fold)));
  };
  tiling.forEachTile(task, [&](const Tile &tile) {
    Point outer = tile.point;
    outer.hoist();
    outer.hoist(frame.kernel.stored);
    ir.loop(0, tile.rows, lanes, [&](Int wanted) {
      // The last vector steps back to end with the tile.
      const Int first = tile.firstRow + min(wanted, tile.rows - lanes);
      ir.loop(0, groups, 1, [&](Int group) { foldGroup(outer, first, group); });
      Partials partials;
      for (const auto [fold, buffer] : llvm::enumerate(merged)) {
        SmallVector<Value> vectors;
        for (const int group : llvm::seq(groups))
          vectors.push_back(buffer.load(ir, int64_t{group} * lanes, lanes));
        partials.push_back({mergeRows(ir, frame.kernel.combinerOf(fold),
                                      vectors, variant.streams),
                            nullptr});
      }
      finisher.deliver(tile, outer.across(tiling.cellAxis, first, lanes),
                       partials);
    });
  });
}

} // namespace summa::codegen
