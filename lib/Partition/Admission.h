//===- Admission.h - Whether Summa and a chip take some ops -----*- C++ -*-===//

#ifndef SUMMA_PARTITION_ADMISSION_H
#define SUMMA_PARTITION_ADMISSION_H

#include "Partition/Outline.h"
#include "Partition/ValueNames.h"
#include "summa/Dialect/Snpu/Transforms/Legalize.h"

#include <set>

namespace summa::partition {

/// Keeps no list of ops or limits. It hands a copy of the ops to the
/// interpreter, the lowerings and the legalizer, and passes on what they say.
class Admission {
public:
  Admission(std::optional<snpu::LegalizeOptions> chip, const ValueNames &names)
      : chip(std::move(chip)), names(names) {}

  /// The dialects that asking may load.
  static void getDependentDialects(mlir::DialectRegistry &registry);

  /// Why `op` cannot be in a subgraph. Empty if it can.
  std::string findObjection(mlir::Operation *op);
  /// Why ops that the chip takes one by one do not fit it together.
  std::string findJointObjection(llvm::ArrayRef<mlir::Operation *> ops);

private:
  std::string ask(const Piece &piece);

  std::optional<snpu::LegalizeOptions> chip;
  const ValueNames &names;
  /// The forms of the pieces that have been accepted.
  std::set<std::vector<const void *>> accepted;
};

} // namespace summa::partition

#endif // SUMMA_PARTITION_ADMISSION_H
