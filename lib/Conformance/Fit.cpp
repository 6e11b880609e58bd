//===- Fit.cpp - Fitting and checking, with errors as text ----------------===//

#include "Conformance/Fit.h"

#include "summa/Conversion/SummaToSnpu/SummaToSnpu.h"
#include "summa/Dialect/Snpu/Transforms/Check.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace summa::conformance {

static Errors run(PassManager &passes, func::FuncOp function) {
  Errors errors;
  ScopedDiagnosticHandler handler(
      function.getContext(), [&](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
          errors.push_back(diagnostic.str());
      });
  if (failed(passes.run(function->getParentOp())) && errors.empty())
    errors.emplace_back("a pass failed without a message");
  return errors;
}

Errors fit(func::FuncOp function, const snpu::LegalizeOptions &options) {
  PassManager passes(function.getContext());
  passes.addPass(createSummaToSnpuPass());
  passes.addPass(snpu::createLegalizePass(options));
  return run(passes, function);
}

Errors check(func::FuncOp function, const npu::Description &chip) {
  PassManager passes(function.getContext());
  passes.addPass(snpu::createCheckPass(chip));
  return run(passes, function);
}

} // namespace summa::conformance
