//===- GroupedColumns.cpp - Sums of i8 and i16 across the contiguous axis -===//
//
// One vector at a time walks down a run of rows, and adds them at twice their
// width, where so few cannot overflow. Only the run's sum is widened further.
//
// Rows that follow one another can be read as fewer, longer ones. A *step* is
// as many as fill whole vectors, which then stay aligned: 4 rows of 96 bytes
// are 3 vectors of 128. The rows of a step are added up once, at the end.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Forms.h"
#include "CodeGen/NarrowSums.h"

using namespace mlir;

namespace summa::codegen {
namespace {

/// The sum of so many i8 fits an i16.
constexpr int64_t kRun = 256;
/// Adding up a step's rows costs about as much as so many unaligned steps lose.
constexpr int64_t kLeastAlignedSteps = 32;
/// The same for steps that only fill more lanes of one vector.
constexpr int64_t kLeastFilledSteps = 4;

/// The rows in one step: a power of two.
Int rowsPerStep(const Frame &frame, const Tiling &tiling) {
  const Variant &variant = frame.variant;
  if (!variant.packs)
    return 1;
  const Int width = frame.extent(tiling.laneAxis);
  const Int rows = frame.extent(tiling.rowAxis);
  Int pack = 1;
  for (int64_t count = 2; count <= variant.lanes; count *= 2) {
    const Int span = width * count;
    const Bool fills = span <= variant.lanes;
    const Bool endsWhole = span % variant.lanes == 0;
    const Bool isFirst = width * (count / 2) % variant.lanes != 0;
    const Bool fits = span <= variant.strip;
    const Int steps = choose(fills, kLeastFilledSteps, kLeastAlignedSteps);
    const Bool pays = rows >= frame.segments() * steps * count;
    pack = choose(pays & (fills | (endsWhole & isFirst & fits)), count, pack);
  }
  return pack;
}

class GroupedColumnEmitter {
public:
  GroupedColumnEmitter(const Frame &frame, const Tiling &tiling,
                       const Tile &tile, Int pack);

  void fold() const;
  void unpack() const;
  void deliver(const Finisher &finisher) const;

private:
  /// The steps that a vector which ends beyond its step can be loaded from.
  Int overlappingSteps() const;
  /// Adds the steps [first, end) of the vector at `lane`. Only those below
  /// `whole` are read without a mask.
  void foldRun(const Point &major, Int lane, Int first, Int whole, Int end,
               Bool isAligned) const;
  void foldSteps(const Point &major, Int lane, Int first, int count,
                 const Lanes &lanes) const;
  Point rowAt(const Point &major, Int step) const {
    return major.at(tiling.rowAxis, tile.firstRow + step * pack);
  }
  /// `index` is a multiple of the term's lanes.
  void addTo(const Buffer &sums, Int index, Value term) const {
    const Lanes lanes = Lanes::aligned(laneCount(term));
    const Value wide = ir.resize(term, sums.element);
    sums.store(ir, index, lanes, add(ir, sums.load(ir, index, lanes), wide));
  }

