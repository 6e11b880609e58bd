//===- Canonicalize.cpp - Folding and canonical forms of snpu ops ---------===//

#include "Support/Offsets.h"
#include "Support/Shapes.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace summa;
using namespace summa::snpu;

/// A sum of one element each, in the input's own type -> the input.
OpFoldResult ReduceSumOp::fold(FoldAdaptor) {
  auto isUnit = [&](int64_t axis) { return getShapeOf(getInput())[axis] == 1; };
  if (getType() == getInput().getType() && llvm::all_of(getAxes(), isUnit))
    return getInput();
  return {};
}

/// x * 1 -> x. Dynamic extents are left for the target to compare.
OpFoldResult ScaleOp::fold(FoldAdaptor adaptor) {
  Attribute filter = adaptor.getFilter();
  if (!getBias() && getType() == getInput().getType() &&
      getType().hasStaticShape() && filter &&
      (matchPattern(filter, m_OneFloat()) || matchPattern(filter, m_One())))
    return getInput();
  return {};
}

/// A broadcast that repeats nothing -> its input; of a splat -> a splat.
OpFoldResult BroadcastOp::fold(FoldAdaptor adaptor) {
  if (!getType().hasStaticShape())
    return {};
  if (getType() == getInput().getType())
    return getInput();
  auto splat = dyn_cast_if_present<SplatElementsAttr>(adaptor.getInput());
  return splat ? splat.resizeSplat(getType()) : OpFoldResult();
}

/// A transpose that moves nothing -> its input.
OpFoldResult TransposeOp::fold(FoldAdaptor) {
  return llvm::is_sorted(getPerm()) ? getInput() : OpFoldResult();
}

/// Padding by nothing -> the input.
OpFoldResult PadOp::fold(FoldAdaptor) {
  auto isZero = [](int64_t amount) { return amount == 0; };
  return llvm::all_of(getHigh(), isZero) ? getInput() : OpFoldResult();
}

/// max with an unused index -> max without.
LogicalResult SegmentReduceOp::canonicalize(SegmentReduceOp op,
                                            PatternRewriter &rewriter) {
  if (!op.getIndex() || !op.getIndex().use_empty())
    return rewriter.notifyMatchFailure(op, "there is no unused index");
  if (mayExceedRowLimit(op.getIndex(), op.getInput()))
    return rewriter.notifyMatchFailure(op, "the index is checked at run time");
  auto plain = SegmentReduceOp::create(
      rewriter, op.getLoc(), op.getResult().getType(), /*index=*/Type(),
      op.getKind(), op.getInput(), op.getOffsets());
  plain->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, ValueRange{plain.getResult(), Value()});
  return success();
}

/// check(true) -> nothing
LogicalResult CheckOp::canonicalize(CheckOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getCondition(), m_One()))
    return rewriter.notifyMatchFailure(op, "the check may fail");
  rewriter.eraseOp(op);
  return success();
}

/// check_offsets of valid constants -> nothing
LogicalResult CheckOffsetsOp::canonicalize(CheckOffsetsOp op,
                                           PatternRewriter &rewriter) {
  std::optional<int64_t> rows = getConstantIntValue(op.getRows());
  if (!rows || !areOffsetsKnownValid(op.getOffsets(), *rows))
    return rewriter.notifyMatchFailure(op, "the check may fail");
  rewriter.eraseOp(op);
  return success();
}
