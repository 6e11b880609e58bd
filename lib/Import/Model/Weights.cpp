//===- Weights.cpp - Named tensors that are read when needed --------------===//

#include "Import/Model/Weights.h"

#include "Import/Model/Constants.h"
#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace summa;
using llvm::Error;
using llvm::Expected;

std::vector<WeightArgument> summa::getWeightArguments(func::FuncOp function) {
  std::vector<WeightArgument> weights;
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes()))
    if (auto name =
            function.getArgAttrOfType<StringAttr>(position, "summa.name");
        name && function.getArgAttr(position, kWeightAttribute))
      weights.push_back({static_cast<unsigned>(position), name, type});
  return weights;
}

template <typename TypeT>
static Error wrongType(StringRef name, const TypeT &expected,
                       ElementType element, ArrayRef<int64_t> shape) {
  return makeError("expected {0} for the weight '{1}', found {2}", expected,
                   name, typeString(element, shape));
}

Error summa::checkWeight(const WeightArgument &weight, ElementType element,
                         ArrayRef<int64_t> shape) {
  auto type = dyn_cast<TensorType>(weight.type);
  if (type && toStoredType(type.getElementType()) == element &&
      (!type.hasRank() ||
       succeeded(verifyCompatibleShape(type.getShape(), shape))))
    return Error::success();
  return wrongType(weight.name, weight.type, element, shape);
}

void Weights::add(StringRef name, StringRef source, Loader load) {
  entries[name] = {source.str(), std::move(load)};
}

void Weights::fillFrom(const Weights &other) {
  for (const auto &entry : other.entries)
    entries.try_emplace(entry.first(), entry.second);
}

Error Weights::require(ArrayRef<StringRef> names) const {
  const auto absent = llvm::filter_to_vector(
      names, [&](StringRef name) { return !contains(name); });
  if (absent.empty())
    return Error::success();
  return makeError("{0} absent: {1}. Give --weights=FILE|DIR: Paddle's files, "
                   "a .npz file, or the model that was imported",
                   absent.size() == 1
                       ? "a weight is"
                       : std::to_string(absent.size()) + " weights are",
                   quoteEach(absent));
}

Expected<Tensor> Weights::load(const Port &argument) const {
  if (Error error = require({argument.name}))
    return error;
  const Entry &entry = entries.at(argument.name);
  Expected<Tensor> tensor = entry.load();
  if (!tensor || argument.accepts(*tensor))
    return tensor;
  return withContext(entry.source,
                     wrongType(argument.name, argument.typeString(),
                               tensor->type(), tensor->shape()));
}

Expected<Tensor> Weights::load(const WeightArgument &weight) const {
  if (Error error = require(weight.name))
    return error;
  const Entry &entry = entries.at(weight.name);
  Expected<Tensor> tensor = entry.load();
  if (tensor)
    if (Error error = checkWeight(weight, tensor->type(), tensor->shape()))
      return withContext(entry.source, std::move(error));
  return tensor;
}

Expected<std::vector<Tensor>>
Weights::loadAll(ArrayRef<WeightArgument> weights) const {
  if (Error error = require(llvm::map_to_vector(
          weights, [](const WeightArgument &weight) { return weight.name; })))
    return error;
  std::vector<Tensor> tensors;
  for (const WeightArgument &weight : weights) {
    Expected<Tensor> tensor = load(weight);
    if (!tensor)
      return tensor.takeError();
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}

Expected<std::string> summa::resolveInside(StringRef folder,
                                           StringRef relative) {
  namespace path = llvm::sys::path;
  const auto leaves = [&](const Twine &how) {
    return makeError("the weight path '{0}' leaves the model's folder {1}{2}",
                     relative, folder, how.str());
  };
  if (relative.empty() || relative.contains('\0'))
    return makeError("expected a file's name as a weight path, found '{0}'",
                     relative);
  SmallString<128> plain(relative);
  path::remove_dots(plain, /*remove_dot_dot=*/true);
  if (path::is_absolute(plain) || *path::begin(plain) == "..")
    return leaves("");

  SmallString<128> joined(folder), realFolder, realFile;
  path::append(joined, plain);
  if (llvm::sys::fs::real_path(joined, realFile) ||
      llvm::sys::fs::real_path(folder, realFolder))
    return joined.str().str();
  if (!realFolder.ends_with("/"))
    realFolder += '/';
  if (!(realFile + "/").str().starts_with(realFolder.str()))
    return leaves(": it is a link to " + realFile);
  return joined.str().str();
}
