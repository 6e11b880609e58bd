//===- Partition.cpp - The pass that outlines what Summa can run ----------===//

#include "summa/Dialect/Summa/Transforms/Partition.h"

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"
#include "Partition/Levels.h"
#include "Partition/Report.h"
#include "Partition/Subgraphs.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace summa::partition {
namespace {

constexpr StringLiteral kNameAttr = "summa.name";

bool isOneBlock(func::FuncOp function) {
  return function.getBody().hasOneBlock() &&
         isa<func::ReturnOp>(function.front().back());
}

/// Pins arguments, and also the results of ops, by name: nothing else says what
/// shape an opaque op gives. Such a result stands in as an argument meanwhile.
LogicalResult pinValues(func::FuncOp function, ArrayRef<std::string> shapes) {
  llvm::StringSet<> wanted;
  for (const StringRef pin : shapes)
    wanted.insert(pin.rsplit('=').first);
  NamePool pool;
  const ValueNames names = nameValues(function, pool);
  Builder builder(function);
  SmallVector<Value> results;
  for (auto op : function.getOps<OpaqueOp>())
    for (Value result : op.getResults()) {
      const std::string &name = names.at(result);
      if (!wanted.contains(name))
        continue;
      (void)function.insertArgument(
          function.getNumArguments(), result.getType(),
          builder.getDictionaryAttr({{kNameAttr, builder.getStringAttr(name)}}),
          result.getLoc());
      result.replaceAllUsesWith(function.getArguments().back());
      results.push_back(result);
    }
  const LogicalResult pinned = snpu::legalize::pinShapes(function, shapes);
  for (Value result : llvm::reverse(results)) {
    BlockArgument argument = function.getArguments().back();
    result.setType(argument.getType());
    argument.replaceAllUsesWith(result);
    (void)function.eraseArgument(argument.getArgNumber());
  }
  return pinned;
}

class Outliner {
public:
  Outliner(ModuleOp module, std::optional<snpu::LegalizeOptions> chip,
           raw_ostream &report)
      : symbols(module), chip(std::move(chip)), report(report) {}

  void partition(func::FuncOp function);

private:
  func::FuncOp createSubgraph(const Piece &piece, func::FuncOp caller,
                              const ValueNames &names);

  SymbolTable symbols;
  std::optional<snpu::LegalizeOptions> chip;
  raw_ostream &report;
  int64_t nextNumber = 0;
};

func::FuncOp Outliner::createSubgraph(const Piece &piece, func::FuncOp caller,
                                      const ValueNames &names) {
  std::string name;
  do
    name = (kSubgraphPrefix + Twine(nextNumber++)).str();
  while (symbols.lookup(name));
  func::FuncOp subgraph = piece.createFunction(name);
  MLIRContext *context = caller.getContext();
  const auto describe = [&](Value value) {
    NamedAttrList attributes;
    if (const auto argument = dyn_cast<BlockArgument>(value))
      attributes.append(function_interface_impl::getArgAttrs(
          caller, argument.getArgNumber()));
    attributes.set(kNameAttr, StringAttr::get(context, names.at(value)));
    return attributes.getDictionary(context);
  };
  subgraph.setAllArgAttrs(llvm::map_to_vector(piece.inputs, describe));
  subgraph.setAllResultAttrs(llvm::map_to_vector(piece.outputs, describe));
  symbols.insert(subgraph);
  return subgraph;
}

void Outliner::partition(func::FuncOp function) {
  report << "\n@" << function.getName() << ": ";
  if (!isOneBlock(function)) {
    report << "left whole, since it is not one block that returns";
    return;
  }
  snpu::legalize::eraseDeadOps(function);
  NamePool pool;
  const ValueNames names = nameValues(function, pool);
  Admission admission(chip, names);
  Block &body = function.front();
  const Plan plan = planLevels(body, admission);

  OpList left;
  for (Operation &op : body)
    if (const auto reason = plan.reasons.find(&op);
        reason != plan.reasons.end())
      left.add(&op, reason->second);

  // All subgraphs are made before the block changes.
  SmallVector<std::pair<Piece, func::FuncOp>, 0> subgraphs;
  std::string lines;
  int64_t taken = 0;
  for (const Level &level : plan.levels) {
    if (level.taken.empty())
      continue;
    const Piece piece(level.taken);
    func::FuncOp subgraph = createSubgraph(piece, function, names);
    subgraphs.emplace_back(piece, subgraph);
    taken += level.taken.size();
    lines += llvm::formatv("\n  @{0}, {1} and {2}: {3}", subgraph.getName(),
                           countOf(piece.inputs.size(), "argument"),
                           countOf(piece.outputs.size(), "result"),
                           countKinds(level.taken));
  }
  report << countOf(taken, "op") << " taken in "
         << countOf(subgraphs.size(), "subgraph") << ", " << left.size()
         << " left" << lines;
  left.print(report, "left: ");

  OpBuilder builder(body.getTerminator());
  SmallVector<std::pair<ArrayRef<Value>, func::CallOp>> calls;
  for (const Level &level : plan.levels) {
    for (Operation *op : level.left)
      op->moveBefore(body.getTerminator());
    if (level.taken.empty())
      continue;
    const auto &[piece, subgraph] = subgraphs[calls.size()];
    calls.emplace_back(piece.outputs,
                       func::CallOp::create(builder, function.getLoc(),
                                            subgraph, piece.inputs));
  }
  for (auto [outputs, call] : calls)
    for (auto [output, result] : llvm::zip_equal(outputs, call.getResults()))
      Value(output).replaceAllUsesWith(result);

  // The taken ops go, and with them the copied ops that only they needed.
  for (const Level &level : plan.levels)
    for (Operation *op : level.taken)
      op->dropAllReferences();
  for (const Level &level : llvm::reverse(plan.levels))
    for (Operation *op : llvm::reverse(level.left))
      if (isCopied(op) && op->use_empty())
        op->erase();
  for (const Level &level : plan.levels)
    for (Operation *op : level.taken)
      op->erase();
}

class PartitionPass
    : public PassWrapper<PartitionPass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PartitionPass)

  PartitionPass() = default;
  PartitionPass(const PartitionPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "summa-partition"; }
  StringRef getDescription() const override {
    return "Outline the parts of a model that Summa, or a chip, can run";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    Admission::getDependentDialects(registry);
  }
  void runOnOperation() override {
    if (failed(run()))
      signalPassFailure();
  }

