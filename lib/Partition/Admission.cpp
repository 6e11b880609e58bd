//===- Admission.cpp - Whether Summa and a chip take some ops -------------===//

#include "Partition/Admission.h"

#include "Conversion/SnpuToKernel/SnpuToKernel.h"
#include "Execution/Tensor.h"
#include "Interpreter/Interpreter.h"
#include "summa/Conversion/SummaToSnpu/SummaToSnpu.h"
#include "summa/Dialect/Snpu/Transforms/Check.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace mlir;

namespace summa::partition {

void Admission::getDependentDialects(DialectRegistry &registry) {
  createSummaToSnpuPass()->getDependentDialects(registry);
  createSnpuToKernelPass()->getDependentDialects(registry);
}

/// The first error that `attempt` reports if it fails. Nothing is printed.
static std::string catchError(MLIRContext *context,
                              function_ref<LogicalResult()> attempt) {
  std::string first;
  const uint64_t thread = llvm::get_threadid();
  const ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (llvm::get_threadid() != thread)
      return failure();
    if (first.empty() && diagnostic.getSeverity() == DiagnosticSeverity::Error)
      first = diagnostic.str();
    return success();
  });
  if (succeeded(attempt()))
    return {};
  return first.empty() ? "no reason was given" : first;
}

/// The error of two passes that run on a copy of `function`.
static std::string tryPasses(func::FuncOp function, std::unique_ptr<Pass> first,
                             std::unique_ptr<Pass> second) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
  module->push_back(function.clone());
  PassManager passes(function.getContext());
  passes.addPass(std::move(first));
  passes.addPass(std::move(second));
  return catchError(function.getContext(), [&] { return passes.run(*module); });
}

/// The legalizer names the tools' flags, which are options of this pass.
static std::string nameAsOptions(std::string error) {
  for (const StringRef flag : {"--shape", "--max-length"})
    if (const size_t start = error.rfind(flag); start != std::string::npos)
      error.replace(start, StringRef("--").size(), "the option ");
  return error;
}

/// Equal for pieces that differ only in their locations and their inputs.
static std::vector<const void *> getForm(const Piece &piece) {
  std::vector<const void *> form;
  DenseMap<Value, Attribute> numbers;
  Builder builder(piece.body.front()->getContext());
  const auto add = [&](Value value) {
    const Attribute next = builder.getIndexAttr(numbers.size());
    form.push_back(value.getType().getAsOpaquePointer());
    form.push_back(
        numbers.try_emplace(value, next).first->second.getAsOpaquePointer());
  };
  for (Operation *op : piece.body) {
    form.push_back(op->getName().getAsOpaquePointer());
    form.push_back(op->getAttrDictionary().getAsOpaquePointer());
    llvm::for_each(op->getOperands(), add);
    form.push_back(nullptr);
    llvm::for_each(op->getResults(), add);
  }
  form.push_back(nullptr);
  llvm::for_each(piece.outputs, add);
  return form;
}

static std::string findEdgeObjection(Type type) {
  const auto tensor = dyn_cast<RankedTensorType>(type);
  if (tensor && !tensor.getEncoding() && toElementType(tensor.getElementType()))
    return {};
  if (isa<UnrankedTensorType>(type))
    return "the rank of one of its tensors is unknown";
  return llvm::formatv("a subgraph cannot take or give {0}", type);
}

std::string Admission::ask(const Piece &piece) {
  for (const Value value :
       llvm::concat<const Value>(piece.inputs, piece.outputs))
    if (std::string objection = findEdgeObjection(value.getType());
        !objection.empty())
      return objection;
  std::vector<const void *> form = getForm(piece);
  if (accepted.contains(form))
    return {};

  OwningOpRef<func::FuncOp> function = piece.createFunction("subgraph");
  MLIRContext *context = function->getContext();
  std::string error = catchError(context, [&] {
    return success(createInterpreter(*function) != nullptr);
  });
  if (error.empty())
    error =
        tryPasses(*function, createSummaToSnpuPass(), createSnpuToKernelPass());
  if (!error.empty())
    return error;

  if (chip) {
    // The legalizer names the argument whose shape it wants pinned.
    function->setAllArgAttrs(llvm::map_to_vector(piece.inputs, [&](Value in) {
      return DictionaryAttr::get(
          context, {{"summa.name", StringAttr::get(context, names.at(in))}});
    }));
    error = tryPasses(*function, snpu::createLegalizePass(*chip),
                      snpu::createCheckPass(chip->npu));
    if (!error.empty())
      return "the chip refuses it: " + nameAsOptions(error);
  }
  accepted.insert(std::move(form));
  return {};
}

std::string Admission::findObjection(Operation *op) {
  if (auto opaque = dyn_cast<OpaqueOp>(op))
    return opaque.getReason().empty() ? "Summa has no such op"
                                      : opaque.getReason().str();
  if (isa<func::CallOp>(op))
    return "it is a call";
  if (op->getNumRegions() > 0)
    return "it has a region";
  Piece piece(op);
  piece.outputs.assign(op->result_begin(), op->result_end());
  return ask(piece);
}

std::string Admission::findJointObjection(ArrayRef<Operation *> ops) {
  return chip ? ask(Piece(ops)) : std::string();
}

} // namespace summa::partition
