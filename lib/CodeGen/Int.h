//===- Int.h - Integers that may be known while compiling -------*- C++ -*-===//
//
// One emitter serves static and dynamic shapes because it computes with these:
// an operation on known values gives a known value, and any other emits code.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_CODEGEN_INT_H
#define SUMMA_CODEGEN_INT_H

#include "mlir/IR/Builders.h"

namespace summa::codegen {

/// An i1.
class Bool {
public:
  Bool(bool known) : known(known) {}
  Bool(mlir::ImplicitLocOpBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}

  bool is(bool expected) const { return !value && known == expected; }

  mlir::ImplicitLocOpBuilder *builder = nullptr;
  /// Null if known.
  mlir::Value value;
  bool known = false;
};

/// An i64 that wraps.
class Int {
public:
  Int(int64_t known = 0) : known(known) {}
  Int(mlir::ImplicitLocOpBuilder &builder, mlir::Value value);

  bool isStatic() const { return !value; }
  int64_t get() const {
    assert(isStatic() && "the schedule counted on a static value");
    return known;
  }
  bool is(int64_t expected) const { return !value && known == expected; }
  mlir::Value materialize(mlir::ImplicitLocOpBuilder &at) const;

  mlir::ImplicitLocOpBuilder *builder = nullptr;
  /// Null if known.
  mlir::Value value;
  int64_t known = 0;
};

Int operator+(Int lhs, Int rhs);
Int operator-(Int lhs, Int rhs);
Int operator*(Int lhs, Int rhs);
/// Division is unsigned, and the divisor must not be zero.
Int operator/(Int lhs, Int rhs);
Int operator%(Int lhs, Int rhs);
Int ceilDiv(Int lhs, Int rhs);
Int roundUp(Int value, Int multiple);
Int min(Int lhs, Int rhs);
Int max(Int lhs, Int rhs);
Int choose(Bool condition, Int ifTrue, Int ifFalse);

Bool operator==(Int lhs, Int rhs);
Bool operator!=(Int lhs, Int rhs);
Bool operator<(Int lhs, Int rhs);
Bool operator<=(Int lhs, Int rhs);
Bool operator>(Int lhs, Int rhs);
Bool operator>=(Int lhs, Int rhs);

Bool operator!(Bool operand);
Bool operator&(Bool lhs, Bool rhs);
Bool operator|(Bool lhs, Bool rhs);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_INT_H
