//===- Report.h - What was taken, and what was left and why -----*- C++ -*-===//

#ifndef SUMMA_PARTITION_REPORT_H
#define SUMMA_PARTITION_REPORT_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace summa::partition {

/// Ops with a reason each, listed by reason and then by kind.
class OpList {
public:
  void add(mlir::Operation *op, llvm::StringRef reason);
  int64_t size() const { return count; }

  /// Each line starts with a line break, and each reason with `heading`.
  void print(llvm::raw_ostream &out, llvm::StringRef heading) const;

private:
  template <typename T>
  using Ordered =
      llvm::MapVector<std::string, T, std::map<std::string, unsigned>>;

  Ordered<Ordered<std::vector<std::string>>> labels;
  int64_t count = 0;
};

/// Such as "1 op" or "2 ops".
std::string countOf(int64_t count, llvm::StringRef noun);

/// Such as "26 summa.sequence_pool, 1 tensor.concat".
std::string countKinds(llvm::ArrayRef<mlir::Operation *> ops);

} // namespace summa::partition

#endif // SUMMA_PARTITION_REPORT_H
