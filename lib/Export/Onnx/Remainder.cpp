//===- Remainder.cpp - A model without its subgraphs ----------------------===//

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"
#include "Export/Onnx/Export.h"
#include "Partition/Subgraphs.h"
#include "Partition/ValueNames.h"
#include "Support/Error.h"
#include "Support/Inline.h"
#include "summa/Dialect/Summa/Transforms/Partition.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace summa;

static SmallVector<func::CallOp> findSubgraphCalls(func::FuncOp function) {
  return llvm::filter_to_vector(
      function.getOps<func::CallOp>(), [](func::CallOp call) {
        return partition::isSubgraphName(call.getCallee());
      });
}

llvm::Error summa::cutOutSubgraphs(func::FuncOp function) {
  auto module = function->getParentOfType<ModuleOp>();
  if (findSubgraphCalls(function).empty()) {
    PassManager passes(function.getContext());
    passes.addPass(createPartitionPass());
    if (failed(inlineCalls(function)) || failed(passes.run(module)))
      return makeError("cannot partition @{0}", function.getName());
  }

  Builder builder(function);
  const auto named = [&](const std::string &name) {
    return builder.getDictionaryAttr(
        builder.getNamedAttr("summa.name", builder.getStringAttr(name)));
  };
  Block &body = function.front();
  Operation &terminator = body.back();
  SmallVector<DictionaryAttr> arguments, results;
  function.getAllArgAttrs(arguments);
  function.getAllResultAttrs(results);
  llvm::StringSet<> resultNames;
  for (const unsigned position : llvm::seq(function.getNumResults()))
    resultNames.insert(partition::getResultName(function, position));

  const SymbolTable symbols(module);
  for (func::CallOp call : findSubgraphCalls(function)) {
    const auto subgraph = symbols.lookup<func::FuncOp>(call.getCallee());
    for (const auto [position, input] : llvm::enumerate(call.getOperands())) {
      const std::string name =
          snpu::legalize::getArgumentName(subgraph, position);
      if (isa<BlockArgument>(input) || !resultNames.insert(name).second)
        continue;
      terminator.insertOperands(terminator.getNumOperands(), input);
      results.push_back(named(name));
    }
    for (OpResult output : call->getResults()) {
      output.replaceAllUsesWith(
          body.addArgument(output.getType(), call.getLoc()));
      arguments.push_back(
          named(partition::getResultName(subgraph, output.getResultNumber())));
    }
    call.erase();
  }
  function.setType(builder.getFunctionType(body.getArgumentTypes(),
                                           terminator.getOperandTypes()));
  function.setAllArgAttrs(arguments);
  function.setAllResultAttrs(results);
  return llvm::Error::success();
}
