//===- Bindings.cpp - Matching files to arguments and results -------------===//

#include "Driver/Bindings.h"

#include "Support/Error.h"
#include "TensorIO/Npy.h"
#include "TensorIO/Npz.h"
#include "TensorIO/OutputFiles.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

using namespace summa;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace {
/// The files of one kind of flag, as they are matched to ports.
class Binder {
public:
  /// `role` is "argument" or "result".
  Binder(StringRef flagName, StringRef role, ArrayRef<Port> ports, bool writing)
      : flagName(flagName), role(role), ports(ports), writing(writing),
        bound(ports.size()), byNameOnly(ports.size()) {}

  /// Leaves `port` unbound unless a flag names it.
  void makeOptional(size_t port) { byNameOnly[port] = true; }

  /// In the ports' order. Unless `all` is set, names may pick some of them.
  Expected<std::vector<Binding>> bind(ArrayRef<std::string> flags, bool all);

private:
  Error add(StringRef flag);
  Error addArchive(StringRef path);
  Error claim(size_t port, StringRef path, bool archived);
  bool isArchive(StringRef path) const {
    return writing ? path.ends_with_insensitive(".npz") : isNpz(path);
  }
  std::string portNames() const {
    return quoteEach(llvm::map_range(
        ports, [](const Port &port) -> StringRef { return port.name; }));
  }

  StringRef flagName, role;
  ArrayRef<Port> ports;
  bool writing;
  std::vector<std::optional<Binding>> bound;
  std::vector<bool> byNameOnly;
  std::vector<StringRef> unnamed;
};
} // namespace

Error Binder::claim(size_t port, StringRef path, bool archived) {
  if (bound[port])
    return makeError("{0} '{1}' is bound twice: to {2} and to {3}", role,
                     ports[port].name, bound[port]->path, path);
  bound[port] = {port, path.str(), archived};
  return Error::success();
}

Error Binder::addArchive(StringRef path) {
  std::vector<std::string> names;
  if (!writing) {
    Expected<NpzReader> reader = NpzReader::open(path);
    if (!reader)
      return reader.takeError();
    names = reader->names();
  }
  const llvm::StringSet<> held(llvm::from_range, names);
  bool used = false;
  for (auto [position, port] : llvm::enumerate(ports)) {
    if (!writing && !held.contains(port.name))
      continue;
    used = true;
    if (Error error = claim(position, path, /*archived=*/true))
      return error;
  }
  if (!used)
    return makeError(
        "{0}: expected arrays named like the {1}s ({2}), found {3}", path, role,
        portNames(), quoteEach(names));
  return Error::success();
}

Error Binder::add(StringRef flag) {
  if (flag.empty() || flag.ends_with("="))
    return makeError("{0}={1} names no file", flagName, flag);
  // Names and paths may both hold '=' and '/', so known names come first.
  for (auto [position, port] : llvm::enumerate(ports))
    if (StringRef path = flag; path.consume_front(port.name + "="))
      return claim(position, path, isArchive(path));
  if (auto [name, path] = flag.split('='); !path.empty() && !name.contains('/'))
    return makeError("{0}={1}: no {2} is named '{3}'; the names are {4}. If "
                     "that is all one path, begin it with ./",
                     flagName, flag, role, name, portNames());
  if (isArchive(flag))
    return addArchive(flag);
  unnamed.push_back(flag);
  return Error::success();
}

Expected<std::vector<Binding>> Binder::bind(ArrayRef<std::string> flags,
                                            bool all) {
  for (const std::string &flag : flags)
    if (Error error = add(flag))
      return error;
  std::vector<Binding> bindings;
  ArrayRef<StringRef> left = unnamed;
  for (auto [position, port] : llvm::enumerate(ports)) {
    if (bound[position])
      bindings.push_back(*bound[position]);
    else if (byNameOnly[position])
      continue;
    else if (!left.empty())
      bindings.push_back({position, left.consume_front().str(), false});
    else if (all || !unnamed.empty())
      return makeError("expected {0} for {1} '{2}' of type {3}, found none{4}",
                       flagName, role, port.name, port.typeString(),
                       all ? "" : "; to pick some results, give NAME=FILE");
  }
  if (!left.empty())
    return makeError("{0}={1} is one too many: the {2}s are {3}", flagName,
                     left.front(), role, portNames());
  return bindings;
}