private:
  InFlightDiagnostic fail() {
    return emitError(UnknownLoc::get(&getContext()), "--summa-partition: ");
  }

  LogicalResult readChip(std::optional<snpu::LegalizeOptions> &chip) {
    if (maxLength != kNoLength && npu.empty())
      return fail() << "expected npu beside max-length, found none";
    if (maxLength < 0)
      return fail() << "expected a max-length of 0 or more, found "
                    << maxLength.getValue();
    if (npu.empty())
      return success();
    if (llvm::Error error =
            npu::loadDescription(npu).moveInto(chip.emplace().npu))
      return fail() << llvm::toString(std::move(error));
    if (maxLength != kNoLength)
      chip->maxLength = maxLength;
    chip->remarks = false;
    return success();
  }

  LogicalResult run() {
    std::optional<snpu::LegalizeOptions> chip;
    if (failed(readChip(chip)))
      return failure();
    SmallVector<func::FuncOp> functions;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!function.isDeclaration() && !isSubgraphName(function.getName()))
        functions.push_back(function);
    if (!shapes.empty()) {
      if (functions.size() != 1 || !isOneBlock(functions[0]))
        return fail() << "expected one function of one block beside shape, "
                         "found "
                      << countOf(functions.size(), "function");
      if (failed(pinValues(functions[0], shapes)))
        return failure();
    }
    // Each op is judged by its own types, so they must say all that is known.
    if (chip && chip->npu.staticShapes && functions.size() == 1 &&
        isOneBlock(functions[0]) &&
        functions[0].getOps<func::CallOp>().empty() &&
        failed(snpu::legalize::propagateShapes(functions[0])))
      return failure();

    std::string text =
        chip ? "partition for the chip '" + chip->npu.name + "'" : "partition";
    llvm::raw_string_ostream report(text);
    Outliner outliner(getOperation(), chip, report);
    for (const func::FuncOp function : functions)
      outliner.partition(function);
    emitRemark(UnknownLoc::get(&getContext()), text);
    return success();
  }

  /// A pipeline prints every option, so one value must stand for none.
  static constexpr int64_t kNoLength = INT64_MAX;

  Option<std::string> npu{
      *this, "npu",
      llvm::cl::desc("Takes only what fits this chip: a built-in one, or a "
                     "JSON description")};
  ListOption<std::string> shapes{
      *this, "shape",
      llvm::cl::desc("Pins arguments and results of opaque ops, as in "
                     "x=1x3x224x224,offsets=9")};
  Option<int64_t> maxLength{*this, "max-length", llvm::cl::init(kNoLength),
                            llvm::cl::desc("The most rows in one sequence")};
};

} // namespace
} // namespace summa::partition

std::unique_ptr<Pass> summa::createPartitionPass() {
  return std::make_unique<partition::PartitionPass>();
}
