//===- ValueNames.h - What a model calls its values -------------*- C++ -*-===//

#ifndef SUMMA_PARTITION_VALUENAMES_H
#define SUMMA_PARTITION_VALUENAMES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringMap.h"

namespace summa::partition {

using ValueNames = llvm::DenseMap<mlir::Value, std::string>;

/// Hands out names, none of them twice.
class NamePool {
public:
  /// `wanted` if it is free, else `wanted`.1, `wanted`.2 and so on.
  std::string take(llvm::StringRef wanted);
  bool contains(llvm::StringRef name) const { return suffixes.contains(name); }

private:
  llvm::StringMap<int64_t> suffixes;
};

/// The `summa.name` of a result, or else result0, result1 and so on.
std::string getResultName(mlir::func::FuncOp function, unsigned position);

/// The name that the location of its op gives `result`. May be empty.
llvm::StringRef getLocationName(mlir::OpResult result);

/// A different name for each argument of a function of one block, and for each
/// result of the ops in that block. It is the first there is of: the name of
/// the function's argument, of the function's result, of the callee's result,
/// of the location, and value0, value1 and so on.
ValueNames nameValues(mlir::func::FuncOp function, NamePool &pool);

} // namespace summa::partition

#endif // SUMMA_PARTITION_VALUENAMES_H
