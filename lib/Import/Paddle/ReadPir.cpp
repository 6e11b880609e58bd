//===- ReadPir.cpp - Paddle 3's JSON programs -----------------------------===//

#include "Import/Paddle/Graph.h"
#include "Import/Paddle/Twins.h"
#include "Support/Error.h"
#include "Support/StrictJson.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"

#include <map>

using namespace mlir;
using llvm::Error;
using llvm::Expected;
namespace json = llvm::json;

namespace summa::paddle {
namespace {

/// A place in the document. Every step from a missing one is missing too.
class Node {
public:
  Node(const json::Value &value) : value(&value) {}

  Node operator[](StringRef key) const {
    const json::Object *object = get().getAsObject();
    return Node(object ? object->get(key) : nullptr);
  }
  Node at(size_t index) const {
    return Node(index < items().size() ? &items()[index] : nullptr);
  }
  ArrayRef<json::Value> items() const {
    const json::Array *array = get().getAsArray();
    return array ? ArrayRef(array->data(), array->size())
                 : ArrayRef<json::Value>();
  }
  StringRef text() const { return get().getAsString().value_or(""); }
  /// Such as "1.mean" or "0.t_f32": a dialect's number, and a name in it.
  StringRef kind() const { return (*this)["#"].text(); }
  const json::Value &get() const {
    static const json::Value missing = nullptr;
    return value ? *value : missing;
  }

private:
  explicit Node(const json::Value *value) : value(value) {}

