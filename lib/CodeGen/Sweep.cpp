//===- Sweep.cpp - Launches that store or check at every kept point -------===//
//
// What is the same in all rows of a tile, such as a scaled gradient, is
// computed once into a strip on the stack. Where rows are narrower than a
// vector, its lanes run on through several of them. A fill writes a few
// far-apart rows in lockstep, since one stream of stores waits for each line.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Forms.h"
#include "CodeGen/Tasks.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace summa::kernel;

namespace summa::codegen {
namespace {

/// So many vectors of a row are emitted without a loop.
constexpr int64_t kMaxUnrolled = 2;

class SweepEmitter {
public:
  SweepEmitter(const Frame &frame, const Tiling &tiling);

  void sweep(const Tile &tile) { span ? sweepPacked(tile) : sweepRows(tile); }
  void finish(Value failed);

private:
  Bool shouldStream() const;
  /// The body gets each vector of a row, from so many pieces of it in turn, and
  /// where in the tile it starts.
  void forEachVector(const Tile &tile, int pieces,
                     function_ref<void(Int, const Lanes &)> body) const;
  void sweepRows(const Tile &tile);
  void sweepPacked(const Tile &tile);
  void run(Point &point);

  const Frame &frame;
  Ir &ir;
  const Variant &variant;
  const Tiling &tiling;
  Bool streams = false;
  /// If the variant packs; then also the whole rows in a vector.
  std::optional<Span> span;
  Int pack;
  /// One for each hoisted value.
  SmallVector<Buffer> strips;
  /// An i32 for each lane, set once an assert has failed there.
  Buffer failures;
};

SweepEmitter::SweepEmitter(const Frame &frame, const Tiling &tiling)
    : frame(frame), ir(frame.ir), variant(frame.variant), tiling(tiling),
      failures(Buffer::onStack(ir, ir.getI32Type(), variant.lanes)) {
  streams = shouldStream();
  const Int width = tiling.width;
  if (variant.packs) {
    span.emplace(frame, tiling.rowAxis, variant.lanes);
    pack = variant.lanes / width;
  }
  const int64_t room = (width <= variant.strip).is(true)
                           ? roundUp(width, variant.lanes).get()
                           : variant.strip + kStripSlack;
  for (const Value value : tiling.hoisted)
    strips.push_back(Buffer::onStack(ir, value.getType(), room));
  failures.store(ir, 0, variant.lanes, ir.zero(ir.getI32Type()));
}

/// A large output is written past the cache, if that is done in whole lines.
Bool SweepEmitter::shouldStream() const {
  if (!variant.streamFrom || frame.kernel.stores.empty())
    return false;
  // Packed vectors overlap or are masked, unless a long tile fills them.
  if (variant.packs && frame.kernel.isRagged())
    return false;
  Bool hasRows = true;
  if (tiling.rowAxis >= 0)
    hasRows =
        frame.extent(tiling.rowAxis) / variant.streams >= frame.segments();
  const Int least =
      choose(hasRows, variant.streamFillFrom.value_or(*variant.streamFrom),
             *variant.streamFrom);
  Bool isWorthwhile = true;
  for (StoreOp store : frame.kernel.stores) {
    const Buffer &buffer = frame.host.buffers.at(store.getBuffer());
    isWorthwhile =
        isWorthwhile & (buffer.count >= least / buffer.elementBytes());
    if (tiling.rowAxis < 0)
      continue;
    Int run = tiling.width;
    if (variant.packs) {
      isWorthwhile = isWorthwhile & (variant.lanes % run == 0);
      run = run * frame.extent(tiling.rowAxis);
    }
    isWorthwhile =
        isWorthwhile & (run * buffer.elementBytes() % kCacheLine == 0);
  }
  return isWorthwhile;
}

void SweepEmitter::forEachVector(
    const Tile &tile, int pieces,
    function_ref<void(Int, const Lanes &)> body) const {
  const int lanes = variant.lanes;
  if (variant.isNarrow) {
    body(0, Lanes::first(ir, lanes, tile.width));
    return;
  }
  // A piece is whole cache lines, so none is written in two halves.
  const int64_t unit =
      pieces == 1 ? lanes : std::max<int64_t>(lanes, kCacheLine / 2);
  Int units = tile.width / (unit * pieces);
  // Pieces that lie a power of two apart would compete for one set of the
  // cache.
  if (pieces > 1)
    units = max(units - (units + 1) % 2, 0);
  const Int pieceWidth = units * unit;
  ir.loop(
      0, pieceWidth, lanes,
      [&](Int first) {
        for (const int piece : llvm::seq(pieces))
          body(first + pieceWidth * piece, lanes);
      },
      pieces == 1 ? kMaxUnrolled : 1);

  const Int done = pieceWidth * pieces;
  const auto stepBack = [&] {
    ir.loop(done, tile.width, lanes,
            [&](Int first) { body(min(first, tile.width - lanes), lanes); });
  };
  const auto stopShort = [&] {
    if (!variant.masksTail || lanes == 1)
      ir.loop(done, tile.width, 1, [&](Int index) { body(index, 1); });
    else
      ir.loop(done, tile.width, lanes, [&](Int first) {
        body(first, Lanes::first(ir, lanes, tile.width - first));
      });
  };
  ir.when(Bool(variant.stepsBack) & (tile.width >= lanes), stepBack, stopShort);
}

void SweepEmitter::run(Point &point) {
  const Lanes &lanes = point.lanes();
  point.store(lanes.count == variant.lanes ? streams : false);
  for (AssertOp check : frame.kernel.asserts) {
    const Value before = failures.load(ir, 0, lanes.count);
    const Value holds = point.emitLanes(check.getCondition());
    Value after = ir.select(holds, before, ir.integer(before.getType(), 1));
    if (lanes.mask)
      after = ir.select(lanes.mask, after, before);
    failures.store(ir, 0, lanes.count, after);
  }
}

void SweepEmitter::sweepPacked(const Tile &tile) {
  const int lanes = variant.lanes;
  Point outer = tile.point.across(*span, Lanes::first(ir, lanes, tile.width));
  outer.hoist();
  const auto visit = [&](Int row, const Lanes &active) {
    Point point =
        outer.at(tiling.rowAxis, tile.firstRow + row).across(*span, active);
    run(point.prefetching(variant.linearPrefetch, setOf(tiling.rowAxis)));
  };
  // Lanes beyond a vector's whole rows are points of the next row, and need no
  // mask. Only the last vectors do, and cost no branch however short a tile is.
  const Int step = pack * tile.width;
  const Int margin = step * (variant.unroll - 1) + lanes;
  const Variable row(ir, 0);
  const Variable left(ir, tile.rows * tile.width);
  ir.when(left.get() > margin, [&] {
    ir.repeat([&] {
      visit(row.get(), lanes);
      row.set(row.get() + pack);
      left.set(left.get() - step);
      return left.get() > margin;
    });
  });
  for (const int vector : llvm::seq(variant.unroll)) {
    const Lanes active = Lanes::first(ir, lanes, left.get() - step * vector);
    visit(row.get() + pack * vector, active);
  }
}

void SweepEmitter::sweepRows(const Tile &tile) {
  Point outer = tile.point;
  outer.hoist();
  const auto across = [&](const Point &row, Int first, const Lanes &lanes) {
    return row.across(tiling.laneAxis, tile.firstLane + first, lanes);
  };
  if (!strips.empty())
    forEachVector(tile, 1, [&](Int first, const Lanes &lanes) {
      Point point = across(outer, first, lanes);
      for (const auto [value, strip] : llvm::zip_equal(tiling.hoisted, strips))
        strip.store(ir, first, lanes.count, point.emit(value));
    });

  const Int prefetch =
      variant.streams > 1 ? variant.streamPrefetch : variant.linearPrefetch;
  const AxisSet rowSet = tiling.rowAxis < 0 ? 0 : setOf(tiling.rowAxis);
  const auto rowAt = [&](Int index) {
    Point row =
        rowSet ? outer.at(tiling.rowAxis, tile.firstRow + index) : outer;
    if (rowSet && variant.lanes > 1)
      outer.prefetchGathers(tiling.rowAxis, tile.firstRow + index,
                            tile.firstLane, tile.width);
    row.hoist();
    return row.prefetching(prefetch, rowSet);
  };
  // Streams are far-apart rows, or else pieces of the only one.
  const int pieces = rowSet ? 1 : variant.streams;
  const auto sweepTogether = [&](ArrayRef<Point> rows) {
    forEachVector(tile, pieces, [&](Int first, const Lanes &lanes) {
      SmallVector<Value> held;
      for (const Buffer &strip : strips)
        held.push_back(strip.load(ir, first, lanes.count));
      for (const Point &row : rows) {
        Point point = across(row, first, lanes);
        for (const auto [value, known] : llvm::zip_equal(tiling.hoisted, held))
          point.bind(value, known);
        run(point);
      }
    });
  };
  // Stores past the cache wait for no line, and must complete one at a time.
  const Int spacing = rowSet && variant.streams > 1
                          ? choose(streams, 0, tile.rows / variant.streams)
                          : 0;
  ir.loop(0, spacing, 1, [&](Int index) {
    std::vector<Point> rows;
    rows.reserve(variant.streams);
    for (const int stream : llvm::seq(variant.streams))
      rows.push_back(rowAt(index + spacing * stream));
    sweepTogether(rows);
  });
  ir.loop(spacing * variant.streams, tile.rows, 1,
          [&](Int index) { sweepTogether(rowAt(index)); });
}

void SweepEmitter::finish(Value failed) {
  ir.when(streams & !frame.scope.isNested, [&] { emitStoreFence(ir); });
  if (frame.kernel.asserts.empty())
    return;
  Value any = failures.load(ir, 0, variant.lanes);
  if (variant.lanes > 1)
    any = ir.make<vector::ReductionOp>(vector::CombiningKind::OR, any);
  ir.when(Int(ir, ir.resize(any, ir.getI64Type())) != 0, [&] {
    LLVM::StoreOp::create(ir, ir(Int(1)), failed, sizeof(int64_t))
        .setOrdering(LLVM::AtomicOrdering::monotonic);
  });
}

} // namespace

void emitSweep(const Frame &frame, const Tiling &tiling, Value failed,
               Int task) {
  SweepEmitter emitter(frame, tiling);
  tiling.forEachTile(task, [&](const Tile &tile) { emitter.sweep(tile); });
  emitter.finish(failed);
}

} // namespace summa::codegen