/// `archives` keeps each open, since one may hold thousands of arrays.
static Expected<LoadedTensor> read(const Binding &binding, const Port &port,
                                   llvm::StringMap<NpzReader> &archives) {
  if (!binding.archived) {
    Expected<Tensor> tensor = readNpy(binding.path);
    if (!tensor)
      return tensor.takeError();
    return LoadedTensor{binding.port, binding.path, *tensor};
  }
  if (!archives.contains(binding.path)) {
    Expected<NpzReader> opened = NpzReader::open(binding.path);
    if (!opened)
      return opened.takeError();
    archives.try_emplace(binding.path, std::move(*opened));
  }
  const NpzReader &reader = archives.at(binding.path);
  Expected<Tensor> tensor = reader.read(port.name);
  if (!tensor)
    return tensor.takeError();
  return LoadedTensor{binding.port, reader.describe(port.name), *tensor};
}

static bool isIndexType(ElementType type) {
  return type == ElementType::I32 || type == ElementType::I64;
}

/// Offsets and ids are saved in either width, so one stands for the other.
static Expected<Tensor> convertIndices(const Tensor &tensor, ElementType type) {
  Expected<Tensor> converted = Tensor::allocate(type, tensor.shape());
  if (!converted)
    return converted;
  for (const int64_t i : llvm::seq(tensor.elementCount())) {
    const int64_t value = tensor.getInt(i);
    if (wrapTo(type, value) != value)
      return makeError("expected values that fit {0}, found {1}",
                       toString(type), value);
    converted->setInt(i, value);
  }
  return converted;
}

/// Whether `type` has each value of `tensor`, or for floats one near it.
static bool holdsValues(ElementType type, const Tensor &tensor) {
  return llvm::all_of(llvm::seq(tensor.elementCount()), [&](int64_t i) {
    const long double value = tensor.getFloat(i);
    if (isFloat(type))
      return !std::isfinite(value) || std::isfinite(roundTo(type, value));
    return value >= INT64_MIN && value <= INT64_MAX &&
           wrapTo(type, static_cast<int64_t>(value)) == value;
  });
}

/// How to give `tensor` the element type `type`, as the end of a message.
/// Nothing where a cast would truncate, wrap or overflow the values.
static std::string adviseConversion(const Tensor &tensor, ElementType type,
                                    StringRef role) {
  using enum ElementType;
  // A compiled file knows a quantized type only by its storage.
  if (isFloat(tensor.type()) && llvm::is_contained({I8, U8, I16}, type))
    return llvm::formatv(
        "; give integers, and if the {0} is quantized, compute them as "
        "round(x / scale) + zero point, clamped to {1}",
        role, toString(type));
  if (!holdsValues(type, tensor))
    return "";
  return llvm::formatv("; convert it to {0} first, as NumPy's astype does",
                       toString(type));
}

/// Fails, naming the fix where there is one, unless `tensor` can suit `port`.
static Expected<Tensor> fit(const Tensor &tensor, const Port &port,
                            StringRef role) {
  if (port.accepts(tensor))
    return tensor;
  const bool hasShape =
      mlir::succeeded(mlir::verifyCompatibleShape(port.shape, tensor.shape()));
  if (hasShape && isIndexType(tensor.type()) && isIndexType(port.type))
    return withContext(llvm::formatv("{0} '{1}'", role, port.name),
                       convertIndices(tensor, port.type));
  return makeError("expected {0} for {1} '{2}', found {3}{4}",
                   port.typeString(), role, port.name, tensor.typeString(),
                   hasShape ? adviseConversion(tensor, port.type, role) : "");
}

static Expected<std::vector<LoadedTensor>>
readBound(StringRef role, ArrayRef<Port> ports,
          Expected<std::vector<Binding>> bindings) {
  if (!bindings)
    return bindings.takeError();
  llvm::StringMap<NpzReader> archives;
  std::vector<LoadedTensor> tensors;
  for (const Binding &binding : *bindings) {
    const Port &port = ports[binding.port];
    Expected<LoadedTensor> loaded = read(binding, port, archives);
    if (!loaded)
      return withContext(llvm::formatv("cannot read {0} for {1} '{2}'",
                                       port.typeString(), role, port.name),
                         loaded.takeError());
    if (Error error = fit(loaded->tensor, port, role).moveInto(loaded->tensor))
      return withContext(loaded->source, std::move(error));
    tensors.push_back(std::move(*loaded));
  }
  return tensors;
}

