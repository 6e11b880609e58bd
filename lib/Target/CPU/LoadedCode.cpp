//===- LoadedCode.cpp - Machine code in this process ----------------------===//

#include "Target/CPU/LoadedCode.h"

#include "Support/Error.h"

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
  return toError(context.error);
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
  /// Makes the kernel work on guarded stand-ins for all its memory.
  Error guard(Placement placement);

  Error run() override;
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
  std::vector<GuardedTensor> guardedInputs;
  /// The results, then the workspace.
  std::vector<GuardedTensor> guardedOutputs;
  uint8_t poison = 0;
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
  if (Error error = allocateResults(ports, shapes).moveInto(resultTensors))
    return error;
  results = describe(resultTensors);

  // An i1 takes one byte.
  if (Error error = Tensor::allocate(ElementType::I1, workspaceBytes())
                        .moveInto(workspace))
    return withContext(llvm::formatv("cannot allocate a workspace of {0} bytes",
                                     workspaceBytes()),
                       std::move(error));
  context.workspace = workspace->data();
  return Error::success();
}

Error BoundCall::guard(Placement placement) {
  poison = poisonOf(placement);
  for (auto [tensor, described] : zip_equal(inputTensors, inputs)) {
    Expected<GuardedTensor> copy = GuardedTensor::copyOf(tensor, placement);
    if (!copy)
      return copy.takeError();
    described.data =
        guardedInputs.emplace_back(std::move(*copy)).tensor().data();
  }
  const auto standIn = [&](const Tensor &tensor, void *&data) -> Error {
    Expected<GuardedTensor> room =
        GuardedTensor::allocate(tensor.type(), tensor.shape(), placement);
    if (!room)
      return room.takeError();
    data = guardedOutputs.emplace_back(std::move(*room)).tensor().data();
    return Error::success();
  };
  for (auto [tensor, described] : zip_equal(resultTensors, results))
    if (Error error = standIn(tensor, described.data))
      return error;
  return standIn(*workspace, context.workspace);
}

Error BoundCall::run() {
  for (const GuardedTensor &output : guardedOutputs)
    std::memset(output.tensor().data(), poison, output.tensor().byteCount());
  Error error = callGenerated(function, context, inputs.data(), results.data());
  if (!all_of(guardedOutputs, std::mem_fn(&GuardedTensor::isSlackIntact))) {
    consumeError(std::move(error));
    return makeError("the kernel wrote outside its buffers");
  }
  for (auto [result, output] : zip(resultTensors, guardedOutputs))
    std::copy_n(output.tensor().data(), result.byteCount(), result.data());
  return error;
}

template <typename Function>
Error lookUp(orc::LLJIT &linker, StringRef name, Function &function) {
  Expected<orc::ExecutorAddr> address = linker.lookup(name);
  if (!address)
    return address.takeError();
  function = address->toPtr<Function>();
  return Error::success();
}

} // namespace

Error toError(const SummaError &error) {
  std::string text(summaFormatError(&error, nullptr, 0), '\0');
  summaFormatError(&error, text.data(), text.size() + 1);
  return createStringError(text);
}

Expected<std::vector<Tensor>> allocateResults(ArrayRef<Port> ports,
                                              ArrayRef<Shape> shapes) {
  std::vector<Tensor> results;
  for (const auto [port, shape] : zip_equal(ports, shapes)) {
    Expected<Tensor> tensor = Tensor::allocate(port.type, shape);
    if (!tensor)
      return withContext(port.name, tensor.takeError());
    results.push_back(std::move(*tensor));
  }
  return results;
}

Expected<std::unique_ptr<Call>>
LoadedCode::prepareAt(Placement placement, ArrayRef<Tensor> inputs,
                      SummaThreadPool *pool) const {
  if (Error error = facts.signature.checkInputs(inputs))
    return error;
  auto call = std::make_unique<BoundCall>(function, inputs, pool);
  if (Error error = call->allocate(shapeFunction, facts.signature.outputs))
    return error;
  if (placement != Placement::Anywhere)
    if (Error error = call->guard(placement))
      return error;
  return call;
}

Expected<std::unique_ptr<LoadedCode>>
loadObject(StringRef object, const codegen::EntryNames &names,
           FunctionFacts facts) {
  std::unique_ptr<orc::LLJIT> linker;
  if (Error error = orc::LLJITBuilder()
                        .setPlatformSetUp(orc::setUpInactivePlatform)
                        .setLinkProcessSymbolsByDefault(false)
                        .create()
                        .moveInto(linker))
    return error;
  if (Error error =
          linker->addObjectFile(MemoryBuffer::getMemBufferCopy(object)))
    return error;
  auto code = std::make_unique<LoadedCode>();
  if (Error error = lookUp(*linker, names.run, code->function))
    return error;
  if (Error error = lookUp(*linker, names.shapes, code->shapeFunction))
    return error;
  code->facts = std::move(facts);
  code->owner = std::move(linker);
  return code;
}

} // namespace summa::cpu
