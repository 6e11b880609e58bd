//===- Functions.cpp - Inlining a model's own functions -------------------===//

#include "Import/Onnx/Graph.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/unknown_field_set.h>
#include <map>

using llvm::Error;

namespace summa::importer {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

/// Calls that each call several others multiply the size of a graph.
constexpr size_t kMaxInlinedBytes = size_t{1} << 28;
constexpr size_t kMaxDepth = 64;

/// Fields that ONNX gained after release 1.12.
constexpr int kNodeOverload = 8;
constexpr int kFunctionDefault = 11;
constexpr int kFunctionOverload = 13;

/// Reads a field of strings or messages, whether the schema has it or not.
template <typename Message>
std::vector<std::string> readField(const Message &message, int number) {
  google::protobuf::UnknownFieldSet fields;
  fields.ParseFromString(message.SerializeAsString());
  std::vector<std::string> values;
  for (int i = 0; i < fields.field_count(); ++i) {
    const google::protobuf::UnknownField &field = fields.field(i);
    if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      values.emplace_back(field.length_delimited());
  }
  return values;
}

/// A function's body as one call sees it.
class Call {
public:
  /// `scope` makes the names of the body's values its own.
  Call(const onnx::NodeProto &call, const onnx::FunctionProto &function,
       std::string scope)
      : scope(std::move(scope)) {
    for (const auto [i, name] : llvm::enumerate(function.input()))
      names[name] = std::cmp_less(i, call.input_size()) ? call.input(i) : "";
    for (const auto [name, given] : llvm::zip(function.output(), call.output()))
      if (!given.empty() && !names.try_emplace(name, given).second)
        aliases.emplace_back(names[name], given);
    for (const std::string &bytes : readField(function, kFunctionDefault))
      if (onnx::AttributeProto usual; usual.ParseFromString(bytes))
        attributes[usual.name()] = usual;
    for (const onnx::AttributeProto &attribute : call.attribute())
      attributes[attribute.name()] = attribute;
  }

  Nodes instantiate(Nodes body) const {
    for (onnx::NodeProto &node : body)
      adapt(node);
    for (const auto &[source, name] : aliases) {
      onnx::NodeProto &copy = *body.Add();
      copy.set_op_type("Identity");
      copy.add_input(source);
      copy.add_output(name);
    }
    return body;
  }

private:
  void rename(std::string &name) const {
    if (const auto found = names.find(name); found != names.end())
      name = found->second;
    else if (!name.empty())
      name = scope + name;
  }

  void adapt(onnx::NodeProto &node) const {
    for (auto *list : {node.mutable_input(), node.mutable_output()})
      for (std::string &name : *list)
        rename(name);
    for (onnx::GraphProto *graph : getSubgraphs(node)) {
      for (auto *list : {graph->mutable_input(), graph->mutable_output(),
                         graph->mutable_value_info()})
        for (onnx::ValueInfoProto &value : *list)
          rename(*value.mutable_name());
      for (onnx::TensorProto &tensor : *graph->mutable_initializer())
        rename(*tensor.mutable_name());
      for (onnx::NodeProto &inner : *graph->mutable_node())
        adapt(inner);
    }
    const auto own = std::move(*node.mutable_attribute());
    node.clear_attribute();
    for (const onnx::AttributeProto &attribute : own) {
      const auto given = attributes.find(attribute.ref_attr_name());
      if (attribute.ref_attr_name().empty())
        *node.add_attribute() = attribute;
      else if (given != attributes.end())
        (*node.add_attribute() = given->second).set_name(attribute.name());
    }
  }

  std::string scope;
  llvm::StringMap<std::string> names;
  /// Outputs that are inputs or other outputs.
  std::vector<std::pair<std::string, std::string>> aliases;
  llvm::StringMap<onnx::AttributeProto> attributes;
};

class Inliner {
public:
  explicit Inliner(const onnx::ModelProto &model) {
    for (const onnx::FunctionProto &function : model.functions())
      functions[{function.domain(), function.name(),
                 llvm::join(readField(function, kFunctionOverload), "")}] =
          &function;
  }

  /// Adds `nodes` to `flat`, with their calls replaced.
  Error expand(Nodes nodes, Nodes &flat, size_t depth) {
    for (onnx::NodeProto &node : nodes) {
      const auto found =
          functions.find({node.domain(), node.op_type(),
                          llvm::join(readField(node, kNodeOverload), "")});
      if (found == functions.end()) {
        *flat.Add() = std::move(node);
        continue;
      }
      if (depth == kMaxDepth)
        return makeError("expected calls nested at most {0} deep, found more "
                         "or a cycle in the function '{1}'",
                         kMaxDepth, node.op_type());
      const Call call(node, *found->second,
                      llvm::formatv("{0}#{1}/", node.op_type(), callCount++));
      Nodes body = call.instantiate(found->second->node());
      bytes += body.SpaceUsedExcludingSelfLong() + sizeof(node);
      if (bytes > kMaxInlinedBytes)
        return makeError("expected functions that take at most {0} MiB once "
                         "they are inlined, found more",
                         kMaxInlinedBytes >> 20);
      if (Error error = expand(std::move(body), flat, depth + 1))
        return error;
    }
    return Error::success();
  }

private:
  /// By domain, name and overload.
  std::map<std::array<std::string, 3>, const onnx::FunctionProto *> functions;
  size_t callCount = 0, bytes = 0;
};

} // namespace

Error inlineFunctions(onnx::ModelProto &model) {
  if (model.functions().empty())
    return Error::success();
  // The model's own operator sets come first, and so count.
  for (const onnx::FunctionProto &function : model.functions())
    model.mutable_opset_import()->MergeFrom(function.opset_import());
  Nodes calls;
  calls.Swap(model.mutable_graph()->mutable_node());
  return Inliner(model).expand(std::move(calls),
                               *model.mutable_graph()->mutable_node(), 0);
}

} // namespace summa::importer
