//===- SnpuToKernel.cpp - From snpu to fused launches ---------------------===//

#include "Conversion/SnpuToKernel/SnpuToKernel.h"

#include "Conversion/SnpuToKernel/Chains.h"
#include "Conversion/SnpuToKernel/LaunchBuilder.h"
#include "Conversion/SnpuToKernel/Tables.h"
#include "Execution/Signature.h"
#include "Support/Reshape.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace summa::kernel {
namespace {

/// A function whose arguments are the buffers of `function`'s arguments and
/// results.
func::FuncOp createProgram(func::FuncOp function, const Signature &signature) {
  OpBuilder builder(function);
  SmallVector<Type> types;
  for (const Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                                  function.getResultTypes())) {
    const auto tensor = cast<RankedTensorType>(type);
    types.push_back(
        MemRefType::get(tensor.getShape(), storageOf(tensor.getElementType())));
  }
  auto program =
      func::FuncOp::create(builder, function.getLoc(), function.getName(),
                           builder.getFunctionType(types, {}));
  // Setting them one by one would copy the whole list each time.
  SmallVector<DictionaryAttr> descriptions;
  for (const Port &port :
       llvm::concat<const Port>(signature.inputs, signature.outputs)) {
    NamedAttrList attributes;
    attributes.append(kNameAttr, builder.getStringAttr(port.name));
    if (port.type == ElementType::U8)
      attributes.append(kUnsignedAttr, builder.getUnitAttr());
    descriptions.push_back(attributes.getDictionary(builder.getContext()));
  }
  program.setAllArgAttrs(descriptions);
  program.addEntryBlock();
  return program;
}

/// Gives each output to the node that computes it, copying where that node has
/// another buffer. Returns those nodes.
SmallVector<const Node *> bindOutputs(ArrayRef<const Node *> results,
                                      ValueRange outputs, Graph &graph,
                                      BufferMap &buffers) {
  SmallVector<const Node *> writers;
  for (const auto [result, output] : llvm::zip_equal(results, outputs)) {
    const Node *writer = result;
    while (writer->as<Reshape>())
      writer = writer->operands[0];
    if (writer->as<Source>() || buffers.contains(writer))
      writer = graph.copy(writer);
    buffers[writer] = output;
    writers.push_back(writer);
  }
  return writers;
}

/// Finds a buffer for every other node that needs one.
void bindIntermediates(const Graph &graph, const FusionPlan &plan,
                       BufferMap &buffers, ImplicitLocOpBuilder &builder,
                       HostValues &host) {
  for (const Node &node : graph.nodes()) {
    Value buffer;
    if (const auto *source = node.as<Source>())
      buffer = source->buffer;
    else if (node.as<Reshape>())
      buffer = buffers.lookup(node.operands[0]);
    else if (plan.placements[node.id].isStored && !node.as<Piece>() &&
             !buffers.contains(&node))
      buffer = ScratchOp::create(
          builder, MemRefType::get({ShapedType::kDynamic}, node.type),
          host.toValue(product(node.shape)));
    if (buffer)
      buffers[&node] = buffer;
    if (node.as<Concat>() && buffers.contains(&node))
      for (const Node *piece : node.operands)
        buffers.try_emplace(piece, buffers.lookup(&node));
  }
}

/// Marks each value that one chain stores and another loads.
void explain(const std::deque<Chain> &chains, const FusionPlan &plan) {
  DenseMap<Value, const Chain *> writers;
  for (const Chain &chain : chains)
    for (const Draft &draft : chain.drafts)
      for (const Draft::Access &access : draft.accesses) {
        if (access.isStore) {
          writers[access.buffer] = &chain;
          continue;
        }
        const Chain *writer = writers.lookup(access.buffer);
        if (!writer || writer == &chain)
          continue;
        writers.erase(access.buffer);
        const Node *node = access.node;
        if (node->as<Reshape>())
          node = node->operands[0];
        InFlightDiagnostic remark = emitRemark(node->loc)
                                    << "fusion stops at this value: "
                                    << plan.placements[node->id].reason;
        if (!draft.refusal.empty())
          remark << "; the passes cannot run block by block, since "
                 << draft.refusal;
      }
}

LogicalResult fillProgram(func::FuncOp program, func::FuncOp function,
                          const FusionOptions &options) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), &program.front());
  HostValues host(builder);
  Graph graph(builder, host);
  const ValueRange ports = program.getArguments();
  const FailureOr<SmallVector<const Node *>> results =
      importFunction(function, ports.take_front(function.getNumArguments()),
                     builder, host, graph);
  if (failed(results))
    return failure();

  const ValueRange outputs = ports.drop_front(function.getNumArguments());
  for (const auto [result, output] : llvm::zip_equal(*results, outputs))
    ResultShapeOp::create(
        builder, output,
        llvm::map_to_vector(result->shape, [&](const Extent &extent) {
          return host.toValue(extent);
        }));

  BufferMap buffers;
  const SmallVector<const Node *> writers =
      bindOutputs(*results, outputs, graph, buffers);
  const FusionPlan plan = planFusion(graph, writers, host, options.fuses);
  bindIntermediates(graph, plan, buffers, builder, host);
  std::vector<Draft> drafts;
  for (const Group &group : plan.groups)
    if (std::optional<Draft> draft = draftLaunch(group, plan, buffers, host))
      drafts.push_back(std::move(*draft));
  std::deque<Chain> chains =
      formChains(std::move(drafts), options.fuses && options.blocks);
  if (options.remarks)
    explain(chains, plan);
  for (Chain &chain : chains)
    buildChain(chain, builder, host);
  if (options.fuses && options.tables)
    formTables(builder, host);
  func::ReturnOp::create(builder);

  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(program.front())))
    if (isOpTriviallyDead(&op))
      op.erase();
  return success();
}

struct SnpuToKernelPass
    : PassWrapper<SnpuToKernelPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SnpuToKernelPass)

  explicit SnpuToKernelPass(const FusionOptions &options) {
    fuses = options.fuses;
    blocks = options.blocks;
    tables = options.tables;
    remarks = options.remarks;
  }
  SnpuToKernelPass(const SnpuToKernelPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "snpu-to-kernel"; }
  StringRef getDescription() const override {
    return "Fuse snpu into the kernel dialect (internal: it may change at any "
           "time)";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<KernelDialect>();
  }

  void runOnOperation() override {
    if (failed(verifyReshapes(getOperation())))
      return signalPassFailure();
    for (auto function :
         llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>())) {
      const FailureOr<Signature> signature = Signature::of(function);
      if (failed(signature))
        return signalPassFailure();
      func::FuncOp program = createProgram(function, *signature);
      if (failed(fillProgram(program, function,
                             {fuses, blocks, tables, remarks}))) {
        program.erase();
        return signalPassFailure();
      }
      function.erase();
    }
  }

  Option<bool> fuses{*this, "fuse", llvm::cl::desc("Let ops share launches")};
  Option<bool> blocks{*this, "blocks",
                      llvm::cl::desc("Run dependent launches block by block")};
  Option<bool> tables{*this, "tables",
                      llvm::cl::desc("Run alike launches from a table")};
  Option<bool> remarks{*this, "remarks",
                       llvm::cl::desc("Say where fusion stops, and why")};
};

} // namespace
} // namespace summa::kernel

std::unique_ptr<Pass>
summa::createSnpuToKernelPass(const FusionOptions &options) {
  return std::make_unique<kernel::SnpuToKernelPass>(options);
}