  const Frame &frame;
  Ir &ir;
  const Variant &variant;
  const Tiling &tiling;
  const Tile &tile;
  /// The rows and the lanes in one step.
  Int pack, span;
  /// All lanes of a vector of totals.
  Lanes wideLanes;
  /// By fold: one vector for the current run, and the totals of a step.
  SmallVector<Buffer, 2> runs, totals;
};

GroupedColumnEmitter::GroupedColumnEmitter(const Frame &frame,
                                           const Tiling &tiling,
                                           const Tile &tile, Int pack)
    : frame(frame), ir(frame.ir), variant(frame.variant), tiling(tiling),
      tile(tile), pack(pack), span(pack * tile.width),
      wideLanes(Lanes::aligned(variant.accumulatorLanes())) {
  const Type doubled = ir.getIntegerType(64 / variant.group);
  const int64_t most =
      span.isStatic() ? span.get() : variant.strip + kStripSlack;
  // `unpack` reads up to a vector beyond the step.
  const int64_t room = roundUp(most + wideLanes.count, variant.lanes).get();
  for (const kernel::FoldOp fold : frame.kernel.folds) {
    runs.push_back(Buffer::onStack(ir, doubled, variant.lanes));
    totals.push_back(Buffer::onStack(ir, termType(fold), room));
  }
}

void GroupedColumnEmitter::foldSteps(const Point &major, Int lane, Int first,
                                     int count, const Lanes &lanes) const {
  SmallVector<SmallVector<Value>, 2> terms(runs.size());
  for (const int step : llvm::seq(count)) {
    Point point = rowAt(major, first + step)
                      .across(tiling.laneAxis, tile.firstLane + lane, lanes);
    for (const auto [fold, summand] :
         llvm::enumerate(emitSummands(frame, point)))
      terms[fold].push_back(ir.resize(summand, runs[fold].element));
  }
  for (const auto [run, term] : llvm::zip_equal(runs, terms))
    addTo(run, 0, combine(ir, kernel::Combiner::Sum, term));
}

void GroupedColumnEmitter::foldRun(const Point &major, Int lane, Int first,
                                   Int whole, Int end, Bool isAligned) const {
  for (const Buffer &run : runs)
    run.store(ir, 0, variant.lanes, ir.zero(run.element));
  const Int rest = whole - (whole - first) % variant.unroll;
  withAlignment(frame, isAligned, [&](const Lanes &lanes) {
    ir.loop(first, rest, variant.unroll, [&](Int step) {
      foldSteps(major, lane, step, variant.unroll, lanes);
    });
    ir.loop(rest, whole, 1,
            [&](Int step) { foldSteps(major, lane, step, 1, lanes); });
  });
  ir.loop(whole, end, 1, [&](Int step) {
    const Int active = min(tile.rows - step * pack, pack) * tile.width - lane;
    foldSteps(major, lane, step, 1, Lanes::first(ir, variant.lanes, active));
  });

  const int count = wideLanes.count;
  for (const auto [run, total] : llvm::zip_equal(runs, totals)) {
    const Value sums =
        ir.resize(run.load(ir, 0, variant.lanes), ir.getI32Type());
    for (int part = 0; part < variant.lanes; part += count)
      addTo(total, lane + part, ir.shuffle(sums, sums, count, [&](int index) {
        return part + index;
      }));
  }
}

/// Such a vector takes in the start of the next steps, whose sums are ignored.
/// It need only stay inside the input.
Int GroupedColumnEmitter::overlappingSteps() const {
  if (!variant.packs)
    return 0;
  const Int pitch = max(pack * frame.extent(tiling.laneAxis), 1);
  const Int available = (frame.extent(tiling.rowAxis) - tile.firstRow) / pack;
  return min(tile.rows / pack, available - ceilDiv(variant.lanes, pitch));
}

void GroupedColumnEmitter::fold() const {
  ir.loop(0, span, variant.lanes, [&](Int lane) {
    for (const Buffer &total : totals)
      for (int part = 0; part < variant.lanes; part += wideLanes.count)
        total.store(ir, lane + part, wideLanes, ir.zero(total.element));
  });
  const Int steps = ceilDiv(tile.rows, pack);
  const Int fullSteps = tile.rows / pack;
  const Int lastVectorSteps =
      (span % variant.lanes).is(0) ? fullSteps : overlappingSteps();
  ir.loop(0, tile.majors, 1, [&](Int index) {
    Point major = tile.point.at(tiling.majorAxes, tile.firstMajor + index);
    major.hoist();
    // Positions are linear, so two steps speak for all.
    Bool isAligned = true;
    for (const int step : {0, 1})
      isAligned =
          isAligned &
          startsAligned(frame,
                        rowAt(major, step).at(tiling.laneAxis, tile.firstLane));
    ir.loop(0, steps, kRun, [&](Int first) {
      const Int end = min(first + kRun, steps);
      const auto inRun = [&](Int step) { return min(max(step, first), end); };
      const Int inner = inRun(fullSteps);
      const Int last = inRun(lastVectorSteps);
      ir.loop(0, span, variant.lanes, [&](Int lane) {
        const Int whole = choose(lane + variant.lanes <= span, inner, last);
        foldRun(major, lane, first, whole, end, isAligned);
      });
    });
  });
}

/// Adds the upper half of the step onto the lower until one row is left. What
/// the last vector writes beyond the lower half has been read by then.
void GroupedColumnEmitter::unpack() const {
  const Variable remaining(ir, span);
  ir.when(pack > 1, [&] {
    ir.repeat([&] {
      const Int half = remaining.get() / 2;
      ir.loop(0, half, wideLanes.count, [&](Int lane) {
        for (const Buffer &total : totals)
          addTo(total, lane, total.load(ir, half + lane, wideLanes.count));
      });
      remaining.set(half);
      return half > tile.width;
    });
  });
}

void GroupedColumnEmitter::deliver(const Finisher &finisher) const {
  const int count = wideLanes.count;
  Point outer = tile.point;
  outer.hoist(frame.kernel.stored);
  ir.loop(0, tile.width, count, [&](Int lane) {
    const Int active = (tile.width % count).is(0) ? count : tile.width - lane;
    Partials partials;
    for (const Buffer &total : totals)
      partials.push_back({total.load(ir, lane, wideLanes), nullptr});
    finisher.deliver(tile,
                     outer.across(tiling.laneAxis, tile.firstLane + lane,
                                  Lanes::first(ir, count, active)),
                     partials);
  });
}

} // namespace

void emitGroupedColumns(const Frame &frame, const Tiling &tiling,
                        const Finisher &finisher, Int task) {
  const Int pack = rowsPerStep(frame, tiling);
  tiling.forEachTile(task, [&](const Tile &tile) {
    const GroupedColumnEmitter emitter(frame, tiling, tile, pack);
    emitter.fold();
    emitter.unpack();
    emitter.deliver(finisher);
  });
}

} // namespace summa::codegen
