//===- Arithmetic.h - Scalar ops, applied to lanes --------------*- C++ -*-===//
//
// f16 and bf16 values are carried as their bits, and computed on in f32. Left
// to LLVM they would call a support library, or lose their subnormals.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_ARITHMETIC_H
#define SUMMA_CODEGEN_ARITHMETIC_H

#include "CodeGen/Ir.h"

namespace summa::codegen {

/// The type that carries a value of `type` in generated code.
Type carrierOf(Type type);

/// Emits a scalar `arith` or `math` op of a kernel program, on operands that
/// are scalars or vectors of one length. No operand makes it trap.
Value emitScalarOp(Ir &ir, mlir::Operation *op, ArrayRef<Value> operands);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_ARITHMETIC_H