Expected<std::vector<Tensor>>
summa::readInputs(ArrayRef<Port> arguments, ArrayRef<std::string> flags,
                  const Weights &weights, ArrayRef<WeightArgument> declared) {
  Binder binder("--input", "argument", arguments, /*writing=*/false);
  for (const WeightArgument &weight : declared)
    binder.makeOptional(weight.position);
  for (auto [position, port] : llvm::enumerate(arguments))
    if (weights.contains(port.name))
      binder.makeOptional(position);
  auto loaded =
      readBound("argument", arguments, binder.bind(flags, /*all=*/true));
  if (!loaded)
    return loaded.takeError();

  std::vector<const Tensor *> given(arguments.size());
  for (const LoadedTensor &input : *loaded)
    given[input.port] = &input.tensor;
  std::vector<StringRef> needed;
  for (auto [port, tensor] : llvm::zip_equal(arguments, given))
    if (!tensor)
      needed.emplace_back(port.name);
  if (Error error = weights.require(needed))
    return error;

  std::vector<Tensor> tensors;
  for (auto [port, input] : llvm::zip_equal(arguments, given)) {
    Expected<Tensor> tensor = input ? *input : weights.load(port);
    if (!tensor)
      return tensor.takeError();
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}

Purpose::Reader summa::boundInputReader(ArrayRef<std::string> flags) {
  return [flags](ArrayRef<Port> ports, size_t inputCount,
                 ArrayRef<std::string> wanted)
             -> Expected<llvm::StringMap<Tensor>> {
    const StringRef role =
        wanted.size() == ports.size() ? "axes or shape input" : "argument";
    Binder binder("--input", role, ports, /*writing=*/false);
    for (size_t weight = inputCount; weight < ports.size(); ++weight)
      binder.makeOptional(weight);
    Expected<std::vector<Binding>> bindings = binder.bind(flags, /*all=*/false);
    if (bindings)
      llvm::erase_if(*bindings, [&](const Binding &binding) {
        return !llvm::is_contained(wanted, ports[binding.port].name);
      });
    auto loaded = readBound(role, ports, std::move(bindings));
    if (!loaded)
      return loaded.takeError();
    llvm::StringMap<Tensor> values;
    for (const LoadedTensor &input : *loaded)
      values.try_emplace(ports[input.port].name, input.tensor);
    return values;
  };
}

Purpose::Reader summa::takeBoundInputs(std::vector<std::string> &flags) {
  return [&flags](ArrayRef<Port> ports, size_t inputCount,
                  ArrayRef<std::string> wanted)
             -> Expected<llvm::StringMap<Tensor>> {
    const auto isWanted = [&](StringRef name) {
      return llvm::is_contained(wanted, name);
    };
    std::vector<std::string> taken;
    for (const std::string &flag : std::exchange(flags, {})) {
      const auto *named = llvm::find_if(wanted, [&](const std::string &name) {
        return flag.starts_with(name + "=");
      });
      std::vector<std::string> names;
      if (named != wanted.end()) {
        names.push_back(*named);
      } else if (isNpz(flag)) {
        Expected<NpzReader> reader = NpzReader::open(flag);
        if (!reader)
          return reader.takeError();
        names = reader->names();
      }
      if (llvm::any_of(names, isWanted))
        taken.push_back(flag);
      if (names.empty() || !llvm::all_of(names, isWanted))
        flags.push_back(flag);
    }
    return boundInputReader(taken)(ports, inputCount, wanted);
  };
}

Expected<std::vector<LoadedTensor>>
summa::readExpected(ArrayRef<Port> results, ArrayRef<std::string> flags) {
  return readBound("result", results,
                   Binder("--expect", "result", results, /*writing=*/false)
                       .bind(flags, /*all=*/false));
}

Expected<std::vector<Binding>> summa::bindOutputs(ArrayRef<Port> results,
                                                  ArrayRef<std::string> flags) {
  return Binder("--output", "result", results, /*writing=*/true)
      .bind(flags, /*all=*/false);
}

Error summa::writeOutputs(ArrayRef<Binding> bindings, ArrayRef<Port> results,
                          ArrayRef<Tensor> tensors) {
  std::vector<OutputFile> files;
  llvm::MapVector<StringRef, std::vector<NamedTensor>> archives;
  for (const Binding &binding : bindings) {
    const Tensor &tensor = tensors[binding.port];
    if (binding.archived)
      archives[binding.path].push_back({results[binding.port].name, tensor});
    else
      files.push_back({binding.path, [&](llvm::raw_ostream &stream) -> Error {
                         writeNpy(stream, tensor);
                         return Error::success();
                       }});
  }
  for (const auto &[path, arrays] : archives)
    files.push_back({path.str(), [&](llvm::raw_ostream &stream) {
                       return writeNpz(stream, arrays);
                     }});
  return replaceFiles(files);
}
