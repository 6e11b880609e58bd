//===- Import.cpp - ONNX models as summa programs -------------------------===//

#include "Import/Onnx/Import.h"

#include "Import/Model/Constants.h"
#include "Import/Model/ModelFile.h"
#include "Import/Onnx/Declarations.h"
#include "Import/Onnx/Graph.h"
#include "Import/Onnx/KnownAttributes.h"
#include "Import/Onnx/Node.h"
#include "Import/Onnx/StoredTensors.h"
#include "Support/Error.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"

using namespace mlir;
using llvm::Error;
using llvm::Expected;
using onnx::TensorProto;

namespace summa::importer {
namespace {

Rules collectRules(std::initializer_list<void (*)(Rules &)> families) {
  Rules rules;
  for (const auto add : families)
    add(rules);
  return rules;
}

/// Applies the rule that is listed under `key`, if there is one.
void applyRule(StringRef key, Node &node) {
  static const Rules layers = collectRules({addLayerRules});
  static const Rules translations =
      collectRules({addReductionRules, addElementwiseRules, addShapeRules,
                    addIndexingRules, addQuantizationRules});
  if (const Rule rule = layers.lookup(key))
    rule(node);
  if (const Rule rule = translations.lookup(key);
      rule && requireKnownAttributes(node))
    rule(node);
}

/// The tensor that a Constant node gives, unless it is sparse or of strings.
TensorProto *getConstantValue(onnx::NodeProto &node) {
  if (node.attribute_size() != 1)
    return nullptr;
  onnx::AttributeProto &value = *node.mutable_attribute(0);
  StringRef kind = value.name();
  if (kind == "value")
    return value.has_t() ? value.mutable_t() : nullptr;
  const bool isList = kind.consume_back("s");
  if (kind != "value_float" && kind != "value_int")
    return nullptr;
  TensorProto &tensor = *value.mutable_t();
  if (kind == "value_float") {
    tensor.set_data_type(TensorProto::FLOAT);
    *tensor.mutable_float_data() = value.floats();
    isList ? tensor.add_dims(value.floats_size())
           : tensor.add_float_data(value.f());
  } else {
    tensor.set_data_type(TensorProto::INT64);
    *tensor.mutable_int64_data() = value.ints();
    isList ? tensor.add_dims(value.ints_size())
           : tensor.add_int64_data(value.i());
  }
  return &tensor;
}

/// ONNX's ops have no effects, so those that no output needs can go, and with
/// them their checks, and the weights that only they use.
void eraseUnused(func::FuncOp function) {
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(function.front()))) {
    // A check comes just before the ops of its node, and has their location.
    const bool guardsAnOp =
        isa<snpu::CheckOp>(op) && op.getNextNode()->getLoc() == op.getLoc();
    if (op.use_empty() && !guardsAnOp && !isa<func::ReturnOp>(op))
      op.erase();
  }
  BitVector unused(function.getNumArguments());
  for (const WeightArgument &weight : getWeightArguments(function))
    unused[weight.position] = function.getArgument(weight.position).use_empty();
  (void)function.eraseArguments(unused);
}

class Importer {
public:
  Importer(const std::shared_ptr<onnx::ModelProto> &model,
           llvm::MemoryBufferRef source, const Purpose &purpose,
           const Weights &given, MLIRContext &context)
      : graph(*model->mutable_graph()), purpose(purpose), given(given),
        context(&context),
        stored(model, source.getBufferIdentifier().str(), getFolder(source)),
        b(UnknownLoc::get(&context)), declarations(&context) {
    context.loadDialect<snpu::SnpuDialect>();
    for (const onnx::OperatorSetIdProto &set : model->opset_import())
      opsets.try_emplace(normalizeDomain(set.domain()), set.version());
    opsets.try_emplace("", 1);
  }

  Expected<Model> run();

private:
  Location locate(StringRef name) {
    return NameLoc::get(b.getStringAttr(name));
  }

  Error addInitializers();
  Error addTensor(StringRef name, TensorProto &tensor);
  Error addInputs(const llvm::StringSet<> &shapeSources);
  /// The inputs that are `defaulted` have a constant as their initializer.
  Expected<llvm::StringMap<Tensor>>
  readBound(ArrayRef<StringRef> inputs, ArrayRef<StringRef> defaulted,
            const llvm::StringSet<> &shapeSources);
  Error addNode(onnx::NodeProto &proto);
  Error addOp(onnx::NodeProto &proto);
  void addOpaque(onnx::NodeProto &proto, Node &node);
  /// An opaque Constant, for a type that arith.constant lacks.
  Value createConstant(StringRef name, const Operand &operand,
                       const TensorProto &tensor);
  /// The value that an opaque op is given for `name`.
  Value passOn(StringRef name);

