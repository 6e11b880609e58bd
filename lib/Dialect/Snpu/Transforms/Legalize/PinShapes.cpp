//===- PinShapes.cpp - The option that pins an argument's shape -----------===//

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"

#include "Support/Constraint.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace summa::snpu::legalize {

std::string getArgumentName(func::FuncOp function, unsigned position) {
  if (auto name = function.getArgAttrOfType<StringAttr>(position, "summa.name"))
    return name.str();
  return "arg" + std::to_string(position);
}

static std::optional<StaticShape> parseShape(StringRef text) {
  SmallVector<StringRef> words;
  if (!text.empty())
    text.split(words, 'x');
  StaticShape shape;
  for (StringRef word : words)
    if (word.getAsInteger(10, shape.emplace_back()) || shape.back() < 0)
      return std::nullopt;
  return shape;
}

static LogicalResult pinArgument(BlockArgument argument, StringRef name,
                                 ArrayRef<int64_t> shape) {
  auto type = dyn_cast<RankedTensorType>(argument.getType());
  if (!type || failed(verifyCompatibleShape(type.getShape(), shape)))
    return emitError(argument.getLoc())
           << "--shape: expected a shape that matches " << argument.getType()
           << " for '" << name << "', found " << formatShape(shape);
  if (!isWithinTensorLimits(type.clone(shape)))
    return emitError(argument.getLoc())
           << "--shape: expected extents whose product fits i64 for '" << name
           << "', found " << formatShape(shape);
  argument.setType(type.clone(shape));
  return success();
}

LogicalResult pinShapes(Operation *root, ArrayRef<std::string> shapes) {
  llvm::MapVector<StringAttr, SmallVector<BlockArgument>> arguments;
  root->walk([&](func::FuncOp function) {
    if (!function.isDeclaration())
      for (BlockArgument argument : function.getArguments())
        arguments[StringAttr::get(
                      root->getContext(),
                      getArgumentName(function, argument.getArgNumber()))]
            .push_back(argument);
  });
  auto fail = [&] {
    return emitError(UnknownLoc::get(root->getContext()), "--shape: expected ");
  };

  llvm::StringSet<> pinned;
  llvm::SetVector<func::FuncOp> changed;
  for (StringRef pin : shapes) {
    auto [name, text] = pin.rsplit('=');
    std::optional<StaticShape> shape = parseShape(text);
    if (!pin.contains('=') || !shape)
      return fail() << "the form NAME=1x3x224x224, found '" << pin << "'";
    if (!pinned.insert(name).second)
      return fail() << "one shape for '" << name << "', found two";
    auto *named = arguments.find(StringAttr::get(root->getContext(), name));
    if (named == arguments.end())
      return fail() << "the name of an argument ("
                    << llvm::join(llvm::map_range(arguments.keys(),
                                                  [](StringAttr known) {
                                                    return known.getValue();
                                                  }),
                                  ", ")
                    << "), found '" << name << "'";
    for (BlockArgument argument : named->second) {
      if (failed(pinArgument(argument, name, *shape)))
        return failure();
      changed.insert(cast<func::FuncOp>(argument.getOwner()->getParentOp()));
    }
  }
  return success(llvm::all_of(changed, [](func::FuncOp function) {
    return succeeded(propagateShapes(function));
  }));
}

} // namespace summa::snpu::legalize
