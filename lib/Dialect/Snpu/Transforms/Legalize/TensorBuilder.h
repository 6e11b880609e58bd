//===- TensorBuilder.h - Ops on tensors of static shape ---------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_TENSORBUILDER_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_TENSORBUILDER_H

#include "Dialect/Snpu/Transforms/Legalize/Chip.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace summa::snpu::legalize {

using Predicate = mlir::arith::CmpIPredicate;

/// The elements of `value`, or null if it is no dense constant.
mlir::DenseElementsAttr getConstant(mlir::Value value);

/// `number`, rounded to a float type or truncated to an integer type.
mlir::TypedAttr getNumber(mlir::Type element, double number);

/// What a reduction gives over no elements. No `kind` means a sum.
mlir::TypedAttr getIdentity(std::optional<ReduceKind> kind, mlir::Type element);

/// The product of the extents after the first.
int64_t countColumns(mlir::Value tensor);

/// Builds ops without regard to any chip. A step that would change nothing
/// builds nothing, and one that moves a repeated constant gives a constant.
class TensorBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Builds in front of `op`, at its location.
  explicit TensorBuilder(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  mlir::Value fill(mlir::Attribute element, llvm::ArrayRef<int64_t> shape);
  /// `number` in the type and shape of `like`.
  mlir::Value fillLike(mlir::Value like, double number);
  /// The positions along `dim`, in i32.
  mlir::Value iota(llvm::ArrayRef<int64_t> shape, int64_t dim);

  mlir::Value reshape(mlir::Value tensor, llvm::ArrayRef<int64_t> shape);
  /// Grows `tensor` to `shape` at the end of each dimension.
  mlir::Value pad(mlir::Value tensor, llvm::ArrayRef<int64_t> shape,
                  mlir::TypedAttr padding);
  /// `count` positions of dimension `dim`, from `start` on.
  mlir::Value slice(mlir::Value tensor, int64_t dim, int64_t start,
                    int64_t count);
  /// `tensor`, which holds layout.counts, in the layout's shape.
  mlir::Value pack(mlir::Value tensor, const Layout &layout,
                   mlir::TypedAttr padding);
  mlir::Value pack(mlir::Value tensor, const Layout &layout);
  /// Undoes `pack`, and gives the result `shape`.
  mlir::Value unpack(mlir::Value tensor, const Layout &layout,
                     llvm::ArrayRef<int64_t> shape);

  mlir::Value broadcast(mlir::Value tensor, llvm::ArrayRef<int64_t> dims,
                        llvm::ArrayRef<int64_t> shape);
  mlir::Value transpose(mlir::Value tensor, llvm::ArrayRef<int64_t> perm);
  mlir::Value gather(mlir::Value tensor, mlir::Value indices);
  /// Drops `axis`. No `kind` means a sum, which gives `element`.
  mlir::Value reduce(std::optional<ReduceKind> kind, mlir::Value tensor,
                     int64_t axis, mlir::Type element);
  /// Multiplies by `filter`, which lies along the first dimensions.
  mlir::Value scale(mlir::Value tensor, mlir::Value filter);

  /// Widens or narrows a scalar or the elements of a tensor, within one kind.
  mlir::Value convert(mlir::Value value, mlir::Type element);
  mlir::Value compare(Predicate predicate, mlir::Value left, mlir::Value right);
  mlir::Value select(mlir::Value condition, mlir::Value ifTrue,
                     mlir::Value ifFalse);
  template <typename OpT>
  mlir::Value apply(mlir::Value left, mlir::Value right) {
    return OpT::create(*this, left, right);
  }
  template <typename OpT>
  mlir::Value apply(mlir::Value left, int64_t right) {
    return createOrFold<OpT>(left, fillLike(left, right));
  }

private:
  /// `tensor` in another shape, or null unless it repeats one constant.
  mlir::Value resizeSplat(mlir::Value tensor, llvm::ArrayRef<int64_t> shape);
  mlir::Value slice(mlir::Value tensor, llvm::ArrayRef<int64_t> starts,
                    llvm::ArrayRef<int64_t> shape);
};

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_TENSORBUILDER_H
