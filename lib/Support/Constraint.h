//===- Constraint.h - The numbered rules of verifiers -----------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_CONSTRAINT_H
#define SUMMA_SUPPORT_CONSTRAINT_H

#include "Support/Shapes.h"

namespace summa {

/// What both dialects ask of every tensor.
bool isWithinTensorLimits(mlir::RankedTensorType type);

/// The same for all that `op` takes or gives, with an error if one is not.
bool verifyTensorLimits(mlir::Operation *op);

/// The limits on rank and extents alone, for the ops of any dialect in `body`.
bool verifySizeLimits(mlir::Region &body);

/// "[2, ?, 3]".
std::string formatShape(llvm::ArrayRef<int64_t> shape);

/// One numbered constraint from an op's description. Each method returns
/// whether it holds, and if not reports "expected ..., found ... (C<number>)".
/// `name` is what the message calls `tensor`.
class Constraint {
public:
  Constraint(mlir::Operation *op, int number) : op(op), number(number) {}

  template <typename... Ts>
  bool holds(bool condition, Ts &&...message) const {
    if (!condition)
      (op->emitOpError("expected ") << ... << std::forward<Ts>(message))
          << " (C" << number << ")";
    return condition;
  }

  bool hasElementType(llvm::StringRef name, mlir::Value tensor,
                      mlir::Type expected) const;
  /// Dynamic extents must be dynamic in both.
  bool hasShape(llvm::StringRef name, mlir::Value tensor,
                llvm::ArrayRef<int64_t> expected) const;
  /// A dynamic extent matches any other.
  bool matchesShape(llvm::StringRef name, mlir::Value tensor,
                    llvm::ArrayRef<int64_t> expected) const;
  bool hasRows(llvm::StringRef name, mlir::Value tensor) const;
  bool hasAnOffset(mlir::Value offsets) const;
  bool canHoldRows(mlir::Value index, mlir::Value input) const;

private:
  mlir::Operation *op;
  int number;
};

} // namespace summa

#endif // SUMMA_SUPPORT_CONSTRAINT_H