  onnx::GraphProto &graph;
  const Purpose &purpose;
  const Weights &given;
  MLIRContext *context;
  const StoredTensors stored;
  ModelBuilder b;
  Weights weights;
  llvm::StringMap<int64_t> opsets;
  llvm::StringMap<Operand> operands;
  Declarations declarations;
};

Error checkRank(int rank) {
  if (std::cmp_less_equal(rank, kMaxRank))
    return Error::success();
  return makeError("expected a rank of at most {0}, found {1}", kMaxRank, rank);
}

Error Importer::addTensor(StringRef name, TensorProto &tensor) {
  if (Error error = checkRank(tensor.dims_size()))
    return error;
  if (Error error = countOnnxBytes(tensor).takeError())
    return error;
  Operand &operand = operands[name];
  operand.element = fromOnnxType(context, tensor.data_type());
  if (operand.element)
    operand.shape = Extents(tensor.dims().begin(), tensor.dims().end());

  const std::optional<ElementType> type = elementTypeOfOnnx(tensor.data_type());
  if (!type) {
    if (Error error = stored.embed(tensor))
      return error;
    operand.value = createConstant(name, operand, tensor);
    return Error::success();
  }
  if (Error error = stored.addTo(weights, name, tensor))
    return error;
  const Weights &holder = given.contains(name) ? given : weights;
  if (operand.count() > kMaxConstantElements || !holder.contains(name)) {
    operand.value = b.addWeight(name, operand.type(context));
    return Error::success();
  }
  Expected<Tensor> elements =
      holder.load(Port{name.str(), *type, toStaticShape(*operand.shape)});
  if (elements)
    operand.setConstant(*elements, context);
  return elements.takeError();
}

Error Importer::addInitializers() {
  const auto requireNew = [&](StringRef name) {
    return operands.contains(name)
               ? makeError("expected one initializer '{0}', found two", name)
               : Error::success();
  };
  for (TensorProto &tensor : *graph.mutable_initializer()) {
    if (Error error = requireNew(tensor.name()))
      return error;
    if (Error error = addTensor(tensor.name(), tensor))
      return withContext("weight '" + tensor.name() + "'", std::move(error));
  }
  for (const onnx::SparseTensorProto &tensor : graph.sparse_initializer()) {
    onnx::NodeProto node;
    node.set_op_type("Constant");
    node.add_output(tensor.values().name());
    onnx::AttributeProto &value = *node.add_attribute();
    value.set_name("sparse_value");
    value.set_type(onnx::AttributeProto::SPARSE_TENSOR);
    *value.mutable_sparse_tensor() = tensor;
    if (Error error = requireNew(node.output(0)))
      return error;
    if (Error error = addNode(node))
      return error;
  }
  return Error::success();
}

Expected<llvm::StringMap<Tensor>>
Importer::readBound(ArrayRef<StringRef> inputs, ArrayRef<StringRef> defaulted,
                    const llvm::StringSet<> &shapeSources) {
  const bool listsAll = purpose.kind == Purpose::Run;
  std::vector<Port> ports;
  std::vector<std::string> wanted;
  const auto addPort = [&](StringRef name) {
    const Operand &operand = operands[name];
    // A port that cannot be described cannot be run either.
    const auto type =
        operand.shape ? toStoredType(operand.element) : std::nullopt;
    ports.push_back({name.str(), type.value_or(ElementType::F32),
                     toStaticShape(operand.shape.value_or(Extents()))});
  };
  for (const StringRef name : inputs) {
    const Operand &input = operands[name];
    const bool isWanted = shapeSources.contains(name) && input.shape &&
                          input.rank() <= 1 &&
                          (input.element.isSignlessInteger(32) ||
                           input.element.isSignlessInteger(64)) &&
                          input.count().value_or(0) <= kMaxConstantElements;
    if (isWanted)
      wanted.push_back(name.str());
    if (isWanted || listsAll)
      addPort(name);
  }
  const size_t inputCount = ports.size();
  for (const StringRef name : defaulted) {
    wanted.push_back(name.str());
    addPort(name);
  }
  for (const TensorProto &tensor : graph.initializer())
    if (listsAll && operands[tensor.name()].value)
      addPort(tensor.name());
  return purpose.bind(ports, inputCount, wanted);
}

