//===- Realize.h - Fitting a case to a chip and running it ------*- C++ -*-===//

#ifndef SUMMA_CONFORMANCE_REALIZE_H
#define SUMMA_CONFORMANCE_REALIZE_H

#include "Conformance/Cases.h"
#include "Execution/Compare.h"

#include <set>

namespace summa::conformance {

/// A case as the kit holds it.
struct Realized {
  /// Why the kit leaves the case out. If so, nothing else is set.
  std::string refusal;
  /// MLIR text, before and after fitting.
  std::string source, program;
  /// Whether the source had to be lowered or legalized.
  bool rewritten = false;
  /// The names of the ops in `program`.
  std::set<std::string> ops;
  std::vector<Tensor> inputs, expected;
  /// One for each expected result.
  std::vector<Tolerance> tolerances;
};

/// An error means a fault in Summa: the fitted program does not pass the
/// checker, or the interpreter finds it wrong.
llvm::Expected<Realized> realize(const Case &original,
                                 const npu::Description &chip);

} // namespace summa::conformance

#endif // SUMMA_CONFORMANCE_REALIZE_H
