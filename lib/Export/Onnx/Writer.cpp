//===- Writer.cpp - From nodes to the files of a model --------------------===//

#include "Export/Onnx/Writer.h"

#include "Import/OnnxSchema/OnnxSchema.h"
#include "Partition/ValueNames.h"
#include "Support/Error.h"

#include "llvm/Support/Path.h"

using namespace mlir;
using llvm::Error;

namespace summa::onnx_export {

std::vector<bool> findNeededNodes(const Graph &graph,
                                  ArrayRef<NamedEdge> outputs) {
  std::vector<bool> needed(graph.nodes().size());
  for (const NamedEdge &output : outputs)
    needed[output.edge.node->position] = true;
  for (const Node &node : llvm::reverse(graph.nodes()))
    for (const Edge &input : node.inputs)
      if (input && needed[node.position])
        needed[input.node->position] = true;
  return needed;
}

namespace {

/// The version of the file format that came with the opset.
constexpr int64_t kIrVersion = 8;
/// External tensors start on a page, so that a runtime can map them.
constexpr uint64_t kPageBytes = 4096;
/// Smaller tensors stay in the model, where shape inference can read them.
constexpr int64_t kLeastExternalBytes = 1024;
/// More than a tensor's fields take beside its name and its data.
constexpr uint64_t kTensorOverhead = 1024;

class Writer {
public:
  Writer(const Graph &graph, const Contents &contents);
  Error addNodes();
  llvm::Expected<std::vector<OutputFile>>
  finish(const OnnxExportOptions &options);

private:
  using Key = std::pair<const Node *, unsigned>;
  /// The edge's name, which is made of `wanted` if it has none yet.
  const std::string &name(Edge edge, StringRef wanted);
  Error addNode(const Node &node);
  OutputFile addExternalWeights(const std::string &path);

