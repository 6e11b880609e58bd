//===- Schedule.cpp - How a launch is to run on a GPU ---------------------===//
//
// An H100 needs about 20 KB of loads in flight on each multiprocessor to keep
// its memory busy, and holds 1,000 to 2,000 threads there. So each thread asks
// for 64 bytes before it waits, and for more where many of its steps are empty.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Gpu/Schedule.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace summa::codegen::gpu {
namespace {

/// A block ends with its longest segment, so ragged ones are smaller.
constexpr int kDenseThreads = 256;
constexpr int kRaggedThreads = 128;
/// Left alone, a plain pool takes 90 registers where 72 serve. With any more
/// work at each point, even a lookup, 72 are too few.
constexpr int kPlainPoolBlocks = 7;
/// Nor do they serve a row that ends in part of a vector, unless it is narrow
/// and there are enough rows that the pool has code for a split.
constexpr int64_t kMaxPlainOddWidth = 16;
constexpr int64_t kLeastPlainOddRows = 4096;

constexpr int64_t kMaxLanes = 8;
/// Where the width is known not to be a multiple of the lanes.
constexpr int64_t kMaxOddLanes = 4;
/// Bounds the registers, and the shared memory, of a thread's accumulators.
constexpr int64_t kMaxPartialBytes = 64;

/// What a thread has in flight, and bounds on the code that this takes.
constexpr int64_t kDenseBytesInFlight = 64;
constexpr int64_t kRaggedBytesInFlight = 128;
constexpr int64_t kMaxUnroll = 8;
constexpr int64_t kMaxUnrolledElements = 32;
constexpr int64_t kMaxUnrolledOps = 384;
/// Loads by element: where they are the rule, and where they are the exception.
constexpr int64_t kOddElements = 16;
constexpr int64_t kFallbackElements = 8;
/// A fold of at most so many points is part of a sweep.
constexpr int64_t kMaxUnrolledFold = 8;

/// A team has enough members that each takes about so many steps at most.
constexpr int64_t kRowSteps = 8;
constexpr int64_t kColumnSteps = 16;
constexpr int64_t kRaggedSteps = 8;
constexpr int64_t kCombiningSteps = 8;
/// Eight vectors are a cache line.
constexpr int64_t kLogLineColumns = 3;
/// With this many threads, a ragged team stays within a warp.
constexpr int64_t kPlentyThreads = int64_t{1} << 18;

/// A launch of fewer blocks is split, into about so many.
constexpr int64_t kFewBlocks = 512;
constexpr int64_t kSplitBlocks = 2048;
/// The least that each member takes of a chunk.
constexpr int64_t kLeastChunkSteps = 16;
/// Bounds on the rows of a ragged chunk. The first keeps partials under 5% of
/// the input, and the second lets a max count its rows in 32 bits.
constexpr int64_t kLeastChunkRows = 256;
constexpr int64_t kMostChunkRows = int64_t{1} << 28;
constexpr int64_t kLeastWindows = 16;

int64_t floorPower(int64_t number) {
  return static_cast<int64_t>(
      llvm::bit_floor<uint64_t>(std::max<int64_t>(number, 1)));
}

/// 0 for any number below 2.
Int ceilLog2(Int number) {
  const Int below = max(number, 1) - 1;
  if (below.isStatic())
    return llvm::bit_width<uint64_t>(below.get());
  ImplicitLocOpBuilder &builder = *below.builder;
  return 64 -
         Int(builder, math::CountLeadingZerosOp::create(builder, below.value));
}

Form chooseForm(const Shape &shape) {
  if (shape.isRagged)
    return Form::Columns;
  if (shape.isStage)
    return shape.partialBytes == 0 || shape.reducesLastAxis ? Form::Rows
                                                            : Form::Columns;
  const int64_t count = shape.reducedCount.value_or(0);
  if (shape.partialBytes == 0 || (count > 0 && count <= kMaxUnrolledFold))
    return Form::Sweep;
  return shape.reducesLastAxis ? Form::Rows : Form::Columns;
}

int64_t chooseLanes(const Shape &shape, Form form,
                    std::optional<int64_t> width) {
  if (shape.hasAsserts || (form != Form::Rows && !shape.isContiguous))
    return 1;
  int64_t lanes = std::min(kWidestAccess / shape.elementBytes, kMaxLanes);
  if (shape.partialBytes > 0)
    lanes = std::min(lanes, floorPower(kMaxPartialBytes / shape.partialBytes));
  if (!width || *width % lanes == 0)
    return lanes;
  // A column's thread pays for its team and its segment, so it takes several
  // elements even if it must load them one by one.
  if (form == Form::Columns)
    return std::min({lanes, kMaxOddLanes, floorPower(2 * *width - 1)});
  return *width & -*width;
}

} // namespace

Int powerOfTwo(Int log) {
  if (log.isStatic())
    return int64_t{1} << log.get();
  ImplicitLocOpBuilder &builder = *log.builder;
  return {builder, arith::ShLIOp::create(builder, Int(1).materialize(builder),
                                         log.value)};
}

