//===- Columns.cpp - Folds across the contiguous axis ---------------------===//
//
// A tile is folded into a strip of accumulators. One of a few wide rows needs
// none: some vectors at a time go down it in registers.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Cells.h"
#include "CodeGen/ColumnStrip.h"
#include "CodeGen/Forms.h"
#include "CodeGen/InterleavedTiles.h"

using namespace mlir;

namespace summa::codegen {
namespace {

using Sink = ColumnStrip::Sink;
constexpr int64_t kBlock = ColumnStrip::kBlock;

/// The rows in one vector.
Int packOf(const Frame &frame, const Tiling &tiling) {
  if (!frame.variant.packs)
    return 1;
  const Int width = tiling.width;
  const Int fitting = frame.variant.lanes / max(width, 1);
  if (width.isStatic() || frame.ir.machine.permutes(frame.variant.lanes))
    return fitting;
  // Sorting lanes by a dynamic width goes through memory; few rows cannot pay.
  return choose(frame.count(frame.kernel.reduced) >=
                    frame.segments() * frame.variant.streams * 2,
                fitting, 1);
}

/// For a tile of one major, and of a vector's width at least.
void foldShortTile(const Frame &frame, const Tiling &tiling, const Tile &tile,
                   Sink sink) {
  Ir &ir = frame.ir;
  const int lanes = frame.variant.lanes;
  const int64_t vectorBytes = lanes * frame.kernel.shape().narrowestBytes;
  const Point major = tile.point.at(tiling.majorAxes, tile.firstMajor);
  const auto foldBlock = [&](Int first, int64_t count, bool isWhole) {
    SmallVector<Int> starts;
    for (const int64_t vector : llvm::seq(count)) {
      const Int start = first + vector * lanes;
      starts.push_back(tile.firstLane +
                       (isWhole ? start : min(start, tile.width - lanes)));
    }
    Accumulators sums(frame, lanes, count, count);
    sums.fold(count, 1, tile.rows, std::nullopt, [&](Int, Int, Int end) {
      ir.loop(0, end, 1, [&](Int index) {
        Point row = major.at(tiling.rowAxis, tile.firstRow + index);
        row.hoist();
        for (const int64_t vector : llvm::seq(count)) {
          Point point = row.across(tiling.laneAxis, starts[vector], lanes);
          if (vector * vectorBytes % kCacheLine == 0)
            point.prefetching(frame.variant.linearPrefetch,
                              setOf(tiling.rowAxis));
          sums.add(vector, emitTerms(point, inLanes(ir, index, lanes).value));
        }
      });
    });
    for (const int64_t vector : llvm::seq(count))
      sink(starts[vector], sums.get(vector));
  };
  const Int blocked = tile.width / (kBlock * lanes) * (kBlock * lanes);
  ir.loop(0, blocked, kBlock * lanes,
          [&](Int first) { foldBlock(first, kBlock, true); });
  const Int rest = ceilDiv(tile.width - blocked, lanes);
  const int64_t count = rest.isStatic() ? rest.get() : kBlock / 2;
  if (count != 0)
    ir.loop(blocked, tile.width, count * lanes,
            [&](Int first) { foldBlock(first, count, false); });
}

void foldTile(const Frame &frame, const Tiling &tiling, const Tile &tile,
              Int pack, Sink sink) {
  const auto inStrip = [&] {
    ColumnStrip strip(frame, tiling, tile, pack);
    strip.fold();
    strip.unpack();
    strip.drain(sink);
  };
  Bool isShort = false;
  if (frame.variant.shortPoints)
    isShort = frame.kernel.isRagged()
                  ? tile.isShort
                  : (tile.rows <= tiling.shortRows) & (tile.majors == 1);
  frame.ir.when(
      isShort, [&] { foldShortTile(frame, tiling, tile, sink); }, inStrip);
}

/// Each column of the tile is a result.
void emitKeptColumns(const Frame &frame, const Tiling &tiling,
                     const Finisher &finisher, const Tile &tile, Drain drain) {
  Ir &ir = frame.ir;
  const Variant &variant = frame.variant;
  const int count = variant.isNarrow && tile.width.isStatic()
                        ? ir.machine.lanesFor(static_cast<int>(
                              llvm::PowerOf2Ceil(tile.width.get())))
                        : variant.lanes;
  const Lanes lanes =
      variant.isNarrow ? Lanes::first(ir, count, tile.width) : count;
  const auto lowLanes = [&](Value vector) {
    return ir.shuffle(vector, vector, count, [](int lane) { return lane; });
  };
  // An empty segment's row is still 0, and becomes -1.
  const Int firstRow = choose(tile.rows > 0, tile.firstRow, -1);
  Point outer = tile.point;
  outer.hoist(frame.kernel.stored);
  drain([&](Int firstLane, Partials partials) {
    for (Partial &partial : partials) {
      partial.value = lowLanes(partial.value);
      if (!partial.row)
        continue;
      const Value row = ir.resize(lowLanes(partial.row), ir.getI64Type());
      partial.row = add(ir, row, ir.splat(firstRow, ir.getI64Type(), count));
    }
    finisher.deliver(tile, outer.across(tiling.laneAxis, firstLane, lanes),
                     partials);
  });
}

/// The columns of the tile are whole cells, which remain to be folded.
void emitColumnsOfCells(const Frame &frame, const Tiling &tiling,
                        const Finisher &finisher, const Tile &tile, Int pack,
                        const CellFolder &folder) {
  Ir &ir = frame.ir;
  SmallVector<Buffer, 2> sums;
  for (const kernel::FoldOp fold : frame.kernel.folds)
    sums.push_back(
        Buffer::onStack(ir, termType(fold), frame.variant.strip + kStripSlack));
  foldTile(
      frame, tiling, tile, pack, [&](Int firstLane, const Partials &partials) {
        for (const auto [partial, buffer] : llvm::zip_equal(partials, sums))
          buffer.store(ir, firstLane - tile.firstLane, frame.variant.lanes,
                       partial.value);
      });
  const auto read = [&](Int index, const Lanes &lanes) {
    Partials terms;
    for (const Buffer &buffer : sums)
      terms.push_back({buffer.load(ir, index, lanes.count), nullptr});
    return terms;
  };
  const Int first = tile.firstLane / tiling.cell;
  folder.run(tile, first, tile.width / tiling.cell, read, finisher);
}

/// No row comes before the first few of a gather to prefetch them, and a small
/// batch has few others.
void prefetchFirstRows(const Frame &frame, const Tiling &tiling, Int task) {
  if (!frame.kernel.isRagged() ||
      frame.kernel.rowGathers(tiling.rowAxis).empty())
    return;
  const Int rows = min(frame.extent(tiling.rowAxis), kGatherAhead);
  frame.ir.loop(0, choose(task == 0, rows, 0), 1, [&](Int row) {
    Point(frame).prefetchGathers(tiling.rowAxis, row - kGatherAhead, 0,
                                 tiling.width);
  });
}

} // namespace

void emitColumns(const Frame &frame, const Tiling &tiling,
                 const Finisher &finisher, Int task) {
  if (frame.variant.interleaves) {
    foldInterleavedTiles(
        frame, tiling, task, [&](const Tile &tile, Drain drain) {
          emitKeptColumns(frame, tiling, finisher, tile, drain);
        });
    return;
  }
  prefetchFirstRows(frame, tiling, task);
  const Int pack = packOf(frame, tiling);
  std::optional<CellFolder> folder;
  if (frame.variant.cellAxes > 0)
    folder.emplace(frame, tiling);
  tiling.forEachTile(task, [&](const Tile &tile) {
    if (folder)
      emitColumnsOfCells(frame, tiling, finisher, tile, pack, *folder);
    else
      emitKeptColumns(frame, tiling, finisher, tile, [&](Sink sink) {
        foldTile(frame, tiling, tile, pack, sink);
      });
  });
}

} // namespace summa::codegen