Error Importer::addInputs(const llvm::StringSet<> &shapeSources) {
  SmallVector<StringRef> names, defaulted;
  llvm::StringSet<> seen;
  for (const onnx::ValueInfoProto &input : graph.input()) {
    const std::string &name = input.name();
    if (!seen.insert(name).second)
      return makeError("expected one input '{0}', found two", name);
    if (Error error = checkRank(input.type().tensor_type().shape().dim_size()))
      return withContext("input '" + name + "'", std::move(error));
    const Operand stated = declarations.readInput(input.type());
    // An initializer that is an input too is that input's default.
    const auto [entry, isNew] = operands.try_emplace(name, stated);
    const Operand &found = entry->second;
    if (isNew)
      names.emplace_back(name);
    else if (stated.shape && found.shape &&
             (stated.element != found.element ||
              failed(verifyCompatibleShape(toStaticShape(*stated.shape),
                                           toStaticShape(*found.shape)))))
      return makeError(
          "weight '{0}': expected {1} as the graph declares, found "
          "{2}",
          name, stated.type(context), found.type(context));
    else if (found.constant)
      defaulted.emplace_back(name);
  }

  Expected<llvm::StringMap<Tensor>> bound =
      readBound(names, defaulted, shapeSources);
  if (!bound)
    return bound.takeError();
  llvm::copy_if(defaulted, std::back_inserter(names),
                [&](StringRef name) { return bound->contains(name); });
  for (const StringRef name : names) {
    Operand &input = operands[name];
    const auto value = bound->find(name);
    if (value == bound->end() || purpose.kind == Purpose::Run)
      input.value = b.addInput(name, input.type(context));
    input.input = name;
    if (value == bound->end()) {
      if (input.count() == 0)
        input.setNumbers({});
    } else if (value->second.elementCount() <= kMaxConstantElements) {
      input.setConstant(value->second, context);
    } else {
      return makeError("expected at most {0} axes or extents in the input "
                       "'{1}', found {2}",
                       kMaxConstantElements, name,
                       value->second.elementCount());
    }
  }
  return Error::success();
}

Value Importer::createConstant(StringRef name, const Operand &operand,
                               const TensorProto &tensor) {
  onnx::AttributeProto value;
  value.set_type(onnx::AttributeProto::TENSOR);
  *value.mutable_t() = tensor;
  const DictionaryAttr attributes = b.getDictionaryAttr(
      b.getNamedAttr("value", fromOnnxAttribute(context, value)));
  return OpaqueOp::create(b, locate(name), operand.type(context), "onnx",
                          "Constant", ValueRange(), {}, {}, attributes,
                          opsets[""], "")
      ->getResult(0);
}

Value Importer::passOn(StringRef name) {
  Operand &operand = operands[name];
  if (operand.value)
    return operand.value;
  if (operand.constant->type() == ElementType::U8) {
    TensorProto tensor;
    toOnnxTensor(*operand.constant, tensor);
    return operand.value = createConstant(name, operand, tensor);
  }
  b.setLoc(locate(name));
  return operand.value = operand.compute(b);
}

void Importer::addOpaque(onnx::NodeProto &proto, Node &node) {
  SmallVector<Value> values;
  SmallVector<Type> types;
  SmallVector<Location> names;
  SmallVector<std::string> ins, outs;
  for (const auto [slot, name] : llvm::enumerate(proto.input()))
    if (!name.empty()) {
      values.push_back(passOn(name));
      ins.push_back(std::to_string(slot));
    }
  for (const StringRef name : getCaptures(proto)) {
    values.push_back(passOn(name));
    ins.push_back(("^" + name).str());
  }
  SmallVector<Operand *> results;
  for (auto [slot, name, output] :
       llvm::enumerate(proto.output(), node.outputs)) {
    if (name.empty())
      continue;
    if (node.declared[slot] && !output.value && !output.constant)
      complete(output, *node.declared[slot]);
    const Type type = output.type(context);
    types.push_back(slot == 0 && node.quantized
                        ? cast<TensorType>(type).clone(node.quantized)
                        : type);
    names.push_back(node.names[slot]);
    outs.push_back(std::to_string(slot));
    results.push_back(&output);
  }
  // Slots that merely count up are left out.
  const auto listed = [](ArrayRef<std::string> slots) {
    const bool countUp =
        slots.empty() || slots.back() == std::to_string(slots.size() - 1);
    return llvm::to_vector_of<StringRef>(
        slots.drop_front(countUp ? slots.size() : 0));
  };
  auto op = OpaqueOp::create(b, b.getFusedLoc(names), types, "onnx", node.type,
                             values, listed(ins), listed(outs), node.attributes,
                             node.opset, normalizeDomain(proto.domain()));
  if (!node.reason.empty())
    op.setReason(node.reason);
  for (auto [output, value] : llvm::zip_equal(results, op->getResults()))
    if (!output->value && !output->constant)
      output->value = value;
}

