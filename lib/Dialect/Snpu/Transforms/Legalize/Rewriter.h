//===- Rewriter.h - Replacing one op that does not fit ----------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_REWRITER_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_REWRITER_H

#include "Dialect/Snpu/Transforms/Legalize/TensorBuilder.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace summa::snpu::legalize {

/// What the rewrites of one function share.
struct Session {
  Chip chip;
  std::optional<int64_t> maxLength;
  bool remarks;
  /// The remarks made so far, so that none is repeated for one location.
  std::set<std::pair<const void *, std::string>> reported = {};
};

/// The reasons for which a program cannot be made to fit.
enum class Refusal {
  UnlistedType,
  UnpinnedShape,
  UnpinnedLength,
  PaddingCap,
  IntegerOverflow,
  TooLarge,
};

/// Builds in front of one op. A rewrite ends in `replace` or in `refuse`.
class Rewriter : public TensorBuilder {
public:
  /// `reason` says which limit `op` breaks.
  Rewriter(Session &session, mlir::Operation *op, std::string reason);

  const Chip &chip;
  const std::optional<int64_t> maxLength;

  /// Erases the op, and remarks that `action` was taken.
  mlir::LogicalResult replace(mlir::ValueRange values, llvm::StringRef action);

  template <typename... Args>
  mlir::LogicalResult refuse(Refusal refusal, const char *format,
                             Args &&...args) {
    return report(refusal,
                  llvm::formatv(format, std::forward<Args>(args)...).str());
  }
  /// Refuses a tensor of `shape` that the rewrite could not lay out.
  mlir::LogicalResult refuseShape(llvm::ArrayRef<int64_t> shape);
  /// Refuses unless every extent that `user` takes or gives is static.
  mlir::LogicalResult requireStatic(mlir::Operation *user);
  /// Refuses unless i32 can number `count` things.
  mlir::LogicalResult requireIndexable(int64_t count);

private:
  mlir::LogicalResult report(Refusal refusal, llvm::StringRef detail);

  Session &session;
  mlir::Operation *op;
  std::string reason;
};

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_REWRITER_H
