//===- SummaOps.h - The graph dialect and its ops ---------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SUMMA_IR_SUMMAOPS_H
#define SUMMA_DIALECT_SUMMA_IR_SUMMAOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "summa/Dialect/Summa/IR/SummaDialect.h.inc"
#include "summa/Dialect/Summa/IR/SummaEnums.h.inc"

#define GET_OP_CLASSES
#include "summa/Dialect/Summa/IR/SummaOps.h.inc"

#endif // SUMMA_DIALECT_SUMMA_IR_SUMMAOPS_H
