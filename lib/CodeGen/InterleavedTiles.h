//===- InterleavedTiles.h - Several segments, side by side ------*- C++ -*-===//
//
// A segment of a few dozen rows is too short to be read as several streams. So
// each stream of a task has a window of its own, and goes from tile to tile in
// it. A pass takes one row from every stream, into that stream's accumulators.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_INTERLEAVEDTILES_H
#define SUMMA_CODEGEN_INTERLEAVEDTILES_H

#include "CodeGen/ColumnStrip.h"

namespace summa::codegen {

/// Gives a sink all vectors of a folded tile.
using Drain = function_ref<void(ColumnStrip::Sink)>;

/// Folds the tiles of a task, whose rows are one strip of a vector at least.
void foldInterleavedTiles(const Frame &frame, const Tiling &tiling, Int task,
                          function_ref<void(const Tile &, Drain)> deliver);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_INTERLEAVEDTILES_H
