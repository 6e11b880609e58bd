//===- Tiling.cpp - Cutting a launch into tasks and tiles -----------------===//

#include "CodeGen/Tiling.h"

#include "CodeGen/Layout.h"

namespace summa::codegen {

/// Within the schedule's bounds on their size, a launch has this many tasks.
constexpr int64_t kTasksWanted = 32;
/// The hardware follows so many rows side by side, however far apart.
constexpr int64_t kFewRows = 8;
/// More points than a nested launch has.
constexpr int64_t kUncut = 4 * kernel::kMaxBlockPoints;

Int Tiling::Cut::lengthOf(Int piece) const {
  if (count.is(1))
    return total;
  if (endsLong)
    return choose(piece + 1 == count, total - piece * size, size);
  return (size * count == total).is(true) ? size
                                          : min(size, total - piece * size);
}

/// Even pieces of at least `target`; without one, a single piece.
Tiling::Cut Tiling::cut(Int total, std::optional<Int> target, Int multiple) {
  if (!target || (total <= 1).is(true))
    return {total, max(total, 1), 1};
  const Int pieces = max(total / max(*target, 1), 1);
  const Int size = max(roundUp(ceilDiv(total, pieces), multiple), 1);
  return {total, size, max(ceilDiv(total, size), 1)};
}

Tiling::Tiling(const Frame &frame) : frame(frame), ir(frame.ir) {
  assignAxes();
  const Kernel &kernel = frame.kernel;
  const Variant &variant = frame.variant;
  // A kept point costs about as much as a row, even where it has none.
  points = kernel.isRagged()
               ? (frame.extent(kRaggedAxis) + frame.extent(kSegmentAxis)) *
                     frame.count(ArrayRef(kernel.kept).drop_front())
               : frame.count(kernel.kept) * max(frame.count(kernel.reduced), 1);
  const Bool isLarge = points >= variant.minParallel;
  isParallel = isLarge & !frame.scope.isNested;
  taskPoints =
      choose(isParallel,
             min(max(points / kTasksWanted, variant.minTask), variant.maxTask),
             variant.minParallel);
  taskPoints = choose(frame.scope.isNested, kUncut, taskPoints);
  if (variant.form == Form::Sweep && !kernel.isRagged())
    taskPoints = max(taskPoints / frame.count(kernel.reduced), 1);

  if (walksCells())
    stripWidth = max(cell, 1);
  else if (variant.form != Form::Rows)
    cutStrips();
  shortRows = variant.shortRows.value_or(0);
  if (variant.shortPoints)
    shortRows =
        min(max(*variant.shortPoints / stripWidth, kFewRows), shortRows);
  if (kernel.isRagged())
    cutRagged();
  else
    cutDense();
}

void Tiling::assignAxes() {
  const Kernel &kernel = frame.kernel;
  const Form form = frame.variant.form;
  outerAxes = kernel.kept;
  if (kernel.isRagged())
    outerAxes.erase(outerAxes.begin());
  if (frame.variant.cellAxes > 0) {
    laneAxis = kernel.lastAxis();
    cellAxis = laneAxis - frame.variant.cellAxes;
    width = cell = frame.count(axesFrom(kernel, cellAxis + 1));
    const auto isInner = [&](int axis) { return axis >= cellAxis; };
    llvm::erase_if(outerAxes, isInner);
    rowAxis = cellAxis;
    if (form == Form::Columns) {
      majorAxes = kernel.reduced;
      llvm::erase_if(majorAxes, isInner);
      rowAxis = majorAxes.pop_back_val();
      width = frame.extent(cellAxis) * cell;
    }
    return;
  }

  laneAxis = form == Form::Rows ? kernel.lastAxis() : outerAxes.pop_back_val();
  width = frame.extent(laneAxis);
  if (form != Form::Sweep || kernel.isRagged()) {
    majorAxes = kernel.reduced;
    rowAxis = majorAxes.pop_back_val();
  } else if (!outerAxes.empty()) {
    rowAxis = outerAxes.pop_back_val();
  }

  if (form != Form::Sweep || rowAxis < 0 || !kernel.folds.empty())
    return;
  // Each takes a strip of the stack.
  constexpr size_t kMaxHoisted = 4;
  for (const Value value : kernel.frontier(kernel.perPoint, ~setOf(rowAxis)))
    if (kernel.axesOf(value) & setOf(laneAxis) && hoisted.size() < kMaxHoisted)
      hoisted.push_back(value);
}

void Tiling::cutStrips() {
  const Variant &variant = frame.variant;
  if (variant.isNarrow || (width <= variant.strip).is(true)) {
    strips = 1;
  } else if (cellAxis >= 0) {
    const Int perStrip = max(variant.strip / max(cell, 1), 1);
    strips = max(ceilDiv(frame.extent(cellAxis), perStrip), 1);
  } else {
    // Only what is kept for each lane limits a strip; a task limits the rest.
    const bool keepsLanes = variant.form == Form::Columns || !hoisted.empty();
    // A tile needs a row for each stream.
    const Int share = rowAxis < 0 ? taskPoints : taskPoints / variant.streams;
    strips = max(
        ceilDiv(width, keepsLanes ? variant.strip : max(share, variant.strip)),
        1);
  }
  stripWidth = max(width / strips, 1);
}

void Tiling::placeStrip(Tile &tile, Int strip) const {
  tile.width = width;
  if (strips.is(1))
    return;
  // Strips share out whole units, and the last takes what is left over.
  const Int unit = cellAxis >= 0 ? cell : kStripUnit;
  const Int units = tile.width / unit;
  const auto startOf = [&](Int index) {
    return (index * (units / strips) + min(index, units % strips)) * unit;
  };
  tile.firstLane = startOf(strip);
  tile.width = choose(strip + 1 == strips, tile.width, startOf(strip + 1)) -
               tile.firstLane;
}

void Tiling::cutDense() {
  const Variant &variant = frame.variant;
  const bool isRows = variant.form == Form::Rows;
  const Int rows = rowAxis < 0 ? 1 : frame.extent(rowAxis);
  // Beside an extent of 0 the others may be huge.
  const Int majors =
      majorAxes.empty() ? 1 : choose(rows == 0, 0, frame.count(majorAxes));

  std::optional<Int> chunk;
  if (variant.form == Form::Sweep || walksCells())
    chunk = taskPoints / stripWidth;
  else if (variant.minChunk)
    chunk = isRows ? choose(frame.scope.isNested, kUncut, *variant.minChunk)
                   : max(taskPoints / stripWidth, *variant.minChunk);
  // After so many rows of any width, a grouped sum is aligned as before.
  const int alignedRows = variant.group > 1 ? variant.lanes : 1;
  rowCut = cut(majorAxes.empty() ? rows : choose(majors == 0, 0, rows),
               isRows && chunk ? max(*chunk, variant.strip) : chunk,
               isRows ? variant.lanes * variant.unroll : alignedRows);
  if (walksCells()) {
    // No tile has fewer cells than a vector has lanes, unless all have.
    const Int size = roundUp(max(*chunk, 1), variant.lanes);
    rowCut = {rows, size, max(rows / size, 1), /*endsLong=*/true};
  }
  if (chunk)
    chunk = ceilDiv(*chunk, max(rows, 1));
  majorCut = cut(majors, chunk);
  const Int chunks = majorCut.count * rowCut.count;
  if (variant.minChunk)
    slots = choose(chunks > 1, chunks, 0);

  const Int tilePoints =
      max(majorCut.size * min(rowCut.size, max(rows, 1)) * stripWidth, 1);
  perTask = max(taskPoints / tilePoints, 1);
  if (isRows) {
    perTask = roundUp(perTask, variant.streams);
    tasks = ceilDiv(frame.count(outerAxes) * chunks, perTask);
  } else {
    tasks = ceilDiv(frame.count(outerAxes), perTask) * chunks * strips;
  }
}

void Tiling::placeChunk(Tile &tile, Int majorPiece, Int rowPiece) const {
  tile.firstMajor = majorPiece * majorCut.size;
  tile.majors = majorCut.lengthOf(majorPiece);
  tile.firstRow = rowPiece * rowCut.size;
  tile.rows = rowCut.lengthOf(rowPiece);
  tile.isChunk = slots > 0;
  tile.slot = majorPiece * rowCut.count + rowPiece;
}

void Tiling::forEachGroup(Int task,
                          function_ref<void(ArrayRef<Tile>)> body) const {
  const Int outer = max(frame.count(outerAxes), 1);
  const Int first = task * perTask;
  const Int count = min(perTask, majorCut.count * outer * rowCut.count - first);
  const Int groups = ceilDiv(count, frame.variant.streams);
  ir.loop(0, groups, 1, [&](Int group) {
    std::vector<Tile> tiles;
    for (const int stream : llvm::seq(frame.variant.streams)) {
      // Tiles are numbered in the order in which they lie in memory.
      const Int number = first + min(group + groups * stream, count - 1);
      const Int row = number / rowCut.count;
      const bool splitsMajors = !majorCut.count.is(1);
      tiles.push_back(
          {Point(frame).at(outerAxes, splitsMajors ? row % outer : row)});
      placeChunk(tiles.back(), splitsMajors ? row / outer : 0,
                 number % rowCut.count);
    }
    body(tiles);
  });
}

void Tiling::forEachTile(Int task,
                         function_ref<void(const Tile &)> body) const {
  Tile tile{Point(frame)};
  placeStrip(tile, task % strips);
  const Int rest = task / strips;
  const Int outer = max(frame.count(outerAxes), 1);
  if (frame.kernel.isRagged()) {
    tile.point = tile.point.at(outerAxes, rest % outer);
    forEachRaggedTile(rest / outer, tile, body);
    return;
  }

  const Int chunks = majorCut.count * rowCut.count;
  const Int chunk = rest % chunks;
  placeChunk(tile, majorCut.count.is(1) ? 0 : chunk / rowCut.count,
             chunk % rowCut.count);
  const Int first = outer.is(1) ? 0 : rest / chunks * perTask;
  const Int end = outer.is(1) ? 1 : min(first + perTask, outer);
  ir.loop(first, end, 1, [&](Int index) {
    Tile placed = tile;
    placed.point = tile.point.at(outerAxes, index);
    body(placed);
  });
}

//===----------------------------------------------------------------------===//
// Ragged spaces
//
// A segment is cut into chunks from its start. A chunk's *key* is its first row
// plus its segment, and a task runs the chunks in one window of keys, or in one
// for each stream. So tasks are balanced however skewed or empty segments are.
//
// In any window of rows as long as a chunk, two chunks of split segments start
// at most: a later chunk of one, and the first of another. So two slots for
// each window hold all partials, and no pass over the offsets need count them.
//===----------------------------------------------------------------------===//

void Tiling::cutRagged() {
  const Variant &variant = frame.variant;
  const Int rows = frame.extent(kRaggedAxis);
  const int windows = variant.interleaves ? variant.streams : 1;
  perTask = max(taskPoints / stripWidth / windows, 1);
  tasks = ceilDiv(rows + frame.extent(kSegmentAxis), perTask * windows) *
          frame.count(outerAxes) * strips;
  if (variant.form == Form::Sweep) {
    rowCut.size = perTask;
  } else if (variant.minChunk) {
    rowCut.size = max(perTask, *variant.minChunk);
    slots = choose(rows > rowCut.size, 2 * ceilDiv(rows, rowCut.size), 0);
  } else {
    rowCut.size = max(rows, 1);
  }
}

Tiling::Place Tiling::firstIn(Int window) const {
  const Int firstKey = window * perTask;
  // This segment's first chunks, or all of them, may belong to earlier windows.
  const Int found = frame.findSegment(
      [&](Int segment) { return frame.offset(segment) + segment <= firstKey; });
  const Int start = frame.offset(found);
  const Int end = frame.offset(found + 1);
  const Int taken = roundUp(firstKey - (start + found), rowCut.size);
  const Bool isAllTaken = (taken > 0) & (start + taken >= end);
  return {choose(isAllTaken, found + 1, found), min(start + taken, end)};
}

Bool Tiling::isIn(const Place &place, Int window) const {
  const Int keys = frame.extent(kRaggedAxis) + frame.extent(kSegmentAxis);
  return place.row + place.segment < min((window + 1) * perTask, keys);
}

Tile Tiling::chunkAt(Tile inner, const Place &place) const {
  const Int chunk = rowCut.size;
  const Int start = frame.offset(place.segment);
  const Int end = frame.offset(place.segment + 1);
  inner.point = inner.point.at(kSegmentAxis, place.segment);
  inner.firstRow = place.row;
  inner.rows = min(chunk, end - place.row);
  if (!slots.is(0)) {
    inner.isChunk = end - start > chunk;
    inner.slot = place.row / chunk * 2 + choose(place.row == start, 1, 0);
  }
  return inner;
}

Tiling::Place Tiling::after(const Place &place) const {
  const Int end = frame.offset(place.segment + 1);
  const Int next = place.row + rowCut.size;
  return {choose(next < end, place.segment, place.segment + 1), min(next, end)};
}

void Tiling::forEachRaggedTile(Int window, const Tile &inner,
                               function_ref<void(const Tile &)> body) const {
  const Place first = firstIn(window);
  const Variable nextSegment(ir, first.segment);
  const Variable nextRow(ir, first.row);

  const auto isMine = [&](Int segment) {
    return isIn({segment, nextRow.get()}, window);
  };
  const auto takeChunks = [&](Int segment, Int end) {
    ir.repeat([&] {
      const Tile tile = chunkAt(inner, {segment, nextRow.get()});
      body(tile);
      nextRow.set(tile.firstRow + tile.rows);
      const Bool hasMore = nextRow.get() < end;
      return hasMore & isMine(segment);
    });
  };
  ir.when(isMine(nextSegment.get()), [&] {
    ir.repeat([&] {
      const Int segment = nextSegment.get();
      const Int start = frame.offset(segment);
      const Int end = frame.offset(segment + 1);
      ir.when(
          isShort(start, end),
          [&] {
            body({.point = inner.point.at(kSegmentAxis, segment),
                  .firstRow = start,
                  .rows = end - start,
                  .firstLane = inner.firstLane,
                  .width = inner.width,
                  .isShort = true});
            nextRow.set(end);
          },
          [&] { takeChunks(segment, end); });
      nextSegment.set(segment + 1);
      return isMine(segment + 1);
    });
  });
}

Bool Tiling::isShort(Int start, Int end) const {
  const Variant &variant = frame.variant;
  if (!variant.shortRows)
    return false;
  if (variant.shortPoints)
    return end - start <= shortRows;
  const Int margin = int64_t{variant.unroll + 1} * variant.lanes;
  const Bool hasMargin = end <= frame.extent(kRaggedAxis) - margin;
  return ir.likely(hasMargin & (end - start <= shortRows));
}

void Tiling::forEachSplit(
    function_ref<void(const Point &, Int, function_ref<Int(Int)>)> body) const {
  if (!frame.kernel.isRagged()) {
    body(Point(frame), slots, [](Int chunk) { return chunk; });
    return;
  }
  // A split segment holds the first row after the window in which it starts.
  const Int size = rowCut.size;
  ir.loop(0, slots / 2 - 1, 1, [&](Int window) {
    const Int after = (window + 1) * size;
    const Int segment = frame.findSegment(
        [&](Int index) { return frame.offset(index) <= after; });
    const Int start = frame.offset(segment);
    const Int length = frame.offset(segment + 1) - start;
    const Bool startsHere = start / size == window;
    ir.when(startsHere & (length > size), [&] {
      body(Point(frame).at(kSegmentAxis, segment), ceilDiv(length, size),
           [&](Int chunk) {
             return (window + chunk) * 2 + choose(chunk == 0, 1, 0);
           });
    });
  });
}

} // namespace summa::codegen
