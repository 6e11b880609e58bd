//===- Schedule.h - How a launch is to run ----------------------*- C++ -*-===//
//
// A pure function of a launch's shape and the machine. It emits nothing, and
// the emitters decide nothing that it could.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_SCHEDULE_H
#define SUMMA_CODEGEN_SCHEDULE_H

#include "CodeGen/Machine.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace summa::codegen {

struct KernelShape {
  struct Axis {
    /// Nothing if dynamic.
    std::optional<int64_t> extent;
    bool isReduced = false;
    /// Lanes along it would hold floats; they would load or store elements that
    /// are not adjacent.
    bool hasFloats = false, isGathered = false;
  };
  llvm::SmallVector<Axis> axes;
  bool isRagged = false;
  bool hasFirstMax = false;
  /// Whatever the folds read follows on from one row to the next, so that one
  /// vector can hold several rows.
  bool isFlat = false;
  /// Lanes may run on through so many of the last axes. With folds, all that
  /// they read is flat or uniform there; without, all that is stored is flat.
  int flatAxes = 0;
  /// The finish is flat or uniform along the last axis and the last but two.
  bool hasFlatFinish = false;
  /// It reads rows of a table, along the last axis.
  bool gathersRows = false;
  /// It has no folds, and stores the same in all rows or all along each row.
  bool isFill = false;
  /// It runs on one block at a time, whose memory is in a cache.
  bool isInBlock = false;
  bool maySplit = true;

  /// The widest and the narrowest element in a lane.
  int64_t laneBytes = 4, narrowestBytes = 8;
  /// The memory traffic of one point.
  int64_t pointBytes = 0;
  /// The size of all folds' results at one kept point; 0 without folds.
  int64_t partialBytes = 0;
  /// If all folds sum i8, or all i16, and nothing wider is computed on the way
  /// to them: 1 or 2. Otherwise 0.
  int64_t summandBytes = 0;
};

enum class Form {
  /// Lanes run along the last axis, which is reduced.
  Rows,
  /// The same, for as many neighbouring rows at once as a vector has lanes.
  ShortRows,
  /// Lanes run through many small folds that lie side by side.
  Cells,
  /// Lanes run along the last axis, which is kept, and fold row after row.
  Columns,
  /// Lanes run along the last kept axis. Folds, if any, are unrolled.
  Sweep
};

/// The most additions in a row that go into one accumulator, before it is moved
/// to a compensated total: over elements, and over the partials of a split.
constexpr int kFoldRun = 32;
constexpr int kCombineRun = 8;

/// A block has about so many points. Small ones keep stores flowing: a core
/// folds the next block while it still writes the last.
constexpr int64_t kBlockPoints = 1024;

/// The `most` of a bound that has none.
constexpr int64_t kUnbounded = INT64_MAX;

/// A range for the product of the extents of some adjacent axes.
struct Bound {
  int firstAxis, endAxis;
  int64_t least, most;
  /// The range is for the rows of a ragged space divided by its segments.
  bool isPerSegment = false;
};

/// One way to run a launch.
struct Variant {
  Form form = Form::Sweep;
  /// What it needs of the dynamic extents.
  llvm::SmallVector<Bound, 3> bounds;
  int lanes = 1;
  /// Above 1, the lanes are narrow integers, and so many of them take the room
  /// of one i32. Neighbours are added before they are widened.
  int group = 1;
  /// The places in memory that a thread reads, or fills, side by side.
  int streams = 1;
  /// Rows: the vectors that one step takes from each stream. Columns: the
  /// adjacent vectors of rows that one pass takes from a single stream. Packed
  /// sweeps: the masked vectors that end a tile.
  int unroll = 1;
  /// The most additions in a row that go into one accumulator.
  int run = kFoldRun;
  /// So many of the last axes form a *cell*, which no tile cuts. Columns add up
  /// whole cells as if they were kept, and fold each at the end.
  int cellAxes = 0;
  /// The lanes that fold cells, and the most vectors that they add in a row.
  int cellLanes = 1, cellSteps = 0;
  /// A row of a cell takes more than one vector.
  bool hasWideCells = false;
  /// About the most elements of the last axis in one tile.
  int64_t strip = 0;
  /// Columns and sweeps: a row takes one vector at most.
  bool isNarrow = false;
  /// Columns and sweeps: one vector holds as many whole rows as fit.
  bool packs = false;
  /// Columns: the accumulators of a whole row stay in registers.
  bool holdsRow = false;
  /// Columns: those registers take one run, and a strip in memory gathers
  /// `kCombineRun` runs before they are compensated.
  bool gathersRuns = false;
  /// Columns: each stream reads segments of its own.
  bool interleaves = false;
  /// Columns: a tile of this many points is read as several streams, and a
  /// smaller one in order. Nothing for always in order.
  std::optional<int64_t> spreadFrom;
  /// Columns: segments of up to so many rows get leaner code of their own.
  std::optional<int64_t> shortRows;
  /// Columns: that code takes a few vectors at a time down all rows. It is for
  /// dense tiles too, but only for those of so many points, or of very few
  /// rows.
  std::optional<int64_t> shortPoints;
  /// Sweeps: where a row has a whole vector, its end is one that overlaps the
  /// one before.
  bool stepsBack = false;
  /// Sweeps: any other end is a masked vector, not a loop of scalars.
  bool masksTail = true;
  /// The fewest reduced points in a piece of a split; nothing for no split.
  std::optional<int64_t> minChunk;
  /// How far ahead to prefetch in each of several streams, in the rows of a
  /// strip, and in a single stream.
  int64_t streamPrefetch = 0, stripPrefetch = 0, linearPrefetch = 0;
  /// Bounds on the points in one task, and the fewest that are worth threads.
  int64_t minTask = 1, maxTask = 1, minParallel = 0;
  /// Sweeps: stores bypass the cache from this many bytes of output.
  std::optional<int64_t> streamFrom;
  /// Fills: from so many instead, where a tile has a row for each stream.
  std::optional<int64_t> streamFillFrom;

  int accumulatorLanes() const { return lanes / group; }
};

using Variants = llvm::SmallVector<Variant, 0>;

/// A call runs the first variant whose bounds hold; the last one has none.
Variants chooseSchedule(const KernelShape &shape, const Machine &machine);

/// The most roundings that lie between an element and its sum.
int countRoundings(const KernelShape &shape, const Variant &variant);

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Variant &variant);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_SCHEDULE_H
