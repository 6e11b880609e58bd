//===- Signature.h - What a function takes and returns ----------*- C++ -*-===//

#ifndef SUMMA_EXECUTION_SIGNATURE_H
#define SUMMA_EXECUTION_SIGNATURE_H

#include "Execution/Tensor.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <string>
#include <vector>

namespace summa {

/// An argument or a result.
struct Port {
  /// Its `summa.name` attribute, else arg0, arg1, ... or result0, result1, ...
  std::string name;
  ElementType type;
  /// Extents, or mlir::ShapedType::kDynamic.
  llvm::SmallVector<int64_t> shape;

  /// Such as "tensor<?x3xf32>".
  std::string typeString() const;
  bool accepts(const Tensor &tensor) const;
};

struct Signature {
  std::vector<Port> inputs, outputs;

  /// Reports a diagnostic if no target could run a function of this form.
  static mlir::FailureOr<Signature> of(mlir::func::FuncOp function);

  /// Checks the count, the element types, the ranks and the static extents.
  llvm::Error checkInputs(llvm::ArrayRef<Tensor> tensors) const;
};

} // namespace summa

#endif // SUMMA_EXECUTION_SIGNATURE_H
