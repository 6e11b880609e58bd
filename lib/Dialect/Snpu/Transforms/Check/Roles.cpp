//===- Roles.cpp - Which part of a chip runs an op ------------------------===//

#include "Dialect/Snpu/Transforms/Check/Roles.h"

#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace summa::snpu::check {

static bool isListedArithmetic(Operation *op) {
  using namespace arith;
  return isa<AddFOp, SubFOp, MulFOp, DivFOp, NegFOp, MaximumFOp, MinimumFOp,
             AddIOp, SubIOp, MulIOp, DivSIOp, MaxSIOp, MinSIOp, AndIOp, OrIOp,
             XOrIOp, ShLIOp, ShRSIOp, CmpIOp, CmpFOp, SelectOp, ExtFOp,
             TruncFOp, ExtSIOp, ExtUIOp, TruncIOp, SIToFPOp, FPToSIOp,
             IndexCastOp, math::SqrtOp, math::CountLeadingZerosOp,
             tensor::SplatOp>(op);
}

Role getRole(Operation *op) {
  auto types = llvm::to_vector(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (llvm::none_of(types, llvm::IsaPred<ShapedType>) ||
      isa<func::ReturnOp, func::CallOp, tensor::DimOp>(op))
    return Role::Host;
  if (llvm::any_of(types, [](Type type) {
        return isa<ShapedType>(type) && !isa<RankedTensorType>(type);
      }))
    return Role::Foreign;
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return slice.hasUnitStride() ? Role::Memory : Role::Foreign;
  if (isa<arith::ConstantOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
          tensor::CastOp, PadOp, quant::StorageCastOp>(op))
    return Role::Memory;
  if (isa_and_present<SnpuDialect>(op->getDialect()) || isListedArithmetic(op))
    return Role::Compute;
  return Role::Foreign;
}

} // namespace summa::snpu::check
