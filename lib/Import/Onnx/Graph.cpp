//===- Graph.cpp - The structure of a graph -------------------------------===//

#include "Import/Onnx/Graph.h"

#include "Import/Model/Order.h"
#include "Support/Error.h"

#include "llvm/ADT/SetVector.h"

using llvm::ArrayRef;
using llvm::Expected;
using llvm::SmallVector;
using llvm::StringRef;

namespace summa::importer {

Expected<std::shared_ptr<onnx::ModelProto>> parseModel(StringRef bytes) {
  if (bytes.empty())
    return makeError("expected an ONNX model, found an empty file");
  auto model = std::make_shared<onnx::ModelProto>();
  if (!model->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return makeError(
        "expected an ONNX model, found {0} bytes that do not parse "
        "as one: the file is truncated, damaged or of another "
        "format",
        bytes.size());
  // Operator sets are written after the graph, and only since IR version 3.
  if (!model->has_graph() ||
      (model->opset_import().empty() && model->ir_version() >= 3))
    return makeError("expected an ONNX model with {0}, found none: the file is "
                     "truncated or of another format",
                     model->has_graph() ? "operator sets" : "a graph");
  if (model->graph().output().empty())
    return makeError("expected a graph with outputs, found none");
  return model;
}

StringRef normalizeDomain(StringRef domain) {
  return domain == "ai.onnx" ? "" : domain;
}

std::string describe(const onnx::NodeProto &node) {
  return llvm::formatv("{0} '{1}'", node.op_type(),
                       node.output().empty() ? node.name() : node.output(0));
}

SmallVector<onnx::GraphProto *> getSubgraphs(onnx::NodeProto &node) {
  SmallVector<onnx::GraphProto *> graphs;
  for (onnx::AttributeProto &attribute : *node.mutable_attribute()) {
    if (attribute.has_g())
      graphs.push_back(attribute.mutable_g());
    for (onnx::GraphProto &graph : *attribute.mutable_graphs())
      graphs.push_back(&graph);
  }
  return graphs;
}

/// The names of the inputs and the initializers.
static llvm::StringSet<> getGivenNames(const onnx::GraphProto &graph) {
  llvm::StringSet<> names;
  for (const onnx::ValueInfoProto &input : graph.input())
    names.insert(input.name());
  for (const onnx::TensorProto &tensor : graph.initializer())
    names.insert(tensor.name());
  for (const onnx::SparseTensorProto &tensor : graph.sparse_initializer())
    names.insert(tensor.values().name());
  return names;
}

static SmallVector<StringRef> getUses(onnx::NodeProto &node) {
  SmallVector<StringRef> names = getCaptures(node);
  for (const std::string &name : node.input())
    if (!name.empty())
      names.emplace_back(name);
  return names;
}

// protobuf has limited the nesting, and so this recursion.
SmallVector<StringRef> getCaptures(onnx::NodeProto &node) {
  llvm::SmallSetVector<StringRef, 4> captures;
  for (onnx::GraphProto *graph : getSubgraphs(node)) {
    llvm::StringSet<> local = getGivenNames(*graph);
    SmallVector<StringRef> used;
    for (onnx::NodeProto &inner : *graph->mutable_node()) {
      local.insert_range(inner.output());
      used.append(getUses(inner));
    }
    for (const onnx::ValueInfoProto &output : graph->output())
      used.emplace_back(output.name());
    for (const StringRef name : used)
      if (!local.contains(name))
        captures.insert(name);
  }
  return {captures.begin(), captures.end()};
}

Expected<std::vector<onnx::NodeProto *>> sortNodes(onnx::GraphProto &graph) {
  const llvm::StringSet<> given = getGivenNames(graph);
  if (given.contains(""))
    return makeError("expected names for all inputs and initializers, found "
                     "one without");
  llvm::StringMap<size_t> producers;
  for (const auto [position, node] : llvm::enumerate(graph.node()))
    for (const std::string &name : node.output())
      if (!name.empty() && (given.contains(name) ||
                            !producers.try_emplace(name, position).second))
        return makeError("expected one definition of '{0}', found a second in "
                         "a node of type {1}",
                         name, node.op_type());

  constexpr const char *undefined =
      "{0} uses '{1}', which no input, initializer or node defines";
  std::vector<SmallVector<size_t>> predecessors;
  for (onnx::NodeProto &node : *graph.mutable_node()) {
    predecessors.emplace_back();
    for (const StringRef name : getUses(node)) {
      if (const auto found = producers.find(name); found != producers.end())
        predecessors.back().push_back(found->second);
      else if (!given.contains(name))
        return makeError(undefined, describe(node), name);
    }
  }
  for (const onnx::ValueInfoProto &output : graph.output())
    if (!given.contains(output.name()) && !producers.contains(output.name()))
      return makeError(undefined, "an output of the graph", output.name());

  Expected<std::vector<size_t>> order = sortTopologically(
      predecessors, [&](size_t node) { return describe(graph.node(node)); });
  if (!order)
    return order.takeError();
  std::vector<onnx::NodeProto *> nodes;
  for (const size_t position : *order)
    nodes.push_back(graph.mutable_node(position));
  return nodes;
}

llvm::StringSet<> findShapeSources(ArrayRef<onnx::NodeProto *> sorted) {
  constexpr StringRef shapedByLaterInputs[] = {
      "Expand", "Reshape", "Slice", "Split", "Squeeze", "Unsqueeze"};
  constexpr StringRef folded[] = {
      "Add", "Cast",    "Concat", "Div",     "Gather", "Identity", "Mul",
      "Neg", "Reshape", "Slice",  "Squeeze", "Sub",    "Unsqueeze"};
  llvm::StringSet<> sources;
  for (const onnx::NodeProto *node : llvm::reverse(sorted)) {
    const StringRef type = node->op_type();
    if (node->input().empty() || node->output().empty())
      continue;
    if (type == "ConstantOfShape" ||
        (llvm::is_contained(folded, type) && sources.contains(node->output(0))))
      sources.insert_range(node->input());
    else if (type.starts_with("Reduce") ||
             llvm::is_contained(shapedByLaterInputs, type))
      sources.insert_range(llvm::drop_begin(node->input()));
  }
  return sources;
}

} // namespace summa::importer
