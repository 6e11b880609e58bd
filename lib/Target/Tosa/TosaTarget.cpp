//===- TosaTarget.cpp - TOSA files, and running them ----------------------===//

#include "Target/Tosa/TosaTarget.h"

#include "Conversion/SnpuToTosa/Outcome.h"
#include "Support/Error.h"
#include "Target/Tosa/ReferenceModel.h"
#include "Target/Tosa/Writer.h"
#include "summa/Conversion/SnpuToTosa/SnpuToTosa.h"

#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace summa;
using llvm::Error;
using llvm::Expected;

FailureOr<std::string> summa::compileToTosa(func::FuncOp function,
                                            raw_ostream *trace) {
  const FailureOr<Signature> signature = Signature::of(function);
  if (failed(signature))
    return failure();
  OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
  func::FuncOp graph = function.clone();
  module->push_back(graph);
  PassManager passes(function.getContext());
  passes.addPass(createSnpuToTosaPass());
  passes.addPass(tosa::createTosaValidation({.strictOpSpecAlignment = true}));
  if (failed(passes.run(*module)))
    return failure();
  if (trace)
    *trace << "// ----- tosa\n" << graph << "\n\n";
  return writeTosa(graph, *signature);
}

/// The elements of `from` as `port` holds them: the same bits, or the same
/// numbers in an integer of another width.
static Expected<Tensor> convert(const Tensor &from, const Port &port) {
  if (from.type() == port.type)
    return from.reshaped(port.shape);
  Expected<Tensor> to = Tensor::allocate(port.type, port.shape);
  if (!to)
    return to;
  const bool narrows = byteWidth(port.type) < byteWidth(from.type());
  for (int64_t i = 0, count = from.elementCount(); i < count; ++i) {
    to->setInt(i, from.getInt(i));
    if (narrows && to->getInt(i) != from.getInt(i))
      return makeError("{0}: TOSA 1.0 lacks i64, so expected numbers that fit "
                       "i32, found {1}",
                       port.name, from.getInt(i));
  }
  return to;
}

static Error reportChecks(const Tensor &outcome,
                          ArrayRef<std::string> messages) {
  const int64_t number = outcome.getInt(0);
  if (number == 0)
    return Error::success();
  if (number < 0 || number > std::ssize(messages))
    return makeError("check {0} failed, but the manifest lists {1}", number,
                     messages.size());
  std::string message = messages[number - 1];
  for (int64_t i = 1; i < kTosaChecksSize; ++i)
    message = fillCheckMessage(message, i - 1, outcome.getInt(i));
  return llvm::createStringError(message);
}

namespace {
class TosaCall final : public Call {
public:
  TosaCall(StringRef model, const TosaFile &file, std::vector<Tensor> inputs)
      : model(model), file(file), inputs(std::move(inputs)) {}

  Error run() override {
    Expected<std::vector<Tensor>> computed =
        runReferenceModel(model, file, inputs);
    if (!computed)
      return computed.takeError();
    if (file.manifest.checks)
      if (Error error = reportChecks(computed->back(), *file.manifest.checks))
        return error;
    results.clear();
    ArrayRef<Tensor> left = *computed;
    for (const Port &port : file.manifest.signature.outputs) {
      Expected<Tensor> result = isInGraph(port)
                                    ? convert(left.consume_front(), port)
                                    : Tensor::allocate(port.type, port.shape);
      if (!result)
        return result.takeError();
      results.push_back(*result);
    }
    return Error::success();
  }
  ArrayRef<Tensor> outputs() const override { return results; }
  int64_t workspaceBytes() const override { return 0; }

private:
  StringRef model;
  const TosaFile &file;
  std::vector<Tensor> inputs, results;
};

class TosaExecutable final : public Executable {
public:
  TosaExecutable(std::string model, TosaFile file)
      : model(std::move(model)), file(std::move(file)) {}

  Expected<std::unique_ptr<Call>> prepare(ArrayRef<Tensor> inputs,
                                          SummaThreadPool *) const override {
    const Signature &signature = file.manifest.signature;
    if (Error error = signature.checkInputs(inputs))
      return error;
    std::vector<Tensor> converted;
    for (auto [input, port] : llvm::zip_equal(inputs, signature.inputs)) {
      if (!isInGraph(port))
        continue;
      Expected<Tensor> tensor =
          convert(input, file.graph.inputs[converted.size()]);
      if (!tensor)
        return tensor.takeError();
      converted.push_back(*tensor);
    }
    return std::make_unique<TosaCall>(model, file, std::move(converted));
  }
  int64_t kernelCount() const override { return file.computeOps; }

private:
  std::string model;
  TosaFile file;
};
} // namespace

Expected<LoadedTosa> summa::loadTosa(StringRef bytes) {
  Expected<TosaFile> file = TosaFile::parse(bytes);
  if (!file)
    return file.takeError();
  Expected<std::string> model = findReferenceModel();
  if (!model)
    return model.takeError();
  return LoadedTosa{
      file->manifest.signature,
      std::make_unique<TosaExecutable>(std::move(*model), std::move(*file))};
}
