//===- Program.cpp - A function loaded from a file ------------------------===//

#include "Driver/Program.h"

#include "Driver/FitToNpu.h"
#include "Driver/Subgraph.h"
#include "Partition/Subgraphs.h"
#include "Support/Constraint.h"
#include "Support/Error.h"
#include "Support/Inline.h"
#include "Target/Library/LibraryFile.h"
#include "Target/Tosa/TosaFile.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"
#include "summa/InitAll.h"

using namespace mlir;
using namespace summa;
using llvm::Expected;

Expected<SmallVector<func::FuncOp>>
summa::findEntries(ModuleOp module, StringRef name, bool everyFunction) {
  SmallVector<func::FuncOp> candidates;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!name.empty() && function.getName() == name)
      return SmallVector<func::FuncOp>{function};
    if (function.isPublic())
      candidates.push_back(function);
  }
  const std::string names = quoteEach(llvm::map_range(
      candidates, [](func::FuncOp function) { return function.getName(); }));
  if (!name.empty())
    return makeError("no function is named '{0}'; the public ones are: {1}",
                     name, names);
  if (candidates.empty() || (candidates.size() > 1 && !everyFunction))
    return makeError("expected one public function, or --entry to name one, "
                     "found {0}",
                     names);
  return candidates;
}

Session::Session(llvm::raw_ostream &diagnostics)
    : context(MLIRContext::Threading::DISABLED),
      handler(sources, &context, diagnostics) {
  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
}

static Operation *findLinalgOrTosaOp(func::FuncOp function) {
  Operation *found = nullptr;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    const StringRef dialect = op->getName().getDialectNamespace();
    if (!found && (dialect == "linalg" || dialect == "tosa"))
      found = op;
  });
  return found;
}

static llvm::Error prepare(func::FuncOp function) {
  const auto refuse = [&](StringRef advice) {
    return makeError("@{0} cannot be run{1}", function.getName(), advice);
  };
  constexpr StringRef kRoutes =
      " whole. Take one part with --entry=subgraph_0, subgraph_1 and so on, or "
      "write it for another runtime with summa-translate --export-onnx";
  if (failed(checkNoOpaqueOps(function)))
    return refuse(kRoutes);
  if (Operation *op = findLinalgOrTosaOp(function))
    return makeError("@{0} cannot be run whole, since it holds '{1}'. Raise "
                     "its reductions with summa-opt --summa-raise, then take "
                     "one part with --entry=subgraph_0, subgraph_1 and so on",
                     function.getName(), op->getName());
  if (failed(Signature::of(function)) || failed(inlineCalls(function)) ||
      !verifySizeLimits(function.getBody()))
    return refuse("");
  return failed(checkNoOpaqueOps(function)) ? refuse(kRoutes)
                                            : llvm::Error::success();
}

llvm::Error Program::initialize(StringRef entry, const ModelOptions &options) {
  if (needsPartition(*model.module, entry)) {
    pinned = options.npu && !options.npu->npu.empty();
    if (llvm::Error error = partitionQuietly(*model.module, entry,
                                             pinned ? options.npu : nullptr))
      return error;
  }
  if (llvm::Error error =
          findEntries(*model.module, entry, options.everyFunction)
              .moveInto(entries))
    return error;
  for (const func::FuncOp function : entries)
    if (llvm::Error error = prepare(function))
      return error;
  return updateSignature();
}

llvm::Error Program::updateSignature() {
  FailureOr<Signature> signature = Signature::of(function());
  if (failed(signature))
    return makeError("@{0} cannot be run", function().getName());
  entrySignature = std::move(*signature);
  return llvm::Error::success();
}

Expected<std::unique_ptr<Program>>
Program::parse(std::unique_ptr<llvm::MemoryBuffer> source, StringRef entry,
               llvm::raw_ostream &diagnostics, const ModelOptions &options) {
  const std::string name = source->getBufferIdentifier().str();
  if (library::LibraryFile::isElf(source->getBuffer()) ||
      TosaFile::isTosa(source->getBuffer()))
    return makeError("{0}: expected MLIR or a model, found a file that is "
                     "already compiled",
                     name);
  std::unique_ptr<Program> program(new Program(diagnostics));
  Purpose purpose = options.purpose;
  purpose.isForSubgraph = partition::isSubgraphName(entry);
  if (llvm::Error error =
          program->session
              .load(std::move(source), {std::nullopt, options.weights, purpose})
              .moveInto(program->model))
    return error;
  if (llvm::Error error = program->initialize(entry, options))
    return withContext(name, std::move(error));
  return program;
}

Expected<std::unique_ptr<Program>> Program::load(StringRef path,
                                                 StringRef entry,
                                                 llvm::raw_ostream &diagnostics,
                                                 const ModelOptions &options) {
  auto source = readSource(path);
  if (!source)
    return source.takeError();
  return parse(std::move(*source), entry, diagnostics, options);
}
