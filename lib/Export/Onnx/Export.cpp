//===- Export.cpp - A function as an ONNX model ---------------------------===//

#include "Export/Onnx/Export.h"

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"
#include "Export/Onnx/Exporter.h"
#include "Export/Onnx/Writer.h"
#include "Import/OnnxSchema/OnnxSchema.h"
#include "Partition/Report.h"
#include "Partition/ValueNames.h"
#include "Support/Error.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace summa;
using namespace summa::onnx_export;

static bool isComputable(Type type) {
  const Type element = getElementTypeOrSelf(type);
  return (isa<RankedTensorType>(type) || type == element) &&
         (element.isIndex() || toElementType(element));
}

static Refusal exportOp(Exporter &out, Operation *op) {
  if (auto opaque = dyn_cast<OpaqueOp>(op)) {
    if (opaque.getFramework() == "paddle")
      return exportPaddleOp(out, opaque);
    if (opaque.getFramework() == "onnx")
      return exportOnnxOp(out, opaque);
    return "its framework is neither paddle nor onnx";
  }
  if (auto cast = dyn_cast<tensor::CastOp>(op)) {
    out.alias(cast, cast.getSource());
    return {};
  }
  for (const TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    for (const Type type : types)
      if (!isComputable(type))
        return llvm::formatv("Summa does not compute on {0}", type);
  for (const auto family :
       {exportArithmetic, exportMovement, exportReduction, exportSequences})
    if (const Outcome outcome = family(out, op))
      return *outcome;
  return op->getName().getDialectNamespace() == "snpu"
             ? "snpu is not exported; export the program before it is lowered"
             : "it has no ONNX form";
}

/// The ops that the results of `block` depend on, in order.
static SmallVector<Operation *> findNeededOps(Block &block) {
  DenseSet<Operation *> isNeeded = {&block.back()};
  SmallVector<Operation *> needed;
  for (Operation &op : llvm::reverse(block)) {
    if (!isNeeded.contains(&op))
      continue;
    for (const Value operand : op.getOperands())
      isNeeded.insert(operand.getDefiningOp());
    needed.push_back(&op);
  }
  return llvm::to_vector(llvm::reverse(llvm::drop_begin(needed)));
}

namespace {

class FunctionExport {
public:
  explicit FunctionExport(func::FuncOp function)
      : function(function), out(function.getContext()) {}

  llvm::Expected<std::vector<OutputFile>> run(const Weights &weights,
                                              const OnnxExportOptions &options);

private:
  void exportBody();
  /// Notes what keeps `port` from being an input or an output.
  void checkPort(StringRef role, const NamedEdge &port);

  func::FuncOp function;
  Exporter out;
  Contents contents;
  partition::OpList refused;
  llvm::StringMap<Edge> inputNames, outputNames;
  std::string faults;
};

} // namespace

void FunctionExport::exportBody() {
  Block &body = function.front();
  for (const Value argument : body.getArguments())
    out.define(argument, out.argument(getEdgeType(argument.getType())));
  for (Operation *op : findNeededOps(body)) {
    if (const Refusal refusal = exportOp(out, op); !refusal.empty()) {
      refused.add(op, refusal);
      // Keep the operands needed, so that absent weights are named too.
      Node blocked;
      for (const Value operand : op->getOperands())
        blocked.inputs.push_back(out.get(operand));
      const Node *node = out.append(std::move(blocked));
      for (const Value result : op->getResults())
        out.define(result, {node, 0, getEdgeType(result.getType())});
      continue;
    }
    for (const OpResult result : op->getResults())
      if (const StringRef name = partition::getLocationName(result);
          !name.empty() && !result.use_empty())
        contents.values.push_back({name.str(), out.get(result), {}});
  }
  // Of the ops that stand for one of a model's, the last computes its value.
  std::ranges::reverse(contents.values);
  for (OpOperand &result : body.back().getOpOperands())
    contents.outputs.push_back(
        {partition::getResultName(function, result.getOperandNumber()),
         out.get(result.get()), result.get().getType()});
}

void FunctionExport::checkPort(StringRef role, const NamedEdge &port) {
  llvm::raw_string_ostream stream(faults);
  const auto fault = [&]() -> raw_ostream & {
    return stream << "\n  the " << role << " '" << port.name << "': expected ";
  };
  if ((isa<ShapedType>(port.type) && !isa<RankedTensorType>(port.type)) ||
      toOnnxType(getEdgeType(port.type)) == onnx::TensorProto::UNDEFINED)
    fault() << "a known rank and an element type of ONNX, found " << port.type;
  const bool isOutput = role == "output";
  const Edge input = inputNames.lookup(port.name);
  if (port.name.empty() || (isOutput && input && input != port.edge) ||
      !(isOutput ? outputNames : inputNames)
           .try_emplace(port.name, port.edge)
           .second)
    fault() << "a name of its own";
}

llvm::Expected<std::vector<OutputFile>>
FunctionExport::run(const Weights &weights, const OnnxExportOptions &options) {
  contents.name = function.getName();
  exportBody();
  const std::vector<bool> needed = findNeededNodes(out, contents.outputs);
  const auto describe = [&](unsigned position) {
    const Value argument = function.getArgument(position);
    return NamedEdge{snpu::legalize::getArgumentName(function, position),
                     out.get(argument), argument.getType()};
  };
  const auto isNeeded = [&](unsigned position) {
    return needed[out.get(function.getArgument(position)).node->position];
  };

  std::vector<WeightArgument> stored = getWeightArguments(function);
  std::vector<bool> isWeight(function.getNumArguments());
  for (const WeightArgument &weight : stored)
    isWeight[weight.position] = true;
  llvm::erase_if(stored, [&](const WeightArgument &weight) {
    return !isNeeded(weight.position);
  });
  for (const unsigned position : llvm::seq(function.getNumArguments())) {
    if (!isNeeded(position) && (isWeight[position] || options.dropUnusedInputs))
      continue;
    checkPort("input", describe(position));
    if (!isWeight[position])
      contents.inputs.push_back(describe(position));
  }
  for (const NamedEdge &output : contents.outputs)
    checkPort("output", output);

  llvm::raw_string_ostream stream(faults);
  if (contents.outputs.empty())
    stream << "\n  expected at least one result, found none";
  refused.print(stream, "");
  if (llvm::Error absent = weights.require(llvm::map_to_vector(
          stored, [](const WeightArgument &weight) { return weight.name; })))
    stream << "\n  " << llvm::toString(std::move(absent));
  if (!faults.empty())
    return makeError("cannot export @{0}:{1}", function.getName(), faults);

  llvm::Expected<std::vector<Tensor>> tensors = weights.loadAll(stored);
  if (!tensors)
    return tensors.takeError();
  for (const auto [weight, tensor] : llvm::zip_equal(stored, *tensors))
    contents.weights.emplace_back(describe(weight.position), tensor);
  return prepareFiles(out, contents, options);
}

llvm::Expected<std::vector<OutputFile>>
summa::exportOnnx(func::FuncOp function, const Weights &weights,
                  const OnnxExportOptions &options) {
  return FunctionExport(function).run(weights, options);
}