  const json::Value *value;
};

/// Paddle's number for an element type, by either of its names, or -1.
int64_t getTypeCode(StringRef name) {
  return llvm::StringSwitch<int64_t>(name)
      .Cases({"0.t_bool", "bool"}, 0)
      .Cases({"0.t_i16", "int16"}, 1)
      .Cases({"0.t_i32", "int32"}, 2)
      .Cases({"0.t_i64", "int64"}, 3)
      .Cases({"0.t_f16", "float16"}, 4)
      .Cases({"0.t_f32", "float32"}, 5)
      .Cases({"0.t_f64", "float64"}, 6)
      .Cases({"0.t_ui8", "uint8"}, 20)
      .Cases({"0.t_i8", "int8"}, 21)
      .Cases({"0.t_bf16", "bfloat16"}, 22)
      .Cases({"0.t_c64", "complex64"}, 23)
      .Cases({"0.t_c128", "complex128"}, 24)
      .Default(-1);
}

std::optional<SmallVector<int64_t>> readIntegers(Node list) {
  SmallVector<int64_t> numbers;
  for (const json::Value &item : list.items()) {
    const std::optional<int64_t> number = item.getAsInteger();
    if (!number)
      return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

class Reader {
public:
  explicit Reader(Builder builder) : builder(builder) {}

  /// `block` lists its ops by their places in `ops`.
  Expected<Graph> read(Node block, ArrayRef<StringRef> ops);

private:
  using Names = SmallVector<StringRef, 1>;

  StringRef intern(const Twine &text) { return builder.getStringAttr(text); }
  Attribute convertPlain(Node data);
  Attribute convertList(ArrayRef<Attribute> items);
  Attribute convert(Node attribute);
  Error declare(StringRef name, Node type);
  Expected<Names> getNames(Node value);
  Expected<Names> define(Node result);
  Error addArgument(StringRef name, Node result, bool isWeight);
  void addCaptures(Node op, llvm::SetVector<StringRef> &captured);
  Error addListOp(Node source, const Op &op);
  Error addOp(Node source);

  Builder builder;
  Graph graph;
  std::multimap<int64_t, Fetch> fetches;
  /// The variables that a value stands for: several, if it is a list.
  std::map<int64_t, Names> values;
};

/// Data that no type is given for.
Attribute Reader::convertPlain(Node data) {
  const json::Value &value = data.get();
  if (const std::optional<bool> flag = value.getAsBoolean())
    return builder.getBoolAttr(*flag);
  if (const std::optional<int64_t> number = value.getAsInteger())
    return builder.getI64IntegerAttr(*number);
  if (const std::optional<double> number = value.getAsNumber())
    return builder.getF64FloatAttr(*number);
  if (const std::optional<StringRef> text = value.getAsString())
    return builder.getStringAttr(*text);
  if (!value.getAsArray())
    return data.kind().empty() ? builder.getUnitAttr() : convert(data);
  return convertList(llvm::map_to_vector(
      data.items(), [&](Node item) { return convertPlain(item); }));
}

Attribute Reader::convertList(ArrayRef<Attribute> items) {
  SmallVector<int64_t> integers;
  SmallVector<double> floats;
  SmallVector<bool> flags;
  for (const Attribute item : items) {
    if (const auto flag = dyn_cast<BoolAttr>(item))
      flags.push_back(flag.getValue());
    else if (const auto integer = dyn_cast<IntegerAttr>(item))
      integers.push_back(integer.getInt());
    else if (const auto number = dyn_cast<FloatAttr>(item))
      floats.push_back(number.getValueAsDouble());
  }
  if (integers.size() == items.size())
    return builder.getDenseI64ArrayAttr(integers);
  if (floats.size() == items.size())
    return builder.getDenseF64ArrayAttr(floats);
  if (flags.size() == items.size())
    return builder.getDenseBoolArrayAttr(flags);
  return builder.getArrayAttr(items);
}

Attribute Reader::convert(Node attribute) {
  const StringRef kind = attribute.kind();
  if (kind == "1.a_dtype")
    return builder.getI64IntegerAttr(getTypeCode(attribute["D"].text()));
  // A scalar is the name of its type, then its value.
  if (kind == "1.a_scalar")
    return convertPlain(attribute["D"].at(1));
  if (kind != "0.a_f32" && kind != "0.a_f64")
    return convertPlain(attribute["D"]);
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double special = llvm::StringSwitch<double>(attribute["VD"].text())
                             .Case("INF", kInfinity)
                             .Case("-INF", -kInfinity)
                             .Default(std::numeric_limits<double>::quiet_NaN());
  return builder.getF64FloatAttr(
      attribute["D"].get().getAsNumber().value_or(special));
}

Error Reader::declare(StringRef name, Node type) {
  const auto extents = readIntegers(type["D"].at(1));
  const bool isTensor = type.kind() == "0.t_dtensor";
  if (isTensor && !extents)
    return makeError("expected a list of extents, found {0}",
                     showJson(type["D"].at(1).get()));
  const int64_t code = isTensor ? getTypeCode(type["D"].at(0).kind()) : -1;
  Expected<Type> converted =
      makeTensorType(builder, getElementType(builder, code),
                     isTensor ? ArrayRef(*extents) : ArrayRef<int64_t>());
  if (!converted)
    return withContext("'" + name + "'", converted.takeError());
  if (!graph.variables.insert({name, {*converted}}).second)
    return makeError("'{0}' is defined twice", name);
  return Error::success();
}

Expected<int64_t> getId(Node value) {
  if (const std::optional<int64_t> id = value["%"].get().getAsInteger())
    return *id;
  return makeError("expected a value's number, found {0}",
                   showJson(value.get()));
}

/// Value 0 is an operand that was left out.
Expected<Reader::Names> Reader::getNames(Node value) {
  Expected<int64_t> id = getId(value);
  if (!id)
    return id.takeError();
  if (const auto found = values.find(*id); found != values.end())
    return found->second;
  return *id == 0 ? Names() : Names{intern("value_" + Twine(*id))};
}

Expected<Reader::Names> Reader::define(Node result) {
  Expected<Names> names = getNames(result);
  if (!names || names->empty())
    return names;
  const Node type = result["TT"];
  ArrayRef<json::Value> types = type.get();
  if (type.kind() == "0.t_vec") {
    types = type["D"].items();
    const StringRef stem = names->front();
    names->clear();
    for (size_t index = 0; index < types.size(); ++index)
      names->push_back(intern(stem + "_" + Twine(index)));
  }
  for (auto [name, each] : llvm::zip(*names, types))
    if (Error error = declare(name, each))
      return error;
  values[llvm::cantFail(getId(result))] = *names;
  return names;
}

Error Reader::addArgument(StringRef name, Node result, bool isWeight) {
  Expected<int64_t> id = getId(result);
  if (!id)
    return id.takeError();
  if (name.empty())
    return makeError("expected a name, found none");
  name = intern(name);
  values[*id] = {name};
  // A parameter may be asked for more than once.
  if (isWeight && graph.variables.lookup(name).isWeight)
    return Error::success();
  if (Error error = declare(name, result["TT"]))
    return error;
  graph.variables[name].isWeight = isWeight;
  if (!isWeight)
    graph.feeds.push_back(name);
  return Error::success();
}

void Reader::addCaptures(Node op, llvm::SetVector<StringRef> &captured) {
  for (const Node region : op["regions"].items())
    for (const Node block : region["blocks"].items())
      for (const Node inner : block["ops"].items()) {
        for (const Node operand : inner["I"].items())
          if (const auto found =
                  values.find(operand["%"].get().getAsInteger().value_or(0));
              found != values.end())
            captured.insert_range(found->second);
        addCaptures(inner, captured);
      }
}

/// `combine`, `split` and `slice` only pack and unpack lists.
Error Reader::addListOp(Node source, const Op &op) {
  const auto names = llvm::map_to_vector<1>(
      op.inputs, [](const Operand &input) { return input.name; });
  for (auto [position, result] : llvm::enumerate(source["O"].items())) {
    Expected<int64_t> id = getId(result);
    if (!id)
      return id.takeError();
    const size_t index = op.getInteger("index", position);
    if (source.kind() == "0.combine")
      values[*id] = names;
    else if (index < names.size())
      values[*id] = {names[index]};
    else
      return makeError("expected an index below {0}, found {1}", names.size(),
                       index);
  }
  return Error::success();
}

bool isPersistable(Node op) {
  return llvm::any_of(op["OA"].items(), [](Node attribute) {
    return attribute["N"].text() == "persistable" &&
           attribute["AT"]["D"].at(0)["D"].get().getAsBoolean() == true;
  });
}

/// The operand that an op overwrites with its first result. The names of such
/// ops end in an underscore, as do those of a few that update only statistics.
std::optional<size_t> findOverwritten(StringRef kind) {
  if (!kind.consume_front("1.") || !kind.ends_with("_"))
    return std::nullopt;
  if (kind == "assign_out_" || kind == "where_")
    return 1;
  for (const StringRef part : {"batch_norm", "_bn_", "fake_quantize", "_grad_",
                               "_attention_", "_gemm_", "random_routing"})
    if (kind.contains(part))
      return std::nullopt;
  return 0;
}

Error Reader::addOp(Node source) {
  const StringRef kind = source.kind();
  if (kind == "p")
    return addArgument(source["A"].at(3).text(), source["O"], true);
  Op op;
  op.type = intern(kind.contains('.') ? kind.split('.').second : kind);
  op.version = kPirVersion;
  if (op.type.empty())
    return makeError("expected an op's name, found none");
  SmallVector<NamedAttribute> attributes;
  for (const Node attribute : source["A"].items())
    if (const StringRef name = attribute["N"].text(); !name.empty())
      attributes.emplace_back(builder.getStringAttr(name),
                              convert(attribute["AT"]));
  op.attributes = makeAttributes(builder, attributes);
  if (kind == "0.parameter")
    return addArgument(op.getText("parameter_name"), source["O"].at(0), true);
  if (kind == "1.data" || kind == "1.feed")
    return addArgument(op.getText("name"), source["O"].at(0),
                       isPersistable(source));

  for (auto [position, operand] : llvm::enumerate(source["I"].items())) {
    Expected<Names> names = getNames(operand);
    if (!names)
      return names.takeError();
    for (const StringRef name : *names)
      op.inputs.push_back({intern(Twine(position)), name});
  }
  if (kind == "0.combine" || kind == "0.split" || kind == "0.slice")
    return addListOp(source, op);
  if (kind == "1.fetch" && op.inputs.size() == 1) {
    const StringRef variable = op.inputs.front().name;
    fetches.insert(
        {op.getInteger("col", 0), {op.getText("name", variable), variable}});
    return Error::success();
  }

  llvm::SetVector<StringRef> captured;
  addCaptures(source, captured);
  for (const StringRef name : captured)
    op.inputs.push_back({intern("^" + name), name});
  op.hasSubBlocks = !source["regions"].items().empty();
  for (auto [position, result] : llvm::enumerate(source["O"].items())) {
    Expected<Names> names = define(result);
    if (!names)
      return names.takeError();
    for (const StringRef name : *names)
      op.outputs.push_back({intern(Twine(position)), name});
    if (const std::optional<size_t> overwritten = findOverwritten(kind);
        position == 0 && overwritten && !names->empty())
      if (const auto id =
              source["I"].at(*overwritten)["%"].get().getAsInteger();
          id.value_or(0) != 0)
        values[*id] = *names;
  }
  if (kind.starts_with("1."))
    renameToTwin(op, builder);
  graph.ops.push_back(std::move(op));
  return Error::success();
}

Expected<Graph> Reader::read(Node block, ArrayRef<StringRef> ops) {
  for (auto [position, item] : llvm::enumerate(block["ops"].items())) {
    const uint64_t place = item.getAsUINT64().value_or(ops.size());
    if (place >= ops.size())
      return makeError("op {0}: expected an object, found {1}", position,
                       showJson(item));
    Expected<json::Value> op = parseStrictJson(ops[place]);
    if (!op)
      return withContext("op " + Twine(position), op.takeError());
    if (Error error = addOp(*op))
      return withContext(
          llvm::formatv("op {0} ({1})", position, Node(*op).kind()),
          std::move(error));
  }
  llvm::append_range(graph.fetches, llvm::make_second_range(fetches));
  return std::move(graph);
}

} // namespace

Expected<Graph> readPir(StringRef text, Builder builder) {
  // That of program.regions[0].blocks[0].ops[0].
  constexpr unsigned kDepthOfOps = 7;
  Expected<JsonOutline> outline = outlineStrictJson(text, kDepthOfOps);
  if (!outline)
    return withContext("not a whole Paddle program", outline.takeError());
  const Node root(outline->document);
  if (const Node magic = root["base_code"]["magic"]; magic.text() != "pir")
    return makeError("expected a Paddle program, whose base_code.magic is "
                     "\"pir\", found {0}",
                     showJson(magic.get()));
  const Node block = root["program"]["regions"].at(0)["blocks"].at(0);
  if (block["ops"].items().empty())
    return makeError("expected ops in program.regions[0].blocks[0], found "
                     "none");
  return Reader(builder).read(block, outline->pieces);
}

} // namespace summa::paddle
