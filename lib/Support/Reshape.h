//===- Reshape.h - Reading and checking upstream's reshapes -----*- C++ -*-===//

#ifndef SUMMA_SUPPORT_RESHAPE_H
#define SUMMA_SUPPORT_RESHAPE_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace summa {

/// The elements of `shape`, if they are known without reading a tensor: it is a
/// constant or a tensor.from_elements.
inline std::optional<llvm::SmallVector<mlir::OpFoldResult>>
getShapeList(mlir::Value shape) {
  if (auto list = shape.getDefiningOp<mlir::tensor::FromElementsOp>())
    return llvm::to_vector_of<mlir::OpFoldResult>(list.getElements());
  mlir::DenseIntElementsAttr stated;
  if (mlir::matchPattern(shape, mlir::m_Constant(&stated)))
    return llvm::to_vector_of<mlir::OpFoldResult>(
        stated.getValues<mlir::Attribute>());
  return std::nullopt;
}

inline bool isShapeList(mlir::Value shape) {
  mlir::DenseIntElementsAttr stated;
  return shape.getDefiningOp<mlir::tensor::FromElementsOp>() ||
         mlir::matchPattern(shape, mlir::m_Constant(&stated));
}

/// Whether `op` makes such a list, and nothing but reshapes read it as their
/// shape. Only then may its elements be indices.
inline bool isOnlyAShape(mlir::Operation *op) {
  return op->getNumResults() == 1 &&
         llvm::isa<mlir::TensorType>(op->getResult(0).getType()) &&
         isShapeList(op->getResult(0)) &&
         llvm::all_of(op->getUses(), [](mlir::OpOperand &use) {
           auto reshape =
               llvm::dyn_cast<mlir::tensor::ReshapeOp>(use.getOwner());
           return reshape && &use == &reshape.getShapeMutable();
         });
}

/// Refuses expansions and collapses within `root` that contradict themselves,
/// and that upstream's verifiers let through.
mlir::LogicalResult verifyReshapes(mlir::Operation *root);

} // namespace summa

#endif // SUMMA_SUPPORT_RESHAPE_H
