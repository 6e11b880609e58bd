//===- Tiling.h - Cutting a launch into tasks and tiles ---------*- C++ -*-===//
//
// Every cut follows from the extents and the offsets alone. Threads decide only
// who runs a task, so they cannot change the order of any addition.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_TILING_H
#define SUMMA_CODEGEN_TILING_H

#include "CodeGen/Point.h"

namespace summa::codegen {

/// A range of the majors, of the rows and of the lane axis, at one point of the
/// outer axes. In the Rows form, rows and lanes are the same axis.
struct Tile {
  Point point;
  Int firstMajor = 0, majors = 1;
  Int firstRow = 0, rows = 1;
  Int firstLane = 0, width = 1;
  /// It is one chunk of a longer fold, whose result goes to `slot`.
  Bool isChunk = false;
  Int slot = 0;
  /// It is a whole segment of at most the schedule's `shortRows`, and a pass of
  /// whole vectors that runs past its end stays inside the input.
  bool isShort = false;
};

/// Strips start at multiples of this many elements, so one may be wider than
/// the schedule says, by less than `kStripSlack`.
constexpr int64_t kStripUnit = 64;
constexpr int64_t kStripSlack = 3 * kStripUnit;

class Tiling {
public:
  /// Emits the arithmetic that places the cuts. It is safe on any extents, but
  /// its results mean something only if the launch has a kept point.
  explicit Tiling(const Frame &frame);

  /// For all forms but Rows.
  void forEachTile(Int task, function_ref<void(const Tile &)> body) const;
  /// For the Rows form: a task's tiles come one from each stream at a time.
  /// Where they do not divide evenly, the last is repeated.
  void forEachGroup(Int task, function_ref<void(ArrayRef<Tile>)> body) const;
  /// For a split fold: the body gets a point with its segment, if any, and a
  /// function from the number of a chunk to its slot.
  void forEachSplit(function_ref<void(const Point &, Int chunks,
                                      function_ref<Int(Int)> slotOf)>
                        body) const;

  /// Where a tile of a ragged space starts.
  struct Place {
    Int segment, row;
  };
  /// The first place that is in a window of keys, or beyond it.
  Place firstIn(Int window) const;
  /// For a place that is not before the window.
  Bool isIn(const Place &place, Int window) const;
  /// `inner` with the segment and the rows of the tile at a place.
  Tile chunkAt(Tile inner, const Place &place) const;
  /// Where the next tile starts.
  Place after(const Place &place) const;

  /// The reduced axes but the last.
  Axes majorAxes;
  /// The last reduced axis that is not in a cell. Where none is walked, the
  /// last kept axis before the lanes or the cell; -1 if there is none.
  int rowAxis = -1;
  int laneAxis;
  /// With cells: the axis before them, and the points in one.
  int cellAxis = -1;
  Int cell = 1;
  /// The length of the lane axis, which runs on through all cells of a row.
  Int width;
  /// In a sweep: the values that are the same in all rows, but not all lanes.
  SmallVector<Value> hoisted;

  /// A measure of the work.
  Int points;
  Int tasks;
  Bool isParallel = false;
  Int strips = 1;
  /// The width of a strip, give or take a vector.
  Int stripWidth = 1;
  /// The most rows in a short tile.
  Int shortRows = 0;
  /// How many partials each kept point (in a ragged space, each inner one) has
  /// room for; 0 if nothing is split.
  Int slots = 0;

private:
  /// `count` pieces of `size`, of which the last may be shorter.
  struct Cut {
    Int total = 1, size = 1, count = 1;
    /// The last is longer instead.
    bool endsLong = false;
    Int lengthOf(Int piece) const;
  };
  static Cut cut(Int total, std::optional<Int> target, Int multiple = 1);

  /// Each row of a tile is one cell.
  bool walksCells() const { return cellAxis >= 0 && cellAxis == rowAxis; }
  void assignAxes();
  void cutStrips();
  void cutDense();
  void cutRagged();
  void placeChunk(Tile &tile, Int majorPiece, Int rowPiece) const;
  void placeStrip(Tile &tile, Int strip) const;
  Bool isShort(Int start, Int end) const;
  void forEachRaggedTile(Int window, const Tile &inner,
                         function_ref<void(const Tile &)> body) const;

  const Frame &frame;
  Ir &ir;
  /// The kept axes that tiles do not span, without that of the segments.
  Axes outerAxes;
  Int taskPoints;
  Cut majorCut, rowCut;
  /// The tiles in a task; in a ragged space, the keys in a window.
  Int perTask = 1;
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_TILING_H
