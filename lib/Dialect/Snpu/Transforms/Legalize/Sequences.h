//===- Sequences.h - Ragged rows in a rectangle -----------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_SEQUENCES_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_SEQUENCES_H

#include "Dialect/Snpu/Transforms/Legalize/Rewriter.h"

namespace summa::snpu::legalize {

/// The most elements of sequences x longest length x columns.
inline constexpr int64_t kPaddingCap = int64_t{1} << 28;

/// One offset per sequence: its first row, or the row after its last.
mlir::Value sliceStarts(TensorBuilder &b, mlir::Value offsets);
mlir::Value sliceEnds(TensorBuilder &b, mlir::Value offsets);

/// Checks `offsets` as a segment op would, unless the program does already.
void keepOffsetsChecked(TensorBuilder &b, mlir::Value offsets, int64_t rows);

/// The input of a segment_reduce with every sequence padded to one length.
struct PaddedSequences {
  /// Sequences x longest length x columns. For a sum the padding is zero; for a
  /// maximum it repeats the last row, and is anything in an empty sequence.
  mlir::Value rows;
  /// Vectors of i32.
  mlir::Value starts, lengths;

  /// Also builds the checks of the offsets and the lengths. `op` has static
  /// shapes.
  static mlir::FailureOr<PaddedSequences> build(Rewriter &b,
                                                SegmentReduceOp op);
};

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_SEQUENCES_H
