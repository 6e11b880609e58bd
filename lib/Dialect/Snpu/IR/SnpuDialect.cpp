//===- SnpuDialect.cpp - The NPU dialect ----------------------------------===//

#include "Support/DialectInterfaces.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace summa::snpu;

#include "summa/Dialect/Snpu/IR/SnpuDialect.cpp.inc"
#include "summa/Dialect/Snpu/IR/SnpuEnums.cpp.inc"

#define GET_OP_CLASSES
#include "summa/Dialect/Snpu/IR/SnpuOps.cpp.inc"

/// Raise it with any change to an op's stored form, and keep reading the old.
constexpr uint64_t bytecodeVersion = 1;

void SnpuDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "summa/Dialect/Snpu/IR/SnpuOps.cpp.inc"
      >();
  addInterface<AlwaysInline>();
  addInterface<VersionedBytecode>(bytecodeVersion);
}

Operation *SnpuDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
