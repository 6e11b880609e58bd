//===- ColumnStrip.h - The accumulators of a tile's columns -----*- C++ -*-===//
//
// A pass folds a few rows into the strip: one from each of several far-apart
// streams in a large tile, and adjacent ones in a small tile. Only the last
// pass masks rows that lie beyond the tile. In a short segment every pass does,
// so that it costs no missed branch. A packed vector holds several rows, and
// its lanes are sorted into columns once, at the end.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_COLUMNSTRIP_H
#define SUMMA_CODEGEN_COLUMNSTRIP_H

#include "CodeGen/Accumulators.h"
#include "CodeGen/Tiling.h"

namespace summa::codegen {

class ColumnStrip {
public:
  /// So many vectors are read from one stream before the next has its turn.
  static constexpr int64_t kBlock = 4;
  /// Takes the folded vector that starts at a place on the lane axis.
  using Sink = function_ref<void(Int firstLane, const Partials &)>;

  /// One vector holds `pack` rows.
  ColumnStrip(const Frame &frame, const Tiling &tiling, const Tile &tile,
              Int pack);

  void fold() { tile.isShort ? foldShort() : foldLong(); }
  void unpack();
  void drain(Sink sink) const;

private:
  /// How a pass picks its rows.
  struct Walk {
    int count;
    /// The rows between two of its vectors, and from one pass to the next.
    Int spacing, step;
    /// The first of its vectors that may lie beyond the tile.
    int firstMasked;
    Int prefetch;
  };
  /// The passes over a tile that is not short. The first `whole` need no mask,
  /// and are spread or ordered. The rest start at the row `taken`.
  struct Passes {
    Bool isSpread;
    Walk spread, ordered, rest;
    Int whole, taken, count;
  };
  /// One vector of rows in a pass.
  struct Source {
    Point point;
    /// In each lane, the first row's number in the tile.
    Value row;
    Lanes loaded;
    /// The lanes that lie in the tile; null if that is no matter.
    Value mask;
  };

  Source locate(const Point &major, const Walk &walk, Int row,
                int number) const;
  void foldShort();
  /// Otherwise an ordered pass would be no different from those of the rest.
  bool isUnrolled() const { return variant.packs || variant.unroll > 1; }
  Passes planPasses() const;
  void foldRun(const Passes &passes, const Point &major, Int first, Int end);
  void foldLong();
  Point majorAt(Int major) const {
    return tile.point.at(tiling.majorAxes, tile.firstMajor + major);
  }
  /// How far to prefetch, given the distance for a tile of whole rows.
  Int ahead(int64_t inWholeRows) const;
  void foldPass(const Point &major, const Walk &walk, Int row);
  void foldVectors(ArrayRef<Source> sources, Int first, int64_t count,
                   bool areWhole);
  /// Unless `isWhole`, the vector may be the last, which steps back to end with
  /// the row.
  Int firstLaneOf(Int vector, bool isWhole) const;

  const Frame &frame;
  Ir &ir;
  const Variant &variant;
  const Tiling &tiling;
  const Tile &tile;
  /// A row takes one vector at most.
  bool isNarrow;
  Int pack, vectors;
  /// So few vectors never leave their registers.
  int64_t unrolled;
  int64_t narrowestBytes = frame.kernel.shape().narrowestBytes;
  Accumulators accumulators;
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_COLUMNSTRIP_H
