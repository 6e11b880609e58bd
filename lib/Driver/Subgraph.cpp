//===- Subgraph.cpp - An entry that partitioning makes --------------------===//

#include "Driver/Subgraph.h"

#include "Driver/FitToNpu.h"
#include "Partition/Subgraphs.h"
#include "Support/Error.h"
#include "summa/Dialect/Summa/Transforms/Partition.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

bool summa::needsPartition(ModuleOp module, StringRef entry) {
  return partition::isSubgraphName(entry) &&
         llvm::none_of(module.getOps<func::FuncOp>(), [](func::FuncOp op) {
           return partition::isSubgraphName(op.getName());
         });
}

llvm::Error summa::partitionQuietly(ModuleOp module, StringRef entry,
                                    const NpuOptions *chip) {
  std::string options;
  if (chip)
    options = "npu=\"" + chip->npu + "\"";
  if (chip && !chip->shapes.empty())
    options += " shape={" + llvm::join(chip->shapes, ",") + "}";
  if (chip && chip->maxLength)
    options += " max-length=" + std::to_string(*chip->maxLength);

  std::string report;
  const ScopedDiagnosticHandler quiet(
      module.getContext(), [&](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Remark)
          return failure();
        report = diagnostic.str();
        return success();
      });
  const auto refuse = [&](const Twine &message) -> LogicalResult {
    return emitError(module.getLoc(), message);
  };
  std::unique_ptr<Pass> pass = createPartitionPass();
  const bool hasOptions = succeeded(pass->initializeOptions(options, refuse));
  PassManager passes(module.getContext());
  passes.addPass(std::move(pass));
  if (!hasOptions || failed(passes.run(module)))
    return makeError("cannot be partitioned");
  if (!module.lookupSymbol(entry))
    return makeError("no function is named '{0}' after the {1}", entry, report);
  return llvm::Error::success();
}
