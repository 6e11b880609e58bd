//===- Elementwise.cpp - Fitting ops that have no axes --------------------===//

#include "Dialect/Snpu/Transforms/Legalize/Misfit.h"
#include "Dialect/Snpu/Transforms/Legalize/Rewrites.h"

using namespace mlir;

namespace summa::snpu::legalize {

/// op(x, y) -> unpack(op(pack(x), pack(y))). The elements keep their order, so
/// a check fails at the same one.
LogicalResult fitElementwise(Rewriter &b, Operation *op) {
  RankedTensorType type = getTensorTypes(op).front();
  std::optional<Layout> layout = b.chip.layOut(type.getNumElements());
  if (!layout)
    return b.refuseShape(type.getShape());
  SmallVector<Value> operands(op->getOperands());
  for (Value &operand : operands)
    if (isa<RankedTensorType>(operand.getType()))
      operand = b.pack(operand, *layout);
  Operation *packed = b.clone(*op);
  packed->setOperands(operands);
  SmallVector<Value> results;
  for (Value result : packed->getResults()) {
    result.setType(getTensorType(result).clone(layout->getShape()));
    results.push_back(b.unpack(result, *layout, type.getShape()));
  }
  return b.replace(results, layout->getPaddedCounts() == layout->counts
                                ? "reshaped"
                                : "reshaped and padded");
}

/// scale(x, filter of a lower rank) -> scale(x, broadcast(filter))
LogicalResult fitScale(Rewriter &b, ScaleOp op) {
  ArrayRef<int64_t> shape = op.getType().getShape();
  for (OpOperand &operand : op->getOpOperands()) {
    int64_t rank = getTensorType(operand.get()).getRank();
    int64_t first = op.getAxis();
    if (rank < std::ssize(shape))
      operand.set(b.broadcast(operand.get(),
                              llvm::to_vector(llvm::seq(first, first + rank)),
                              shape));
  }
  return fitElementwise(b, op);
}

/// op(empty) -> a constant, or nothing for a check.
LogicalResult foldEmpty(Rewriter &b, Operation *op) {
  auto reduce = dyn_cast<ReduceOp>(op);
  auto kind = reduce ? std::optional(reduce.getKind()) : std::nullopt;
  SmallVector<Value> results;
  for (Value result : op->getResults())
    results.push_back(b.fill(getIdentity(kind, getElementTypeOrSelf(result)),
                             getShapeOf(result)));
  return b.replace(results, "folded, as it has no elements");
}

} // namespace summa::snpu::legalize
