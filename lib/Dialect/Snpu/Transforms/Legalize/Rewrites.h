//===- Rewrites.h - The rewrites of --snpu-legalize -------------*- C++ -*-===//

// Each rewrite replaces one op by ops that are nearer to fitting, and leaves
// those to the other rewrites. Unless it says otherwise, it is given an op
// whose tensors are static and not empty.

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_REWRITES_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_REWRITES_H

#include "Dialect/Snpu/Transforms/Legalize/Rewriter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace summa::snpu::legalize {

using mlir::LogicalResult;

// Accumulators.cpp. These take any shape.
/// Computes in f64 what is computed in f32, if the chip has only the former.
void promoteFloats(mlir::func::FuncOp function, Session &session);
LogicalResult changeAccumulator(Rewriter &b, mlir::Operation *sum);

// StagedScales.cpp. Takes any shape.
/// Rewrites the sums, means and gradients that pass through a float type wider
/// than the chip has.
LogicalResult stageScales(mlir::func::FuncOp function, Session &session);

// Segments.cpp. These take empty tensors too.
LogicalResult fitSegmentReduce(Rewriter &b, SegmentReduceOp op);
LogicalResult fitSegmentBroadcast(Rewriter &b, SegmentBroadcastOp op);

// Offsets.cpp. These take empty tensors too.
LogicalResult fitSegmentLengths(Rewriter &b, SegmentLengthsOp op);
LogicalResult fitCheckOffsets(Rewriter &b, CheckOffsetsOp op);

// Reductions.cpp. No `kind` means a sum.
LogicalResult fitReduction(Rewriter &b, mlir::Operation *op,
                           std::optional<ReduceKind> kind,
                           llvm::ArrayRef<int64_t> axes);

// Elementwise.cpp.
LogicalResult fitElementwise(Rewriter &b, mlir::Operation *op);
LogicalResult fitScale(Rewriter &b, ScaleOp op);
/// For an op with an empty tensor.
LogicalResult foldEmpty(Rewriter &b, mlir::Operation *op);

// Moves.cpp.
LogicalResult fitBroadcast(Rewriter &b, BroadcastOp op);
LogicalResult fitTranspose(Rewriter &b, TransposeOp op);
LogicalResult fitIota(Rewriter &b, IotaOp op);

// Gather.cpp.
LogicalResult fitGather(Rewriter &b, GatherOp op);

/// A run of adjacent dimensions that are all chosen, or all not.
struct Run {
  int64_t count;
  bool isChosen;
};

/// Merges the dimensions of `shape` into runs, leaving out those of extent 1.
inline llvm::SmallVector<Run> mergeRuns(llvm::ArrayRef<int64_t> shape,
                                        llvm::ArrayRef<int64_t> chosen) {
  llvm::SmallVector<Run> runs;
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    bool isChosen = llvm::is_contained(chosen, static_cast<int64_t>(dim));
    if (!runs.empty() && runs.back().isChosen == isChosen)
      runs.back().count *= extent;
    else if (extent != 1)
      runs.push_back({extent, isChosen});
  }
  return runs;
}

/// A tensor seen as outer x reduced x inner.
struct Slab {
  int64_t outer, reduced, inner;

  /// Without an inner extent of 1, so that rows are reduced as rows.
  StaticShape getShape() const {
    return inner == 1 ? StaticShape{outer, reduced}
                      : StaticShape{outer, reduced, inner};
  }
};

/// The slabs that reduce `axes` one after another, the longest first.
llvm::SmallVector<Slab> planSlabs(llvm::ArrayRef<int64_t> shape,
                                  llvm::ArrayRef<int64_t> axes);

/// `tensor` in chunks of `length`, as (outer * chunks) x length x inner.
mlir::Value cutIntoChunks(TensorBuilder &b, mlir::Value tensor, Slab slab,
                          int64_t length, std::optional<ReduceKind> kind);

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_REWRITES_H
