//===- InterleavedTiles.cpp - Several segments, side by side --------------===//

#include "CodeGen/InterleavedTiles.h"

#include "CodeGen/Shuffles.h"

namespace summa::codegen {
namespace {

/// What a stream that has no tile left gives as the rows left in its run.
constexpr int64_t kEnded = INT64_MAX;
constexpr int64_t kBlock = ColumnStrip::kBlock;

/// An i64 for each stream.
class PerStream {
public:
  explicit PerStream(const Frame &frame)
      : ir(frame.ir),
        buffer(Buffer::onStack(ir, ir.getI64Type(), frame.variant.streams)) {}
  Int operator[](Int stream) const { return {ir, buffer.load(ir, stream, 1)}; }
  void set(Int stream, Int number) const {
    buffer.store(ir, stream, 1, ir(number));
  }

private:
  Ir &ir;
  Buffer buffer;
};

class Interleaver {
public:
  using Deliver = function_ref<void(const Tile &, Drain)>;

  Interleaver(const Frame &frame, const Tiling &tiling, Int task)
      : frame(frame), ir(frame.ir), tiling(tiling),
        streams(frame.variant.streams), lanes(frame.variant.lanes),
        firstWindow(task * streams), vectors(ceilDiv(tiling.width, lanes)),
        room(vectors.isStatic() ? vectors.get()
                                : ceilDiv(frame.variant.strip, lanes).get()),
        accumulators(frame, lanes, streams * room, kBlock) {}

  void run(Deliver deliver);

private:
  Slots slotsOf(Int stream) const { return {vectors, stream * room}; }
  /// The last vector steps back to end with the row.
  Int firstLaneOf(Int vector) const {
    return min(vector * lanes, tiling.width - lanes);
  }
  Tile tileOf(Int stream) const {
    return tiling.chunkAt({.point = Point(frame), .width = tiling.width},
                          {segments[stream], firstRows[stream]});
  }
  void startTile(Int stream, const Tiling::Place &place);
  void startRun(Int stream, Int rowsLeftInTile);
  void endRun(Int stream, Deliver deliver);
  /// Folds the next `count` rows of each of some streams.
  void foldRows(ArrayRef<Int> some, Int count);

  const Frame &frame;
  Ir &ir;
  const Tiling &tiling;
  int streams, lanes;
  Int firstWindow, vectors;
  /// The slots that a stream has.
  int64_t room;
  Accumulators accumulators;
  /// Where a stream's tile starts, its next row, and the rows left in its run.
  PerStream segments{frame}, firstRows{frame}, rows{frame}, left{frame};
};

void Interleaver::startTile(Int stream, const Tiling::Place &place) {
  segments.set(stream, place.segment);
  firstRows.set(stream, place.row);
  rows.set(stream, place.row);
  ir.when(
      tiling.isIn(place, firstWindow + stream),
      [&] {
        accumulators.clear(slotsOf(stream));
        startRun(stream, tileOf(stream).rows);
      },
      [&] { left.set(stream, kEnded); });
}

void Interleaver::startRun(Int stream, Int rowsLeftInTile) {
  left.set(stream, accumulators.hasTotals()
                       ? min(rowsLeftInTile, frame.variant.run)
                       : rowsLeftInTile);
}

void Interleaver::endRun(Int stream, Deliver deliver) {
  const Tile tile = tileOf(stream);
  const Slots slots = slotsOf(stream);
  const Int taken = rows[stream] - tile.firstRow;
  const Bool isLong = tile.rows > frame.variant.run;
  accumulators.clearTotals(slots, isLong & (taken == frame.variant.run));
  accumulators.flush(slots, isLong);
  ir.when(
      taken < tile.rows, [&] { startRun(stream, tile.rows - taken); },
      [&] {
        accumulators.takeTotals(slots, isLong);
        deliver(tile, [&](ColumnStrip::Sink sink) {
          ir.loop(0, vectors, 1, [&](Int vector) {
            sink(firstLaneOf(vector), accumulators.get(slots.first + vector));
          });
        });
        startTile(stream, tiling.after({segments[stream], tile.firstRow}));
      });
}

void Interleaver::foldRows(ArrayRef<Int> some, Int count) {
  struct Source {
    Int slot;
    Point segment;
    Int firstRow, next;
  };
  std::vector<Source> sources;
  for (const Int stream : some) {
    sources.push_back({slotsOf(stream).first,
                       Point(frame).at(kSegmentAxis, segments[stream]),
                       firstRows[stream], rows[stream]});
    rows.set(stream, rows[stream] + count);
    left.set(stream, left[stream] - count);
  }
  ir.loop(0, count, 1, [&](Int step) {
    const auto foldVectors = [&](Int first, int64_t together, bool areWhole) {
      for (const Source &source : sources) {
        const Int row = source.next + step;
        for (const int64_t number : llvm::seq(together)) {
          const Int vector = first + number;
          Point point =
              source.segment.at(tiling.rowAxis, row)
                  .across(tiling.laneAxis,
                          areWhole ? vector * lanes : firstLaneOf(vector),
                          lanes);
          accumulators.add(
              source.slot + vector,
              emitTerms(point,
                        inLanes(ir, row - source.firstRow, lanes).value));
        }
      }
    };
    const Int blocked = tiling.width / (kBlock * lanes) * kBlock;
    ir.loop(0, blocked, kBlock,
            [&](Int first) { foldVectors(first, kBlock, true); });
    ir.loop(
        blocked, vectors, 1, [&](Int first) { foldVectors(first, 1, false); },
        kBlock);
  });
}

void Interleaver::run(Deliver deliver) {
  ir.loop(0, streams, 1, [&](Int stream) {
    startTile(stream, tiling.firstIn(firstWindow + stream));
  });
  const auto all = llvm::to_vector_of<Int>(llvm::seq<int64_t>(streams));
  ir.repeat([&] {
    // The stream whose run ends first.
    Int next = 0, least = left[0], most = least;
    for (const Int stream : llvm::drop_begin(all)) {
      next = choose(left[stream] < least, stream, next);
      least = min(least, left[stream]);
      most = max(most, left[stream]);
    }
    const Bool hasTile = least != kEnded;
    ir.when(hasTile, [&] {
      // Once a window is done, the others take turns.
      ir.when(
          most != kEnded, [&] { foldRows(all, least); },
          [&] { foldRows(next, least); });
      endRun(next, deliver);
    });
    return hasTile;
  });
}

} // namespace

void foldInterleavedTiles(const Frame &frame, const Tiling &tiling, Int task,
                          function_ref<void(const Tile &, Drain)> deliver) {
  Interleaver(frame, tiling, task).run(deliver);
}

} // namespace summa::codegen