  const Graph &graph;
  const Contents &contents;
  std::shared_ptr<onnx::ModelProto> model =
      std::make_shared<onnx::ModelProto>();
  onnx::GraphProto &proto = *model->mutable_graph();
  partition::NamePool pool;
  std::map<Key, std::string> names;
};

void describe(const NamedEdge &port, onnx::ValueInfoProto &info) {
  info.set_name(port.name);
  auto &tensor = *info.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(toOnnxType(getEdgeType(port.type)));
  onnx::TensorShapeProto &shape = *tensor.mutable_shape();
  if (const auto ranked = dyn_cast<RankedTensorType>(port.type))
    for (const int64_t extent : ranked.getShape())
      if (auto *dimension = shape.add_dim(); ShapedType::isStatic(extent))
        dimension->set_dim_value(extent);
}

Writer::Writer(const Graph &graph, const Contents &contents)
    : graph(graph), contents(contents) {
  model->set_ir_version(kIrVersion);
  model->set_producer_name("summa");
  model->add_opset_import()->set_version(kOpset);
  proto.set_name(contents.name);
  for (const NamedEdge &input : contents.inputs) {
    describe(input, *proto.add_input());
    name(input.edge, input.name);
  }
  for (const auto &[weight, tensor] : contents.weights)
    name(weight.edge, weight.name);
  for (const NamedEdge &output : contents.outputs) {
    describe(output, *proto.add_output());
    if (!output.edge.node->op.empty())
      name(output.edge, output.name);
    if (!pool.contains(output.name))
      pool.take(output.name);
  }
  for (const NamedEdge &value : contents.values)
    name(value.edge, value.name);
}

const std::string &Writer::name(Edge edge, StringRef wanted) {
  const auto [entry, isNew] = names.try_emplace({edge.node, edge.index});
  if (isNew)
    entry->second = pool.take(wanted);
  return entry->second;
}

Error Writer::addNode(const Node &node) {
  if (node.constant) {
    onnx::TensorProto &tensor = *proto.add_initializer();
    tensor.set_name(name({&node, 0, {}}, "constant"));
    return toOnnxTensor(node.constant, tensor);
  }
  if (node.op.empty())
    return Error::success();
  onnx::NodeProto &made = *proto.add_node();
  made.set_op_type(node.op);
  for (const Edge &input : node.inputs)
    made.add_input(input ? names.at({input.node, input.index}) : "");
  for (const unsigned index : llvm::seq<unsigned>(node.outputs.size()))
    made.add_output(node.outputs[index] ? name({&node, index, {}}, node.op)
                                        : "");
  for (NamedAttribute attribute : node.attributes) {
    if (const auto type = dyn_cast<TypeAttr>(attribute.getValue()))
      attribute.setValue(Builder(type.getContext())
                             .getI64IntegerAttr(toOnnxType(type.getValue())));
    if (Error error = toOnnxAttribute(attribute, *made.add_attribute()))
      return withContext(node.op, std::move(error));
  }
  return Error::success();
}

Error Writer::addNodes() {
  const std::vector<bool> needed = findNeededNodes(graph, contents.outputs);
  for (const Node &node : graph.nodes())
    if (needed[node.position])
      if (Error error = addNode(node))
        return error;
  for (const NamedEdge &output : contents.outputs)
    if (const std::string &source = name(output.edge, {});
        source != output.name) {
      onnx::NodeProto &copy = *proto.add_node();
      copy.set_op_type("Identity");
      copy.add_input(source);
      copy.add_output(output.name);
    }
  return Error::success();
}

OutputFile Writer::addExternalWeights(const std::string &path) {
  std::vector<Tensor> stored;
  uint64_t offset = 0;
  for (const auto &[weight, tensor] : contents.weights) {
    onnx::TensorProto &made = *proto.add_initializer();
    made.set_name(weight.name);
    if (tensor.byteCount() < kLeastExternalBytes) {
      toOnnxTensor(tensor, made);
      continue;
    }
    made.set_data_type(toOnnxType(tensor.type()));
    made.mutable_dims()->Assign(tensor.shape().begin(), tensor.shape().end());
    made.set_data_location(onnx::TensorProto::EXTERNAL);
    const auto addEntry = [&](const char *key, const std::string &value) {
      onnx::StringStringEntryProto &entry = *made.add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    };
    addEntry("location", llvm::sys::path::filename(path).str());
    addEntry("offset", std::to_string(offset));
    addEntry("length", std::to_string(tensor.byteCount()));
    offset += llvm::alignTo(tensor.byteCount(), kPageBytes);
    stored.push_back(tensor);
  }
  return {path, [stored](raw_ostream &stream) {
            for (const Tensor &tensor : stored) {
              const uint64_t bytes = tensor.byteCount();
              stream.write(reinterpret_cast<const char *>(tensor.data()),
                           bytes);
              stream.write_zeros(llvm::alignTo(bytes, kPageBytes) - bytes);
            }
            return Error::success();
          }};
}

llvm::Expected<std::vector<OutputFile>>
Writer::finish(const OnnxExportOptions &options) {
  uint64_t bytes = model->ByteSizeLong();
  for (const auto &[weight, tensor] : contents.weights)
    bytes += tensor.byteCount() + weight.name.size() + kTensorOverhead;
  std::vector<OutputFile> files;
  if (bytes <= options.maxModelBytes) {
    for (const auto &[weight, tensor] : contents.weights) {
      onnx::TensorProto &made = *proto.add_initializer();
      made.set_name(weight.name);
      toOnnxTensor(tensor, made);
    }
  } else if (options.path == "-") {
    return makeError("expected -o FILE for a model of {0} bytes, whose weights "
                     "need a file beside it",
                     bytes);
  } else {
    files.push_back(addExternalWeights(options.path + ".data"));
  }
  if (model->ByteSizeLong() > options.maxModelBytes)
    return makeError("expected a graph of at most {0} bytes beside its "
                     "weights, found {1}",
                     options.maxModelBytes, model->ByteSizeLong());
  files.push_back({options.path, [model = model](raw_ostream &stream) {
                     stream << model->SerializeAsString();
                     return Error::success();
                   }});
  return files;
}

} // namespace

llvm::Expected<std::vector<OutputFile>>
prepareFiles(const Graph &graph, const Contents &contents,
             const OnnxExportOptions &options) {
  Writer writer(graph, contents);
  if (Error error = writer.addNodes())
    return error;
  return writer.finish(options);
}

} // namespace summa::onnx_export
