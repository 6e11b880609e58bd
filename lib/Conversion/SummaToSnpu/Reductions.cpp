//===- Reductions.cpp - Lowering of means, sums and their gradients -------===//

#include "Conversion/SummaToSnpu/Patterns.h"
#include "Conversion/SummaToSnpu/SnpuBuilder.h"
#include "Dialect/Summa/IR/Reduction.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace summa;

/// The bridge's Scale node names the channel axis, though its filter has the
/// input's shape.
constexpr uint64_t meanScaleAxis = 1;

static Value buildSum(SnpuBuilder &b, Value x, const Reduction &reduction,
                      Type accumulator) {
  Type type = RankedTensorType::get(reduction.getShape(x), accumulator);
  return b.create<snpu::ReduceSumOp>(type, x, ArrayRef(reduction.axes),
                                     reduction.keepDims);
}

/// The number of elements behind each result, as an i64.
static Value buildCount(SnpuBuilder &b, Value x, const Reduction &reduction) {
  int64_t known = reduction.getCount(x);
  if (ShapedType::isStatic(known))
    return b.create<arith::ConstantIntOp>(b.getI64Type(), known);
  Value count;
  for (int64_t axis : reduction.axes) {
    Value extent =
        b.create<arith::IndexCastOp>(b.getI64Type(), b.getExtent(x, axis));
    count = count ? b.create<arith::MulIOp>(count, extent) : extent;
  }
  return count;
}

/// 1/N in the type and shape of `sum`. With no elements it is infinite, which
/// makes the mean NaN.
static Value buildReciprocalCount(SnpuBuilder &b, Value x,
                                  const Reduction &reduction, Value sum) {
  int64_t known = reduction.getCount(x);
  if (ShapedType::isStatic(known))
    return b.getConstantLike(
        known ? 1.0 / known : std::numeric_limits<double>::infinity(), sum);
  Value count = b.convert(buildCount(b, x, reduction), b.getF64Type());
  Value reciprocal =
      b.create<arith::DivFOp>(b.getConstantLike(1, count), count);
  return b.splatLike(b.convert(reciprocal, getElementTypeOrSelf(sum)), sum);
}

static Value buildIntegerMean(SnpuBuilder &b, Value x,
                              const Reduction &reduction) {
  Value count = buildCount(b, x, reduction);
  int64_t known = reduction.getCount(x);
  if (known == 0 || ShapedType::isDynamic(known))
    b.check(
        b.compare(arith::CmpIPredicate::ne, count, b.getConstantLike(0, count)),
        "expected at least one element in an integer mean, found none");
  Value sum = buildSum(b, x, reduction, b.getI64Type());
  return b.convert(b.create<arith::DivSIOp>(sum, b.splatLike(count, sum)),
                   getElementTypeOrSelf(x));
}

static Value buildFloatMean(SnpuBuilder &b, Value x,
                            const Reduction &reduction) {
  Value sum = buildSum(b, x, reduction, b.getWideType(x));
  Value filter = buildReciprocalCount(b, x, reduction, sum);
  Type type = getTensorType(sum).clone(getElementTypeOrSelf(x));
  return b.create<snpu::ScaleOp>(type, sum, filter, /*bias=*/Value(),
                                 meanScaleAxis);
}

/// Gives `reduced` the type of `result`, which may spell a scalar as [1].
static Value conformReduced(SnpuBuilder &b, Value reduced, Value result) {
  if (getShapeOf(reduced).empty() && !getShapeOf(result).empty())
    reduced = b.create<tensor::ExpandShapeOp>(getTensorType(reduced).clone({1}),
                                              reduced,
                                              ArrayRef<ReassociationIndices>());
  return b.conformResult(reduced, result);
}

/// mean(x) -> scale(reduce_sum(x), 1/N), or reduce_sum(x) / N for integers.
template <typename OpT>
static LogicalResult lowerMean(OpT op, PatternRewriter &rewriter) {
  SnpuBuilder b(rewriter, op);
  Value x = op.getX();
  Value mean = getElementTypeOrSelf(x).isInteger()
                   ? buildIntegerMean(b, x, getReduction(op))
                   : buildFloatMean(b, x, getReduction(op));
  rewriter.replaceOp(op, conformReduced(b, mean, op.getResult()));
  return success();
}

/// reduce_p(x) -> narrow(reduce_sum(x))
static LogicalResult lowerSum(ReducePOp op, PatternRewriter &rewriter) {
  SnpuBuilder b(rewriter, op);
  Value sum = op.getX();
  Type element = getElementTypeOrSelf(sum);
  if (!op.getAxis().empty())
    sum = b.convert(buildSum(b, sum, getReduction(op), b.getSumType(sum)),
                    element);
  rewriter.replaceOp(op, conformReduced(b, sum, op.getResult()));
  return success();
}

/// `dy` as a tensor of rank 0, checked to have one element.
static Value conformScalar(SnpuBuilder &b, Value dy) {
  if (getShapeOf(dy).empty())
    return dy;
  dy = b.conformOperand("dy", dy, StaticShape(getShapeOf(dy).size(), 1),
                        /*buildExtent=*/nullptr);
  return b.create<tensor::CollapseShapeOp>(dy,
                                           ArrayRef<ReassociationIndices>());
}

/// mean_grad(x, dy) -> broadcast(narrow(widen(dy) / N))
template <typename OpT>
static LogicalResult lowerMeanGradient(OpT op, PatternRewriter &rewriter) {
  SnpuBuilder b(rewriter, op);
  Value x = op.getX();
  Reduction reduction = getReduction(op);
  // The dimension of x that each dimension of dy lies along.
  auto dims = llvm::to_vector(llvm::seq(getTensorType(x).getRank()));
  if (!reduction.keepDims)
    dims = reduceExtents<int64_t>(dims, reduction.axes, false, 0);
  Value dy = dims.empty()
                 ? conformScalar(b, op.getDy())
                 : b.conformOperand(
                       "dy", op.getDy(), reduction.getShape(x),
                       [&](int64_t dim) { return b.getExtent(x, dims[dim]); });

  Type wide = b.getWideType(dy);
  dy = b.convert(dy, wide);
  int64_t known = reduction.getCount(x);
  Value count =
      ShapedType::isStatic(known)
          ? b.getConstantLike(known, dy)
          : b.splatLike(b.convert(buildCount(b, x, reduction), wide), dy);
  Value share =
      b.convert(b.create<arith::DivFOp>(dy, count), getElementTypeOrSelf(x));
  rewriter.replaceOp(
      op, b.conformResult(b.broadcastLike(share, dims, x), op.getResult()));
  return success();
}

void summa::populateReductionPatterns(RewritePatternSet &patterns) {
  patterns.add(lowerMean<MeanOp>)
      .add(lowerMean<ReduceMeanOp>)
      .add(lowerSum)
      .add(lowerMeanGradient<MeanGradOp>)
      .add(lowerMeanGradient<ReduceMeanGradOp>);
}
