//===- ShapeInference.cpp - Result shapes of snpu ops ---------------------===//

#include "Support/Shapes.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace summa;
using namespace summa::snpu;

LogicalResult ReduceSumOp::reifyResultShapes(
    OpBuilder &builder, ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(reifyReducedShape(
      builder, getResult(), getInput(), getAxes(), getKeepDims()));
  return success();
}

LogicalResult
ReduceOp::reifyResultShapes(OpBuilder &builder,
                            ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(reifyReducedShape(
      builder, getResult(), getInput(), getAxes(), getKeepDims()));
  return success();
}

LogicalResult TransposeOp::reifyResultShapes(
    OpBuilder &builder, ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      reifyShape(builder, getResult(), [&](int64_t dim) {
        return builder.createOrFold<tensor::DimOp>(getLoc(), getInput(),
                                                   getPerm()[dim]);
      }));
  return success();
}

LogicalResult
PadOp::reifyResultShapes(OpBuilder &builder,
                         ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      reifyShape(builder, getResult(), [&](int64_t dim) {
        Value extent =
            builder.createOrFold<tensor::DimOp>(getLoc(), getInput(), dim);
        return builder.createOrFold<arith::AddIOp>(
            getLoc(), extent,
            arith::ConstantIndexOp::create(builder, getLoc(), getHigh()[dim]));
      }));
  return success();
}

LogicalResult
RescaleOp::reifyResultShapes(OpBuilder &builder,
                             ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      reifyShapeLike(builder, getResult(), getInput()));
  return success();
}

LogicalResult
ScaleOp::reifyResultShapes(OpBuilder &builder,
                           ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      reifyShapeLike(builder, getResult(), getInput()));
  return success();
}

LogicalResult SegmentLengthsOp::reifyResultShapes(
    OpBuilder &builder, ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      reifySegmentedShape(builder, getResult(), getOffsets(), getOffsets()));
  return success();
}

LogicalResult SegmentReduceOp::reifyResultShapes(
    OpBuilder &builder, ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  for (Value result : getResults())
    reifiedReturnShapes.push_back(
        reifySegmentedShape(builder, result, getInput(), getOffsets()));
  return success();
}

LogicalResult SegmentBroadcastOp::reifyResultShapes(
    OpBuilder &builder, ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(reifyShapeLike(
      builder, getResult(), getInput(), [&]() -> Value { return getRows(); }));
  return success();
}

LogicalResult
GatherOp::reifyResultShapes(OpBuilder &builder,
                            ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      reifyShapeLike(builder, getResult(), getInput(), [&] {
        return builder.createOrFold<tensor::DimOp>(getLoc(), getIndices(), 0);
      }));
  return success();
}

LogicalResult BroadcastOp::reifyResultShapes(
    OpBuilder &builder, ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      getMixedValues(getType().getShape(), getSizes(), builder));
  return success();
}

LogicalResult
IotaOp::reifyResultShapes(OpBuilder &builder,
                          ReifiedRankedShapedTypeDims &reifiedReturnShapes) {
  reifiedReturnShapes.push_back(
      getMixedValues(getType().getShape(), getSizes(), builder));
  return success();
}
