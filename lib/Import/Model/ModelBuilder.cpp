//===- ModelBuilder.cpp - What the importers build with -------------------===//

#include "Import/Model/ModelBuilder.h"

#include "Import/Model/Weights.h"
#include "Support/Error.h"
#include "summa/Dialect/Summa/IR/SummaOps.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace summa;

ModelBuilder::ModelBuilder(Location location)
    : ImplicitLocOpBuilder(location, location.getContext()),
      modelLocation(location), body(std::make_unique<Block>()) {
  context->loadDialect<SummaDialect, func::FuncDialect, math::MathDialect>();
  setInsertionPointToEnd(body.get());
}

Value ModelBuilder::addArgument(std::vector<Named> &list, StringRef name,
                                Type type) {
  const StringAttr text = getStringAttr(name);
  list.push_back({text, body->addArgument(type, NameLoc::get(text))});
  return list.back().value;
}

Value ModelBuilder::addInput(StringRef name, Type type) {
  return addArgument(inputs, name, type);
}

Value ModelBuilder::addWeight(StringRef name, Type type) {
  return addArgument(weights, name, type);
}

void ModelBuilder::addResult(StringRef name, Value value) {
  results.push_back({getStringAttr(name), value});
}

bool ModelBuilder::attempt(function_ref<bool()> build) {
  const ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  Operation *last = body->empty() ? nullptr : &body->back();
  bool built = build();
  for (Operation &op : llvm::make_range(
           last ? std::next(last->getIterator()) : body->begin(), body->end()))
    built = built && succeeded(op.getName().verifyInvariants(&op));
  while (!built && !body->empty() && &body->back() != last)
    body->back().erase();
  return built;
}

/// Shape arithmetic and constants, which are built before it is known whether
/// they will be needed.
static bool isScaffolding(Operation &op) {
  return isa<arith::ConstantOp, tensor::DimOp, tensor::FromElementsOp,
             tensor::SplatOp, tensor::CastOp>(op) ||
         (isa<arith::ArithDialect>(op.getDialect()) &&
          !isa<TensorType>(op.getResult(0).getType()));
}

llvm::Expected<OwningOpRef<ModuleOp>> ModelBuilder::finish() {
  setLoc(modelLocation);
  const auto values = llvm::map_to_vector(
      results, [](const Named &result) { return result.value; });
  func::ReturnOp::create(*this, values);
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*body)))
    if (op.use_empty() && isScaffolding(op))
      op.erase();

  OwningOpRef<ModuleOp> module = ModuleOp::create(modelLocation);
  setInsertionPointToEnd(module->getBody());
  auto function = func::FuncOp::create(*this, "main", getFunctionType({}, {}));
  Block *entry = function.addEntryBlock();
  const auto describe = [&](const Named &named, bool isWeight) {
    NamedAttrList attributes;
    attributes.append("summa.name", named.name);
    if (isWeight)
      attributes.append(kWeightAttribute, getUnitAttr());
    return attributes.getDictionary(context);
  };
  SmallVector<DictionaryAttr> argumentAttributes, resultAttributes;
  for (std::vector<Named> *list : {&inputs, &weights})
    for (Named &argument : *list) {
      argument.value.replaceAllUsesWith(entry->addArgument(
          argument.value.getType(), argument.value.getLoc()));
      argumentAttributes.push_back(describe(argument, list == &weights));
    }
  for (const Named &result : results)
    resultAttributes.push_back(describe(result, /*isWeight=*/false));
  entry->getOperations().splice(entry->end(), body->getOperations());
  function.setFunctionType(getFunctionType(
      entry->getArgumentTypes(), entry->getTerminator()->getOperandTypes()));
  function.setAllArgAttrs(argumentAttributes);
  function.setAllResultAttrs(resultAttributes);

  if (failed(verify(*module)))
    return makeError("the imported model is not a valid program");
  return module;
}
