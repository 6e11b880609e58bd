//===- TosaBuilder.h - Building TOSA ops ------------------------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SNPUTOTOSA_TOSABUILDER_H
#define SUMMA_CONVERSION_SNPUTOTOSA_TOSABUILDER_H

#include "Support/Shapes.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace summa::totosa {

/// The largest rank of level 8K.
inline constexpr size_t kMaxTosaRank = 6;

inline int64_t countOf(llvm::ArrayRef<int64_t> shape) {
  return mlir::ShapedType::getNumElements(shape);
}

/// A shape that TOSA allows, with one axis of interest.
struct AxisView {
  /// Merges the other dimensions if the rank is over `maxRank`.
  AxisView(llvm::ArrayRef<int64_t> extents, size_t along,
           size_t maxRank = kMaxTosaRank);

  StaticShape shape;
  size_t axis;
};

/// `shape`, or its elements in a row if its rank is beyond TOSA's.
StaticShape withinMaxRank(llvm::ArrayRef<int64_t> shape);

/// Appends to one block. The operands of an elementwise op have equal ranks,
/// and an extent of 1 repeats.
class TosaBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value constant(mlir::DenseElementsAttr values);
  /// `number` must be one that `element` holds.
  Value fill(llvm::ArrayRef<int64_t> shape, mlir::Type element, double number);
  /// One number, of the rank and element type of `operand`.
  Value like(Value operand, double number);
  Value shape(llvm::ArrayRef<int64_t> extents);

  Value reshape(Value input, llvm::ArrayRef<int64_t> extents);
  Value slice(Value input, size_t axis, int64_t start, int64_t size);
  /// Rows of a rank-2 tensor. Every index must be in range.
  Value gather(Value rows, Value indices);

  /// TOSA's CAST: rounds floats, wraps integers and tests for nonzero.
  Value cast(Value input, mlir::Type element);
  Value multiply(Value lhs, Value rhs);
  Value clamp(Value input, int64_t low, int64_t high);
  Value select(Value condition, Value ifTrue, Value ifFalse);

  template <typename OpT>
  Value unary(Value input) {
    return OpT::create(*this, input.getType(), input);
  }
  template <typename OpT>
  Value binary(Value lhs, Value rhs) {
    return OpT::create(*this, broadcastType({lhs, rhs}), lhs, rhs);
  }
  template <typename OpT>
  Value compare(Value lhs, Value rhs) {
    return OpT::create(*this, broadcastType({lhs, rhs}).clone(getI1Type()), lhs,
                       rhs);
  }
  template <typename OpT>
  Value reduce(Value input, size_t axis) {
    return OpT::create(*this, resized(input, axis, 1), input, axis);
  }

  /// The type of `input` with another extent along `axis`.
  static mlir::RankedTensorType resized(Value input, size_t axis,
                                        int64_t extent);
  /// Has the element type of the last operand.
  static mlir::RankedTensorType broadcastType(llvm::ArrayRef<Value> operands);

private:
  llvm::DenseMap<mlir::Attribute, Value> constants;
};

} // namespace summa::totosa

#endif // SUMMA_CONVERSION_SNPUTOTOSA_TOSABUILDER_H
