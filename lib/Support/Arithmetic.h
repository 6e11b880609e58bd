//===- Arithmetic.h - The elementwise ops that targets run ------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_ARITHMETIC_H
#define SUMMA_SUPPORT_ARITHMETIC_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace summa {

/// Whether `op` is one of the ops of arith and math that the snpu reference
/// lists, other than a constant.
inline bool isArithmetic(mlir::Operation *op) {
  using namespace mlir::arith;
  return llvm::isa<AddFOp, SubFOp, MulFOp, DivFOp, NegFOp, MaximumFOp,
                   MinimumFOp, AddIOp, SubIOp, MulIOp, DivSIOp, MaxSIOp,
                   MinSIOp, AndIOp, OrIOp, XOrIOp, CmpIOp, CmpFOp, SelectOp,
                   ExtFOp, TruncFOp, ExtSIOp, ExtUIOp, TruncIOp, SIToFPOp,
                   FPToSIOp, IndexCastOp, ShLIOp, ShRSIOp, mlir::math::SqrtOp,
                   mlir::math::CountLeadingZerosOp>(op);
}

} // namespace summa

#endif // SUMMA_SUPPORT_ARITHMETIC_H