Error Importer::addOp(onnx::NodeProto &proto) {
  if (Error error = stored.embed(proto))
    return error;
  NamedAttrList attributes;
  for (const onnx::AttributeProto &attribute : proto.attribute()) {
    if (attribute.name().empty())
      return makeError("expected names for its attributes, found one without");
    attributes.append(attribute.name(), fromOnnxAttribute(context, attribute));
  }
  if (const std::optional<NamedAttribute> twice = attributes.findDuplicate())
    return makeError("expected one attribute '{0}', found two",
                     twice->getName().getValue());

  const StringRef domain = normalizeDomain(proto.domain());
  Node node{.b = b,
            .type = proto.op_type(),
            .opset = std::max<int64_t>(opsets.lookup(domain), 1),
            .attributes = attributes.getDictionary(context),
            .isRunWhole =
                purpose.kind != Purpose::Translate && !purpose.isForSubgraph};
  for (const std::string &name : proto.input())
    node.inputs.push_back(name.empty() ? nullptr : &operands[name]);
  for (const std::string &name : proto.output()) {
    node.outputs.emplace_back();
    node.names.push_back(locate(name));
    node.declared.push_back(declarations.find(name));
  }
  b.setLoc(node.names.front());
  const std::string key =
      domain.empty() ? proto.op_type() : (domain + "." + node.type).str();
  applyRule(key, node);

  if (!llvm::all_of_zip(proto.output(), node.outputs,
                        [](const std::string &name, const Operand &output) {
                          return name.empty() || output.value ||
                                 output.constant;
                        }))
    addOpaque(proto, node);
  for (auto [name, output] : llvm::zip_equal(proto.output(), node.outputs))
    if (!name.empty())
      operands[name] = std::move(output);
  return Error::success();
}

Error Importer::addNode(onnx::NodeProto &proto) {
  if (proto.op_type().empty())
    return makeError("expected an op type in each node, found one without");
  if (llvm::all_of(proto.output(), std::mem_fn(&std::string::empty)))
    return Error::success();
  TensorProto *constant = proto.op_type() == "Constant" &&
                                  normalizeDomain(proto.domain()).empty() &&
                                  proto.output_size() == 1
                              ? getConstantValue(proto)
                              : nullptr;
  if (Error error =
          constant ? addTensor(proto.output(0), *constant) : addOp(proto))
    return withContext(describe(proto), std::move(error));
  return Error::success();
}

Expected<Model> Importer::run() {
  Expected<std::vector<onnx::NodeProto *>> nodes = sortNodes(graph);
  if (!nodes)
    return nodes.takeError();
  if (Error error = addInitializers())
    return error;
  if (Error error = addInputs(findShapeSources(*nodes)))
    return error;
  declarations.addValues(graph);
  for (onnx::NodeProto *node : *nodes)
    if (Error error = addNode(*node))
      return error;

  llvm::StringSet<> returned;
  for (const onnx::ValueInfoProto &output : graph.output()) {
    const Operand &operand = operands[output.name()];
    b.setLoc(locate(output.name()));
    if (returned.insert(output.name()).second)
      b.addResult(output.name(), operand.numbers || !operand.value
                                     ? operand.compute(b)
                                     : operand.value);
  }
  Expected<OwningOpRef<ModuleOp>> module = b.finish();
  if (!module)
    return module.takeError();
  eraseUnused(*(*module)->getOps<func::FuncOp>().begin());
  return Model{std::move(*module), std::move(weights)};
}

} // namespace
} // namespace summa::importer

Expected<summa::Model> summa::importOnnx(llvm::MemoryBufferRef source,
                                         const Purpose &purpose,
                                         const Weights &given,
                                         MLIRContext &context) {
  auto model = importer::parseModel(source.getBuffer());
  if (!model)
    return model.takeError();
  if (Error error = importer::inlineFunctions(**model))
    return error;
  return importer::Importer(*model, source, purpose, given, context).run();
}
