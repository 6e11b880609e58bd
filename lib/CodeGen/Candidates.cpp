//===- Candidates.cpp - The variants that could run a launch --------------===//

#include "CodeGen/Candidates.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace summa::codegen {
namespace {

constexpr int64_t kKiB = 1024;
constexpr int64_t kMiB = kKiB * kKiB;

constexpr int64_t kMinTaskBytes = 128 * kKiB;
constexpr int64_t kMaxTaskBytes = 2 * kMiB;
/// Less is read in the time that it takes to wake a thread.
constexpr int64_t kMinParallelBytes = 384 * kKiB;
/// An output so large would leave the last cache before anyone read it.
constexpr int64_t kStreamedOutputBytes = 24 * kMiB;
/// Where little is read, several streams of ordinary stores win up to here.
constexpr int64_t kStreamedFillBytes = 96 * kMiB;
/// A fold over so few points is unrolled, with lanes along a kept axis.
constexpr int64_t kMaxUnrolledFold = 8;
/// Such a fold needs a lane axis of so many vectors.
constexpr int64_t kLeastSweptVectors = 4;
/// The most axes in the cell of a packed sweep; each costs a dynamic variant.
constexpr int kMaxSweptCellAxes = 2;
/// The points in a piece of a long row.
constexpr int64_t kRowChunk = 4096;
/// The points in a piece of a fold over many short rows. Each of its rows is
/// one more stream for the hardware to follow.
constexpr int64_t kMajorChunk = 128;
/// The fewest rows in a piece of a long column.
constexpr int64_t kColumnChunk = 128;
/// A tile's accumulators take half of a small first-level cache at most.
constexpr int64_t kStripBytes = 16 * kKiB;
/// A store for every load costs a third of the bandwidth, so this many
/// accumulators are left to the register allocator even if it must spill some.
constexpr int64_t kMaxHeldVectors = 32;
/// A tile is read as several streams from this size on. They save stores to the
/// accumulators; where there are none, short ones only upset the hardware's
/// prefetcher.
constexpr int64_t kSpreadBytes = 8 * kKiB;
constexpr int64_t kHeldSpreadBytes = 512 * kKiB;
/// A tile so small has been prefetched whole, and may be read in any order.
constexpr int64_t kShortTileBytes = 4 * kKiB;
/// Several segments are read side by side where the input is too large for the
/// last cache, in which the stores to their accumulators would not pay.
constexpr int64_t kInterleavedInputBytes = 64 * kMiB;
constexpr int kInterleavedStreams = 3;
/// Shorter segments would keep the streams together for a row or two.
constexpr int64_t kLeastInterleavedRows = 8;
/// A segment of wider rows is long enough to be several streams itself, if its
/// fold may be spread. A first_max may not, and has no such bound.
constexpr int64_t kMaxInterleavedRowBytes = kKiB;
/// So many independent additions keep the adders busy.
constexpr int kChains = 4;
/// Most short segments end within so many rows, where no branch can miss. One
/// more would take the last of AVX-512's mask registers.
constexpr int kMaskedRows = 6;
/// Partials take at most one part in this many of the input.
constexpr int64_t kWorkspaceShare = 20;

/// Where vectors cannot be short, so few elements are left to scalars.
constexpr int64_t kMaxScalarWidth = 4;
/// The vectors that a grouped sum adds at once: along a row, and down a column.
constexpr int kGroupedUnroll = 4;
constexpr int kGroupedRows = 8;

class Scheduler {
public:
  Scheduler(const KernelShape &shape, const Machine &machine)
      : shape(shape), machine(machine), width(shape.axes.back().extent),
        lanes(std::max(static_cast<int>(machine.vectorBytes / shape.laneBytes),
                       machine.leastLanes)) {
    for (const KernelShape::Axis &axis : shape.axes)
      if (!axis.isReduced)
        kept.push_back(axis.extent);
  }

