//===- Schedule.cpp - How a launch is to run ------------------------------===//

#include "CodeGen/Schedule.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace summa::codegen {
namespace {

constexpr int64_t kKiB = 1024;
constexpr int64_t kMiB = kKiB * kKiB;

/// One stream per thread leaves much of the memory's bandwidth unused.
constexpr int kStreams = 4;
/// A fold over so few points is unrolled, with lanes along a kept axis.
constexpr int64_t kMaxUnrolledFold = 8;
/// Dynamic widths up to this get code of their own; each costs compile time.
constexpr int64_t kMaxPinnedWidth = 4;
/// The points in a piece of a long row.
constexpr int64_t kRowChunk = 4096;
/// A tile's accumulators take half of a small first-level cache at most.
constexpr int64_t kStripBytes = 16 * kKiB;
/// Partials take at most one part in this many of the input.
constexpr int64_t kWorkspaceShare = 20;

/// The product of the reduced extents, if it is known.
std::optional<int64_t> reducedCount(const KernelShape &shape) {
  int64_t count = 1;
  for (const KernelShape::Axis &axis : shape.axes)
    if (axis.isReduced &&
        (!axis.extent || llvm::MulOverflow(count, *axis.extent, count)))
      return std::nullopt;
  return count;
}

/// The least power of two that holds `extent`, or `lanes` if that is fewer.
int narrowTo(std::optional<int64_t> extent, int lanes) {
  if (!extent || *extent >= lanes)
    return lanes;
  return static_cast<int>(llvm::PowerOf2Ceil(std::max<int64_t>(*extent, 1)));
}

class Scheduler {
public:
  Scheduler(const KernelShape &shape, const Machine &machine)
      : shape(shape), machine(machine), width(shape.axes.back().extent),
        lanes(static_cast<int>(machine.vectorBytes / shape.laneBytes)) {
    for (const KernelShape::Axis &axis : shape.axes)
      if (!axis.isReduced)
        kept.push_back(axis.extent);
  }

  llvm::SmallVector<Variant> choose() const;

private:
  Variant common(Form form) const;
  Variant sweep() const;
  llvm::SmallVector<Variant> rows() const;
  llvm::SmallVector<Variant> columns() const;
  /// Nothing where no fold is long enough for two chunks.
  std::optional<int64_t> chunkOf(int64_t points) const;

