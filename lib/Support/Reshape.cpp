//===- Reshape.cpp - Reading and checking upstream's reshapes -------------===//

#include "Support/Reshape.h"

#include "Support/Constraint.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

/// Upstream reads only the low 32 bits of each.
static LogicalResult verifyGroups(Operation *op,
                                  ArrayRef<ReassociationIndices> groups) {
  int64_t next = 0;
  for (const ReassociationIndices &group : groups)
    for (const int64_t dim : group)
      if (dim != next++)
        return op->emitOpError("expected dimension ")
               << next - 1 << " next in the groups, found " << dim;
  return success();
}

static LogicalResult verifyReshape(Operation *op) {
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op))
    return verifyGroups(op, collapse.getReassociationIndices());
  auto expand = dyn_cast<tensor::ExpandShapeOp>(op);
  if (!expand)
    return success();
  const ArrayRef<int64_t> stated = expand.getStaticOutputShape();
  const auto isNegative = [](int64_t extent) {
    return ShapedType::isStatic(extent) && extent < 0;
  };
  if (llvm::any_of(stated, isNegative) ||
      failed(verifyCompatibleShape(stated, expand.getType().getShape())))
    return op->emitOpError("expected the output shape of ")
           << expand.getType() << ", found " << summa::formatShape(stated);
  return verifyGroups(op, expand.getReassociationIndices());
}

LogicalResult summa::verifyReshapes(Operation *root) {
  return failure(
      root->walk([](Operation *op) { return WalkResult(verifyReshape(op)); })
          .wasInterrupted());
}