  Variants candidates() const;

private:
  /// The least vector that holds `extent`, or `lanes` if that is fewer.
  int narrowTo(std::optional<int64_t> extent) const;
  /// Whether the machine is better off without lanes along `axis`.
  bool isScalar(const KernelShape::Axis &axis) const;
  Variant common(Form form) const;
  /// Rows or Columns, for a machine or a sum that suits no other variant.
  Variant scalar(Form form) const;
  Variant grouped(Form form) const;
  Variant sweep() const;
  Variant fill() const;
  Variants packedSweeps() const;
  /// For rows of a table that turn out to fit a vector, and cannot be packed.
  Variants narrowGathers() const;
  Variant rows() const;
  Variants shortRows() const;
  /// On x86, i8 along a row are added a whole register at a time.
  void groupBytes(Variant &variant) const;
  Variants cells() const;
  /// For cells under further reduced axes, as if they were one kept axis.
  Variants columnsOfCells(int cellAxes) const;
  int64_t columnStrip() const { return kStripBytes / shape.partialBytes; }
  Variant anyColumns(bool holdsRow, int unroll) const;
  Variant narrowColumns() const;
  void foldShortInBlocks(Variant &variant) const;
  Variant stripColumns() const;
  Variant wideColumns() const;
  Variants interleavedColumns() const;
  Variants columns() const;
  /// Nothing where no fold is long enough for two chunks.
  std::optional<int64_t> chunkOf(int64_t points) const;

  /// For the last `count` axes.
  Bound lastAxes(int count, int64_t least, int64_t most) const {
    return {rank - count, rank, least, most};
  }

