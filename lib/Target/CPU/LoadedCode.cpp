//===- LoadedCode.cpp - Machine code in this process ----------------------===//

#include "Target/CPU/LoadedCode.h"

#include "Execution/Error.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace llvm;

namespace summa::cpu {
namespace {

/// Generated functions lack the type tag that UBSan reads before a call.
template <typename Function, typename... Args>
[[clang::no_sanitize("function")]] Error
callGenerated(Function function, SummaContext &context, Args... arguments) {
  if (function(&context, arguments...) == SUMMA_OK)
    return Error::success();
  std::string text(summaFormatError(&context.error, nullptr, 0), '\0');
  summaFormatError(&context.error, text.data(), text.size() + 1);
  return createStringError(text);
}

std::vector<DLTensor> describe(ArrayRef<Tensor> tensors) {
  std::vector<DLTensor> described;
  described.reserve(tensors.size());
  for (const Tensor &tensor : tensors)
    described.push_back(tensor.toDLPack());
  return described;
}

class BoundCall final : public Call {
public:
  BoundCall(SummaFunction function, ArrayRef<Tensor> tensors,
            SummaThreadPool *pool)
      : function(function), context(summaMakeContext(pool)),
        inputTensors(tensors.vec()), inputs(describe(inputTensors)) {}

  Error allocate(SummaShapeFunction shapeFunction, ArrayRef<Port> ports);

  Error run() override {
    return callGenerated(function, context, inputs.data(), results.data());
  }
  ArrayRef<Tensor> outputs() const override { return resultTensors; }
  int64_t workspaceBytes() const override {
    return static_cast<int64_t>(context.workspaceBytes);
  }

private:
  SummaFunction function;
  SummaContext context;
  std::vector<Tensor> inputTensors, resultTensors;
  std::vector<DLTensor> inputs, results;
  std::optional<Tensor> workspace;
};

Error BoundCall::allocate(SummaShapeFunction shapeFunction,
                          ArrayRef<Port> ports) {
  std::vector<Shape> shapes;
  std::vector<int64_t *> extents;
  shapes.reserve(ports.size());
  for (const Port &port : ports)
    extents.push_back(shapes.emplace_back(port.shape.size()).data());
  if (Error error = callGenerated(shapeFunction, context, inputs.data(),
                                  extents.data(), &context.workspaceBytes))
    return error;

  for (const auto [port, shape] : zip_equal(ports, shapes)) {
    Expected<Tensor> tensor = Tensor::allocate(port.type, shape);
    if (!tensor)
      return withContext(port.name, tensor.takeError());
    resultTensors.push_back(std::move(*tensor));
  }
  results = describe(resultTensors);

  // An i1 takes one byte.
  if (Error error = Tensor::allocate(ElementType::I1, workspaceBytes())
                        .moveInto(workspace)) {
    consumeError(std::move(error));
    return makeError("cannot allocate a workspace of {0} bytes",
                     workspaceBytes());
  }
  context.workspace = workspace->data();
  return Error::success();
}

class LinkedCode final : public LoadedCode {
public:
  Expected<std::unique_ptr<Call>>
  prepare(ArrayRef<Tensor> inputs, SummaThreadPool *pool) const override {
    if (Error error = signature.checkInputs(inputs))
      return error;
    auto call = std::make_unique<BoundCall>(function, inputs, pool);
    if (Error error = call->allocate(shapeFunction, signature.outputs))
      return error;
    return call;
  }
  int64_t kernelCount() const override { return kernels; }

  std::unique_ptr<orc::LLJIT> linker;
  Signature signature;
  int64_t kernels = 0;
};

template <typename Function>
Error lookUp(orc::LLJIT &linker, StringRef name, Function &function) {
  Expected<orc::ExecutorAddr> address = linker.lookup(name);
  if (!address)
    return address.takeError();
  function = address->toPtr<Function>();
  return Error::success();
}

} // namespace

Expected<std::unique_ptr<LoadedCode>>
loadObject(std::unique_ptr<MemoryBuffer> object,
           const codegen::EntryNames &names, Signature signature,
           int64_t kernelCount) {
  auto code = std::make_unique<LinkedCode>();
  code->signature = std::move(signature);
  code->kernels = kernelCount;
  if (Error error = orc::LLJITBuilder()
                        .setPlatformSetUp(orc::setUpInactivePlatform)
                        .setLinkProcessSymbolsByDefault(false)
                        .create()
                        .moveInto(code->linker))
    return error;
  if (Error error = code->linker->addObjectFile(std::move(object)))
    return error;
  if (Error error = lookUp(*code->linker, names.run, code->function))
    return error;
  if (Error error = lookUp(*code->linker, names.shapes, code->shapeFunction))
    return error;
  return code;
}

} // namespace summa::cpu