  const KernelShape &shape;
  const Machine &machine;
  std::optional<int64_t> width;
  int lanes;
  llvm::SmallVector<std::optional<int64_t>> kept;
};

Variant Scheduler::common(Form form) const {
  const auto pointsIn = [&](int64_t bytes) {
    return std::max<int64_t>(bytes / shape.pointBytes, 1);
  };
  Variant variant;
  variant.form = form;
  variant.lanes = lanes;
  variant.streams = kStreams;
  variant.streamPrefetch = kKiB;
  variant.linearPrefetch = 4 * kKiB;
  variant.minTask = pointsIn(128 * kKiB);
  variant.maxTask = pointsIn(1024 * kKiB);
  variant.minParallel = pointsIn(384 * kKiB);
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
  if (count && *count < (shape.isRagged ? 1 : 2) * chunk)
    return std::nullopt;
  return chunk;
}

Variant Scheduler::sweep() const {
  Variant variant = common(Form::Sweep);
  variant.lanes = narrowTo(kept.back(), lanes);
  variant.strip = kStripBytes / shape.laneBytes;
  // Only a single long row can be cut into streams, and only reading gains.
  if (kept.size() > 1 || shape.partialBytes == 0)
    variant.streams = 1;
  const bool isStrided = shape.axes.back().isReduced;
  variant.masksTail =
      !isStrided && (kept.back() || machine.masks(shape.narrowestBytes));
  if (!machine.storeFence.empty())
    variant.streamFrom = 8 * kMiB;
  return variant;
}

llvm::SmallVector<Variant> Scheduler::rows() const {
  Variant general = common(Form::Rows);
  // The streams' sums are transposed into the lanes of one vector.
  general.lanes = std::max(narrowTo(width, lanes), general.streams);
  general.unroll = width && *width <= general.lanes ? 1 : 2;
  general.minChunk = chunkOf(kRowChunk);
  if (width || kept.empty() || shape.axes.size() != kept.size() + 1)
    return {general};

  llvm::SmallVector<Variant> variants;
  for (int64_t pinned = 1; pinned <= kMaxPinnedWidth; ++pinned) {
    Variant &tiny = variants.emplace_back(sweep());
    tiny.minWidth = tiny.maxWidth = pinned;
    tiny.streams = 1;
  }
  Variant &unsplit = variants.emplace_back(general);
  unsplit.minChunk.reset();
  unsplit.maxWidth = int64_t{kFoldRun} * general.unroll * general.lanes;
  variants.push_back(general);
  return variants;
}

llvm::SmallVector<Variant> Scheduler::columns() const {
  constexpr int64_t kColumnChunk = 128;
  Variant wide = common(Form::Columns);
  wide.strip = kStripBytes / shape.partialBytes;
  wide.minChunk = chunkOf(kColumnChunk);
  // The first of equal values wins a max, so its rows are taken in order.
  if (!shape.hasFirstMax)
    wide.spreadFrom = 32 * kKiB / shape.pointBytes;

  Variant narrow = wide;
  narrow.packs = shape.isFlat;
  if (narrow.packs) {
    // Up to a cache line, two vectors under one mask beat two that overlap.
    if (width && *width > lanes && machine.masks(shape.narrowestBytes))
      narrow.lanes = static_cast<int>(64 / shape.laneBytes);
    if (shape.isRagged) {
      // Short segments end within one pass, where no branch can miss.
      narrow.spreadFrom.reset();
      if (!width || 2 * *width > narrow.lanes)
        narrow.streams = 2 * kStreams;
    }
  } else {
    narrow.lanes = narrowTo(width, lanes);
  }
  narrow.maxWidth = narrow.lanes;
  if (!width)
    return {narrow, wide};
  return {*width <= narrow.maxWidth ? narrow : wide};
}

llvm::SmallVector<Variant> Scheduler::choose() const {
  const std::optional<int64_t> count = reducedCount(shape);
  const bool isTiny = !shape.isRagged && !kept.empty() && count && *count > 0 &&
                      *count <= kMaxUnrolledFold;
  if (shape.partialBytes == 0 || isTiny)
    return {sweep()};
  return shape.axes.back().isReduced ? rows() : columns();
}

} // namespace

llvm::SmallVector<Variant> chooseSchedule(const KernelShape &shape,
                                          const Machine &machine) {
  return Scheduler(shape, machine).choose();
}

int countRoundings(const KernelShape &shape, const Variant &variant) {
  const auto tree = [](int64_t terms) {
    return static_cast<int>(llvm::Log2_64_Ceil(terms));
  };
  if (variant.form == Form::Sweep)
    return tree(reducedCount(shape).value_or(variant.maxWidth));
  // Kahan's sum is within two roundings; adding its correction is a third.
  constexpr int kCompensated = 3;
  const bool isRows = variant.form == Form::Rows;
  return tree(isRows ? variant.unroll : variant.streams) + kFoldRun +
         kCompensated + (isRows || variant.packs ? tree(variant.lanes) : 0) +
         (variant.minChunk ? kCombineRun + kCompensated : 0);
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Variant &variant) {
  constexpr const char *kForms[] = {"rows", "columns", "sweep"};
  os << (variant.packs ? "packed " : "")
     << kForms[static_cast<int>(variant.form)] << ", " << variant.lanes
     << " lanes, " << variant.streams
     << (variant.streams == 1 ? " stream" : " streams");
  if (variant.minChunk)
    os << ", split into chunks of at least " << *variant.minChunk;
  if (variant.maxWidth != Variant().maxWidth)
    os << (variant.pinsWidth() ? ", for width " : ", for widths up to ")
       << variant.maxWidth;
  return os;
}

} // namespace summa::codegen
