//===- ValueNames.cpp - What a model calls its values ---------------------===//

#include "Partition/ValueNames.h"

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"

using namespace mlir;

namespace summa::partition {

std::string NamePool::take(StringRef wanted) {
  std::string name = wanted.str();
  while (!suffixes.try_emplace(name, 0).second)
    name = (wanted + "." + Twine(++suffixes[wanted])).str();
  return name;
}

static StringAttr findResultName(func::FuncOp function, unsigned position) {
  return function.getResultAttrOfType<StringAttr>(position, "summa.name");
}

std::string getResultName(func::FuncOp function, unsigned position) {
  const StringAttr name = findResultName(function, position);
  return name ? name.str() : "result" + std::to_string(position);
}

StringRef getLocationName(OpResult result) {
  Location loc = result.getLoc();
  if (const auto fused = dyn_cast<FusedLoc>(loc);
      fused &&
      fused.getLocations().size() == result.getOwner()->getNumResults())
    loc = fused.getLocations()[result.getResultNumber()];
  else if (result.getResultNumber() > 0)
    return {};
  const auto named = loc->findInstanceOf<NameLoc>();
  return named ? named.getName().getValue() : StringRef();
}

ValueNames nameValues(func::FuncOp function, NamePool &pool) {
  ValueNames names;
  const auto offer = [&](Value value, StringRef name) {
    if (!name.empty() && !names.contains(value))
      names[value] = pool.take(name);
  };
  Block &body = function.front();
  for (const BlockArgument argument : body.getArguments())
    offer(argument,
          snpu::legalize::getArgumentName(function, argument.getArgNumber()));
  for (OpOperand &returned : body.getTerminator()->getOpOperands())
    offer(returned.get(), getResultName(function, returned.getOperandNumber()));

  SymbolTableCollection symbols;
  for (auto call : body.getOps<func::CallOp>()) {
    const auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    for (const OpResult result : call->getResults())
      if (const auto name = findResultName(callee, result.getResultNumber()))
        offer(result, name);
  }
  // Of the ops that stand for one of a model's, the last computes its value.
  for (Operation &op : llvm::reverse(body))
    for (const OpResult result : op.getResults())
      offer(result, getLocationName(result));

  int64_t unnamed = 0;
  const auto number = [&](Value value) {
    if (!names.contains(value))
      offer(value, "value" + std::to_string(unnamed++));
  };
  llvm::for_each(body.getArguments(), number);
  for (Operation &op : body)
    llvm::for_each(op.getResults(), number);
  return names;
}

} // namespace summa::partition