  const KernelShape &shape;
  const Machine &machine;
  int rank = static_cast<int>(shape.axes.size());
  /// As many as the machine can permute.
  int cellLanes = static_cast<int>(machine.vectorBytes /
                                   std::max<int64_t>(shape.laneBytes, 4));
  std::optional<int64_t> width;
  int lanes;
  llvm::SmallVector<std::optional<int64_t>> kept;
};

int Scheduler::narrowTo(std::optional<int64_t> extent) const {
  if (!extent || *extent >= lanes)
    return lanes;
  return machine.lanesFor(
      static_cast<int>(llvm::PowerOf2Ceil(std::max<int64_t>(*extent, 1))));
}

bool Scheduler::isScalar(const KernelShape::Axis &axis) const {
  const bool packs = shape.isFlat && !axis.isReduced;
  const bool isShort = axis.extent && *axis.extent <= kMaxScalarWidth && !packs;
  return (axis.hasFloats && !machine.hasFloatLanes) ||
         (axis.isGathered && !machine.gathers) ||
         (isShort && machine.leastLanes > kMaxScalarWidth);
}

Variant Scheduler::common(Form form) const {
  const auto pointsIn = [&](int64_t bytes) {
    return std::max<int64_t>(bytes / shape.pointBytes, 1);
  };
  Variant variant;
  variant.form = form;
  variant.lanes = lanes;
  variant.streams = machine.streams;
  if (machine.prefetches) {
    variant.stripPrefetch = 2 * kKiB;
    variant.linearPrefetch = 8 * kKiB;
  }
  if (machine.prefetchesStreams)
    variant.streamPrefetch = kKiB;
  variant.minTask = pointsIn(kMinTaskBytes);
  variant.maxTask = pointsIn(kMaxTaskBytes);
  variant.minParallel = pointsIn(kMinParallelBytes);
  return variant;
}

std::optional<int64_t> Scheduler::chunkOf(int64_t points) const {
  // A ragged split has room for two partials in each window of one chunk, and
  // the last window may be nearly empty.
  const int64_t slots = shape.isRagged ? 4 : 1;
  const int64_t chunk =
      std::max(points, slots * kWorkspaceShare * shape.partialBytes /
                           shape.narrowestBytes);
  const std::optional<int64_t> count = reducedCount(shape);
  if (!shape.maySplit || (count && *count < (shape.isRagged ? 1 : 2) * chunk))
    return std::nullopt;
  return chunk;
}

Variant Scheduler::sweep() const {
  Variant variant = common(Form::Sweep);
  const auto laneAxis =
      llvm::find_if(llvm::reverse(shape.axes),
                    [](const auto &axis) { return !axis.isReduced; });
  variant.lanes = isScalar(*laneAxis) ? 1 : narrowTo(kept.back());
  variant.strip = kStripBytes / shape.laneBytes;
  // Only a single long row is read as streams, and only for a fold.
  if (kept.size() > 1 || shape.partialBytes == 0)
    variant.streams = 1;
  const bool isStrided = shape.axes.back().isReduced;
  const bool hasShortVectors = machine.leastLanes == 1;
  variant.masksTail = !isStrided && (kept.back() || hasShortVectors);
  variant.stepsBack = variant.lanes > 1 && hasShortVectors && !machine.masks(1);
  if (!machine.storeFence.empty())
    variant.streamFrom = kStreamedOutputBytes;
  return variant;
}

Variant Scheduler::fill() const {
  Variant variant = sweep();
  variant.streams = machine.streams;
  // A core stores one vector in a cycle, however narrow it is.
  if (variant.lanes == lanes && 2 * shape.narrowestBytes <= shape.laneBytes &&
      width.value_or(kUnbounded) >= int64_t{2} * lanes)
    variant.lanes *= 2;
  variant.streamFillFrom = kStreamedFillBytes;
  return variant;
}

Variants Scheduler::packedSweeps() const {
  Variants variants;
  if (!machine.permutes(cellLanes) || (shape.isRagged && rank != 3))
    return variants;
  const int most = shape.isRagged ? 1 : kMaxSweptCellAxes;
  for (int axes = std::min(most, shape.flatAxes - 1); axes > 0; --axes) {
    Variant &variant = variants.emplace_back(sweep());
    variant.packs = true;
    variant.cellAxes = axes;
    variant.lanes = cellLanes;
    variant.streams = 1;
    variant.unroll = shape.isRagged ? 2 : 1;
    variant.bounds = {lastAxes(axes, 1, cellLanes)};
  }
  return variants;
}

Variants Scheduler::narrowGathers() const {
  Variant variant = sweep();
  if (!shape.gathersRows || width || !variant.masksTail || variant.lanes < 8)
    return {};
  Variants variants;
  variant.isNarrow = true;
  // A whole vector would bring in a line more than the shortest rows need.
  for (const int count : {lanes / 4, lanes}) {
    variant.lanes = count;
    variant.bounds = {lastAxes(1, 0, count)};
    variants.push_back(variant);
  }
  return variants;
}

Variant Scheduler::scalar(Form form) const {
  Variant variant =
      form == Form::Rows
          ? rows()
          : anyColumns(width && *width > 0 && *width <= kMaxScalarWidth,
                       /*unroll=*/1);
  variant.lanes = variant.streams = variant.unroll = variant.group = 1;
  variant.spreadFrom.reset();
  return variant;
}

Variant Scheduler::grouped(Form form) const {
  Variant variant = scalar(form);
  variant.lanes = static_cast<int>(machine.vectorBytes / shape.summandBytes);
  variant.group = static_cast<int>(sizeof(int32_t) / shape.summandBytes);
  variant.unroll = form == Form::Rows ? kGroupedUnroll : kGroupedRows;
  variant.holdsRow = false;
  variant.packs = form == Form::Columns && shape.isFlat;
  if (form == Form::Rows) {
    // A piece of a row holds as many steps as any other.
    variant.strip *= int64_t{variant.group} * kGroupedUnroll;
    if (width && *width < int64_t{kGroupedUnroll} * variant.lanes)
      variant.unroll = 1;
  }
  return variant;
}

void Scheduler::groupBytes(Variant &variant) const {
  if (machine.byteSums.empty() || shape.summandBytes != 1 ||
      width.value_or(kUnbounded) <= lanes)
    return;
  variant.lanes = machine.vectorBytes;
  variant.group = sizeof(int32_t);
}

Variant Scheduler::rows() const {
  Variant variant = common(Form::Rows);
  // The streams' sums are transposed into the lanes of one vector.
  variant.lanes = std::max(narrowTo(width), variant.streams);
  groupBytes(variant);
  variant.unroll = width && *width <= variant.lanes ? 1 : 2;
  const bool hasMajors = shape.axes.size() > kept.size() + 1;
  variant.minChunk = chunkOf(hasMajors ? kMajorChunk : kRowChunk);
  variant.strip = kRowChunk * variant.group;
  // A block of wide rows has too few for streams, and is in the cache anyway.
  if (shape.isInBlock &&
      width.value_or(kUnbounded) > kBlockPoints / variant.streams) {
    variant.streams = 1;
    variant.unroll = kChains;
  }
  return variant;
}

Variants Scheduler::shortRows() const {
  if (rank < 2 || std::ssize(kept) != rank - 1 || machine.streams == 1)
    return {};
  Variant variant = common(Form::ShortRows);
  variant.lanes = std::max(lanes, variant.streams);
  groupBytes(variant);
  variant.cellAxes = 1;
  variant.bounds = {
      lastAxes(1, 0, int64_t{kFoldRun} * variant.lanes),
      {rank - 2, rank - 1, variant.accumulatorLanes(), kUnbounded}};
  return {variant};
}

Variants Scheduler::columnsOfCells(int cellAxes) const {
  KernelShape merged = shape;
  std::optional<int64_t> &product = merged.axes[rank - cellAxes - 1].extent;
  for (const KernelShape::Axis &axis :
       llvm::ArrayRef(shape.axes).take_back(cellAxes))
    if (!product || !axis.extent ||
        llvm::MulOverflow(*product, *axis.extent, *product))
      product.reset();
  merged.axes.pop_back_n(cellAxes);
  merged.flatAxes -= cellAxes;
  merged.isFlat = merged.flatAxes > 1;

  const Scheduler inner(merged, machine);
  Variants variants = inner.columns();
  for (Variant &variant : variants) {
    // Folding a cell takes the roundings that these would.
    if (variant.gathersRuns)
      variant = inner.stripColumns();
    variant.run = variant.cellSteps = kFoldRun / 2;
    for (Bound &bound : variant.bounds)
      bound.endAxis = rank;
  }
  return variants;
}

Variants Scheduler::cells() const {
  const int cellAxes = shape.axes.back().isReduced ? 1 : 2;
  const int before = rank - cellAxes - 1;
  if (shape.isRagged || !machine.permutes(cellLanes) ||
      shape.flatAxes <= cellAxes || shape.axes[before].isReduced ||
      !shape.axes[before + 1].isReduced ||
      (cellAxes > 1 && !shape.hasFlatFinish))
    return {};

  Variants bases;
  if (std::ssize(kept) == rank - 1) {
    Variant &variant = bases.emplace_back(common(Form::Cells));
    variant.lanes = cellLanes;
    variant.streams = 1;
    variant.strip = columnStrip();
    variant.cellSteps = kFoldRun;
  } else if (shape.axes[before - 1].isReduced) {
    bases = columnsOfCells(cellAxes);
  }

  Variants variants;
  for (Variant &base : bases) {
    base.cellAxes = cellAxes;
    base.cellLanes = cellLanes;
    const int64_t vectors = int64_t{base.cellSteps} * cellLanes;
    Variant &narrow = variants.emplace_back(base);
    if (cellAxes == 1) {
      // Longer rows do better as ShortRows.
      narrow.bounds.push_back(
          lastAxes(1, 1, base.form == Form::Cells ? cellLanes / 2 : vectors));
      continue;
    }
    // Whole rows fill more than half of a vector.
    narrow.bounds.append(
        {lastAxes(1, 1, cellLanes), lastAxes(2, 1, vectors / 2)});
    if (base.isNarrow)
      continue;
    base.hasWideCells = true;
    base.bounds.append({lastAxes(1, cellLanes + 1, kUnbounded),
                        {rank - 2, rank - 1, 1, base.cellSteps},
                        lastAxes(2, 1, base.strip)});
    variants.push_back(base);
  }
  return variants;
}

/// What narrow and wide rows have in common.
Variant Scheduler::anyColumns(bool holdsRow, int unroll) const {
  Variant variant = common(Form::Columns);
  variant.strip = columnStrip();
  variant.minChunk = chunkOf(kColumnChunk);
  variant.holdsRow = holdsRow;
  variant.unroll = unroll;
  // The first of equal values wins, so a first_max takes its rows in order.
  if (!shape.hasFirstMax && variant.streams > 1)
    variant.spreadFrom =
        (holdsRow ? kHeldSpreadBytes : kSpreadBytes) / shape.pointBytes;
  // A short segment is one run of additions, and never split.
  if (shape.isRagged && unroll > 1)
    variant.shortRows = std::min<int64_t>(kColumnChunk, kFoldRun * unroll);
  return variant;
}

/// For rows that fit one vector.
Variant Scheduler::narrowColumns() const {
  int narrowLanes = narrowTo(width);
  int unroll = kChains;
  if (shape.isFlat) {
    // Two vectors under one mask beat two that overlap, and waste fewer lanes
    // on a long column.
    const bool fillsLine =
        width && (*width > lanes || (!shape.isRagged && lanes % *width != 0)) &&
        machine.masks(shape.narrowestBytes);
    narrowLanes =
        fillsLine ? static_cast<int>(kCacheLine / shape.laneBytes) : lanes;
    if (shape.isRagged && (!width || 2 * *width > narrowLanes))
      unroll = kMaskedRows;
  }
  Variant variant = anyColumns(/*holdsRow=*/true, unroll);
  variant.packs = shape.isFlat;
  variant.isNarrow = true;
  variant.lanes = narrowLanes;
  variant.bounds = {lastAxes(1, 0, narrowLanes)};
  return variant;
}

void Scheduler::foldShortInBlocks(Variant &variant) const {
  // Each block would ask for the same rows of a table again.
  if (shape.flatAxes < 2)
    return;
  variant.shortRows = kFoldRun / 2;
  variant.shortPoints = kShortTileBytes / shape.pointBytes;
}

/// For rows whose accumulators stay in memory.
Variant Scheduler::stripColumns() const {
  // A pass of one narrow row would wait for the stores of the pass before.
  Variant variant = anyColumns(/*holdsRow=*/false, kChains);
  variant.shortRows.reset();
  foldShortInBlocks(variant);
  return variant;
}

Variant Scheduler::wideColumns() const {
  const int64_t vectors = width ? llvm::divideCeil(*width, lanes) : 0;
  if (vectors == 0 || vectors > kMaxHeldVectors || *width > columnStrip())
    return stripColumns();
  Variant variant = anyColumns(
      /*holdsRow=*/true, static_cast<int>(llvm::divideCeil(kChains, vectors)));
  // Several streams of so wide a row would push accumulators out of registers.
  if (vectors * variant.streams > kMaxHeldVectors) {
    variant.streams = 1;
    variant.spreadFrom.reset();
  }
  variant.gathersRuns = vectors > kChains;
  if (variant.unroll == 1 && shape.isRagged)
    foldShortInBlocks(variant);
  return variant;
}

Variants Scheduler::interleavedColumns() const {
  Variant variant = anyColumns(/*holdsRow=*/false, /*unroll=*/1);
  // Narrower elements have too few bytes for each store to an accumulator.
  if (!shape.isRagged || !shape.isFlat || rank != 3 || !variant.minChunk ||
      machine.streams == 1 || shape.narrowestBytes < 4)
    return {};
  variant.interleaves = true;
  variant.streams = kInterleavedStreams;
  if (variant.spreadFrom)
    variant.strip =
        std::min(variant.strip, kMaxInterleavedRowBytes / shape.narrowestBytes);
  variant.bounds = {
      lastAxes(1, lanes, variant.strip),
      lastAxes(2, kInterleavedInputBytes / shape.pointBytes, kUnbounded),
      {1, 2, kLeastInterleavedRows, kUnbounded, /*isPerSegment=*/true}};
  return {variant};
}

Variants Scheduler::columns() const {
  Variants variants = {narrowColumns()};
  variants.append(interleavedColumns());
  variants.push_back(wideColumns());
  return variants;
}

Variants Scheduler::candidates() const {
  Variants variants;
  if (shape.partialBytes == 0) {
    variants = packedSweeps();
    variants.append(narrowGathers());
    const bool fills = shape.isFill && !shape.isInBlock && machine.streams > 1;
    variants.push_back(fills ? fill() : sweep());
    return variants;
  }
  const std::optional<int64_t> count = reducedCount(shape);
  const bool isTiny = !shape.isRagged && !kept.empty() && count && *count > 0 &&
                      *count <= kMaxUnrolledFold;
  if (isTiny) {
    const int laneAxis = shape.axes.back().isReduced ? rank - 2 : rank - 1;
    variants.push_back(sweep());
    variants.back().bounds = {
        {laneAxis, laneAxis + 1, kLeastSweptVectors * lanes, kUnbounded}};
    // Cells would run along the same axis.
    if (!shape.axes.back().isReduced || std::ssize(kept) != rank - 1)
      variants.append(cells());
    if (variants.size() == 1)
      variants.clear();
    variants.push_back(sweep());
    return variants;
  }
  const Form form = shape.axes.back().isReduced ? Form::Rows : Form::Columns;
  if (isScalar(shape.axes.back()))
    return {scalar(form)};
  if (machine.groupsNarrowSums && shape.summandBytes != 0)
    return {grouped(form)};
  variants = cells();
  if (form == Form::Columns) {
    variants.append(columns());
  } else {
    variants.append(shortRows());
    variants.push_back(rows());
  }
  return variants;
}

} // namespace

std::optional<int64_t> reducedCount(const KernelShape &shape) {
  int64_t count = 1;
  for (const KernelShape::Axis &axis : shape.axes)
    if (axis.isReduced &&
        (!axis.extent || llvm::MulOverflow(count, *axis.extent, count)))
      return std::nullopt;
  return count;
}

Variants listCandidates(const KernelShape &shape, const Machine &machine) {
  return Scheduler(shape, machine).candidates();
}

} // namespace summa::codegen