Schedule chooseSchedule(const Shape &shape) {
  const Form form = chooseForm(shape);
  const std::optional<int64_t> width =
      form == Form::Rows ? shape.lastExtent : shape.lastKeptExtent;
  const int64_t lanes = chooseLanes(shape, form, width);
  const int64_t points =
      lanes * (form == Form::Sweep ? shape.reducedCount.value_or(1) : 1);
  const auto unrollFor = [&](int64_t bytes, int64_t elements) {
    return static_cast<int>(floorPower(
        std::min({bytes / (points * shape.pointBytes), elements / points,
                  kMaxUnrolledOps / (points * shape.pointOps), kMaxUnroll})));
  };
  const int64_t bytes =
      shape.isRagged ? kRaggedBytesInFlight : kDenseBytesInFlight;
  const bool isOdd = width && *width % lanes != 0;
  const bool hasRoom =
      !isOdd ||
      (*width <= kMaxPlainOddWidth &&
       shape.reducedCount.value_or(kLeastPlainOddRows) >= kLeastPlainOddRows);
  const bool isPlainPool = shape.isRagged && width && shape.isContiguous &&
                           shape.elementBytes == 4 && shape.foldsOneLoad &&
                           hasRoom;
  return {.form = form,
          .threads = shape.isRagged ? kRaggedThreads : kDenseThreads,
          .lanes = static_cast<int>(lanes),
          .unroll = unrollFor(bytes, kMaxUnrolledElements),
          .unalignedUnroll =
              unrollFor(bytes, isOdd ? kOddElements : kFallbackElements),
          .straightSteps = unrollFor(2 * bytes, 2 * kMaxUnrolledElements),
          .residentBlocks = isPlainPool ? kPlainPoolBlocks : 1};
}

Schedule chooseCombining() {
  return {.form = Form::Columns,
          .threads = kDenseThreads,
          .unroll = kCombiningSteps,
          .unalignedUnroll = kCombiningSteps,
          .straightSteps = kCombiningSteps};
}

Geometry planDense(const Schedule &schedule, Int outer, Int vectors,
                   Int steps) {
  const Int logThreads = ceilLog2(schedule.threads);
  Geometry geometry;
  Team &team = geometry.team;
  if (schedule.form == Form::Rows) {
    // Even a short row gets a few threads, so that they read whole sectors.
    const Int least = min(ceilLog2(steps / 4 + 1), 2);
    team.logMembers =
        min(max(ceilLog2(ceilDiv(steps, kRowSteps)), least), logThreads);
  } else {
    const Int wanted = ceilLog2(ceilDiv(steps, kColumnSteps));
    const Bool fillsTwoLines = vectors % powerOfTwo(kLogLineColumns + 1) == 0;
    const Int widest = kLogLineColumns + choose(fillsTwoLines, 1, 0);
    team.logColumns = choose(wanted == 0, 0, min(ceilLog2(vectors), widest));
    team.logMembers = min(wanted, logThreads - team.logColumns);
  }

  const Int members = powerOfTwo(team.logMembers);
  const Int padded = outer * roundUp(vectors, powerOfTwo(team.logColumns));
  const Int blocks = max(ceilDiv(padded * members, schedule.threads), 1);
  const Int most = max(steps / (members * kLeastChunkSteps), 1);
  const Int pieces =
      choose(blocks < kFewBlocks, min(max(kSplitBlocks / blocks, 1), most), 1);
  geometry.chunk = max(roundUp(ceilDiv(steps, pieces), members), 1);
  geometry.chunks = max(ceilDiv(steps, geometry.chunk), 1);

  const Int logCombiners = ceilLog2(chooseCombining().threads);
  const Int logMembers =
      min(ceilLog2(ceilDiv(geometry.chunks, kCombiningSteps)), logCombiners);
  geometry.combiners = {logCombiners - logMembers, logMembers};
  return geometry;
}

Geometry planRagged(const Schedule &schedule, Int segments, Int rows, Int outer,
                    Int vectors) {
  Geometry geometry;
  Team &team = geometry.team;
  const Int average = rows / max(segments, 1);
  const Int wanted = ceilLog2(ceilDiv(average, kRaggedSteps));
  team.logColumns =
      choose(wanted == 0, 0, min(ceilLog2(vectors), kLogLineColumns));
  const Int inWarp = ceilLog2(kWarp) - team.logColumns;
  const Bool isPlenty =
      segments * outer * vectors * powerOfTwo(inWarp) >= kPlentyThreads;
  team.logMembers =
      min(wanted, choose(isPlenty, inWarp,
                         ceilLog2(schedule.threads) - team.logColumns));

  // The combining pass looks at every window, so there are only so many.
  const Int logWarp = ceilLog2(kWarp);
  geometry.combiners = {logWarp, ceilLog2(chooseCombining().threads) - logWarp};
  const Int tiles = max(ceilDiv(outer * vectors * schedule.lanes, kWarp), 1);
  const Int windows = max(kSplitBlocks / tiles, kLeastWindows);
  const Int least =
      max(powerOfTwo(team.logMembers) * kLeastChunkSteps, kLeastChunkRows);
  geometry.chunk = min(max(ceilDiv(rows, windows), least), kMostChunkRows);
  geometry.chunks =
      choose(rows > geometry.chunk, ceilDiv(rows, geometry.chunk), 0);
  return geometry;
}

int countRoundings(const Shape &shape, const Schedule &schedule) {
  const auto tree = [](int64_t terms) {
    return static_cast<int>(ceilLog2(terms).get());
  };
  if (schedule.form == Form::Sweep)
    return tree(shape.reducedCount.value_or(1));
  // Kahan's sum is within two roundings; adding its correction is a third.
  constexpr int kPass = kRun + 3;
  return kPass + (schedule.form == Form::Rows ? tree(schedule.lanes) : 0) +
         tree(schedule.threads) + kPass + tree(chooseCombining().threads);
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Schedule &schedule) {
  constexpr const char *kForms[] = {"rows", "columns", "sweep"};
  return os << kForms[static_cast<int>(schedule.form)] << ", "
            << schedule.threads << " threads, " << schedule.lanes << " lanes, "
            << schedule.unroll << " steps in flight";
}

} // namespace summa::codegen::gpu
