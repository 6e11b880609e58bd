//===- SnpuBuilder.h - The steps that lowerings share -----------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SUMMATOSNPU_SNPUBUILDER_H
#define SUMMA_CONVERSION_SUMMATOSNPU_SNPUBUILDER_H

#include "Support/Shapes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace summa {

/// Builds the ops that replace one summa op, at its location.
class SnpuBuilder {
public:
  SnpuBuilder(mlir::OpBuilder &builder, mlir::Operation *source)
      : builder(builder), source(source) {}

  template <typename OpT, typename... Args>
  OpT create(Args &&...args) {
    return OpT::create(builder, source->getLoc(), std::forward<Args>(args)...);
  }

  mlir::Type getI64Type() { return builder.getI64Type(); }
  mlir::Type getF64Type() { return builder.getF64Type(); }
  /// f32 for the floats narrower than that, i64 for integers.
  mlir::Type getWideType(mlir::Value tensor);
  /// The accumulator of a sum that is not divided. An integer's is its own
  /// type: wrapping at every step comes to the same as wrapping at the end.
  mlir::Type getSumType(mlir::Value tensor);

  mlir::Value getIndex(int64_t value);
  mlir::Value getExtent(mlir::Value tensor, int64_t dim);
  llvm::SmallVector<mlir::Value> getDynamicExtents(mlir::Value tensor);
  mlir::Value getSegmentCount(mlir::Value offsets);

  /// A constant of the type and shape of `like`, a scalar or a tensor. `value`
  /// is rounded to a float type, and truncated and saturated to an integer.
  mlir::Value getConstantLike(double value, mlir::Value like);
  /// `scalar` in every element of the shape of `like`.
  mlir::Value splatLike(mlir::Value scalar, mlir::Value like);
  /// `input` laid along `dims` of the shape of `like`.
  mlir::Value broadcastLike(mlir::Value input, llvm::ArrayRef<int64_t> dims,
                            mlir::Value like);
  /// Each element's row number, in the type and shape of `like`.
  mlir::Value getRowNumbersLike(mlir::Value like);

  /// A scalar or a tensor with its elements converted to `element`.
  mlir::Value convert(mlir::Value value, mlir::Type element);
  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value left,
                      mlir::Value right);

  /// Fails the call with "<op name>: <message>" unless `condition` holds.
  void check(mlir::Value condition, const llvm::Twine &message,
             mlir::ValueRange values = {});
  /// `operand` cast to `shape`, after a check of each extent that could differ.
  /// `buildExtent` gives the dynamic extents of `shape`.
  mlir::Value
  conformOperand(llvm::StringRef name, mlir::Value operand,
                 llvm::ArrayRef<int64_t> shape,
                 llvm::function_ref<mlir::Value(int64_t)> buildExtent);
  /// `value` cast to the type of `result`, after a check of each extent that
  /// only that type states.
  mlir::Value conformResult(mlir::Value value, mlir::Value result);

private:
  void checkExtent(llvm::StringRef name, mlir::Value tensor, int64_t dim,
                   mlir::Value expected);
  mlir::Value castTo(mlir::Value tensor, llvm::ArrayRef<int64_t> shape);

  mlir::OpBuilder &builder;
  mlir::Operation *source;
};

} // namespace summa

#endif // SUMMA_CONVERSION_SUMMATOSNPU_SNPUBUILDER_H
