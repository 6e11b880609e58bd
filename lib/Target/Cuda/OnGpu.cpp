//===- OnGpu.cpp - Calls whose tensors are copied to a GPU ----------------===//

#include "Target/Cuda/OnGpu.h"

#include "Runtime/CudaDriver.h"
#include "Support/DeferredSignals.h"
#include "Support/Error.h"
#include "summa/Runtime/Cuda.h"

using namespace llvm;

namespace summa::cuda {
namespace {

class GpuCall final : public Call {
public:
  GpuCall(const cpu::LoadedCode &code, Placement placement,
          ArrayRef<Tensor> inputs)
      : code(code), placement(placement), inputTensors(inputs.vec()) {}
  GpuCall(const GpuCall &) = delete;
  GpuCall &operator=(const GpuCall &) = delete;
  ~GpuCall() override;

  Error prepare();
  Error run() override;
  ArrayRef<Tensor> outputs() const override;
  int64_t workspaceBytes() const override {
    return static_cast<int64_t>(context.workspaceBytes);
  }

private:
  Error check(SummaStatus status) const {
    return status == SUMMA_OK ? Error::success() : cpu::toError(context.error);
  }
  /// Copies `from` there if it is set. Otherwise a placed call has poison.
  Error place(size_t bytes, int64_t alignment, const void *from, void *&data);
  Error place(const Tensor &tensor, bool isInput, std::vector<DLTensor> &list);
  Error download() const;

  const cpu::LoadedCode &code;
  Placement placement;
  mutable SummaContext context = summaMakeContext(nullptr);
  std::vector<Tensor> inputTensors, resultTensors;
  std::vector<DLTensor> inputs, results;
  std::vector<uint64_t> allocations;
  bool hasRun = false;
  mutable bool isDownloaded = false;
};

GpuCall::~GpuCall() {
  for (const uint64_t address : allocations)
    summaCudaFree(&context, address);
  summaCudaClose(&context);
}

Error GpuCall::place(size_t bytes, int64_t alignment, const void *from,
                     void *&data) {
  data = nullptr;
  if (bytes == 0)
    return Error::success();
  const int64_t shift = placement == Placement::Misaligned ? alignment : 0;
  uint64_t address = 0;
  if (Error error = check(summaCudaAllocate(&context, bytes + shift, &address)))
    return error;
  allocations.push_back(address);
  data = bit_cast<void *>(address + shift);
  std::vector<uint8_t> poison;
  if (!from && placement != Placement::Anywhere) {
    poison.assign(bytes, poisonOf(placement));
    from = poison.data();
  }
  return from ? check(summaCudaUpload(&context, address + shift, from, bytes))
              : Error::success();
}

Error GpuCall::place(const Tensor &tensor, bool isInput,
                     std::vector<DLTensor> &list) {
  DLTensor &described = list.emplace_back(tensor.toDLPack());
  described.device = {kDLCUDA, 0};
  return place(tensor.byteCount(), byteWidth(tensor.type()),
               isInput ? tensor.data() : nullptr, described.data);
}

/// The driver starts threads, which must not take a signal that is deferred.
static SummaStatus openWithoutSignals(SummaContext &context) {
  const DeferredSignals deferred;
  return summaCudaOpen(&context, /*device=*/0);
}

// Generated functions lack the type tag that UBSan reads before a call.
[[clang::no_sanitize("function")]] Error GpuCall::prepare() {
  if (Error error = check(openWithoutSignals(context)))
    return error;
  for (const Tensor &tensor : inputTensors)
    if (Error error = place(tensor, /*isInput=*/true, inputs))
      return error;

  const ArrayRef<Port> ports = code.facts.signature.outputs;
  std::vector<Shape> shapes(ports.size());
  std::vector<int64_t *> extents;
  for (auto [shape, port] : zip_equal(shapes, ports)) {
    shape.resize(port.shape.size());
    extents.push_back(shape.data());
  }
  if (Error error = check(code.shapeFunction(
          &context, inputs.data(), extents.data(), &context.workspaceBytes)))
    return error;
  if (Error error = cpu::allocateResults(ports, shapes).moveInto(resultTensors))
    return error;
  for (const Tensor &tensor : resultTensors)
    if (Error error = place(tensor, /*isInput=*/false, results))
      return error;
  return place(context.workspaceBytes, 1, nullptr, context.workspace);
}

[[clang::no_sanitize("function")]] Error GpuCall::run() {
  if (Error error =
          check(code.function(&context, inputs.data(), results.data())))
    return error;
  if (Error error = check(summaCudaFinish(&context)))
    return error;
  isDownloaded = false;
  return std::exchange(hasRun, true) ? Error::success() : download();
}

Error GpuCall::download() const {
  for (const auto [tensor, described] : zip_equal(resultTensors, results))
    if (tensor.byteCount() > 0)
      if (Error error = check(summaCudaDownload(
              &context, tensor.data(), bit_cast<uint64_t>(described.data),
              tensor.byteCount())))
        return error;
  isDownloaded = true;
  return Error::success();
}

ArrayRef<Tensor> GpuCall::outputs() const {
  // Should this fail, the tensors keep the first run's results: the same bits.
  if (hasRun && !isDownloaded)
    consumeError(download());
  return resultTensors;
}

class GpuCode final : public PlacingExecutable {
public:
  explicit GpuCode(std::unique_ptr<cpu::LoadedCode> code)
      : code(std::move(code)) {}

  Expected<std::unique_ptr<Call>> prepareAt(Placement placement,
                                            ArrayRef<Tensor> inputs,
                                            SummaThreadPool *) const override {
    if (Error error = code->facts.signature.checkInputs(inputs))
      return error;
    auto call = std::make_unique<GpuCall>(*code, placement, inputs);
    if (Error error = call->prepare())
      return error;
    return call;
  }
  int64_t kernelCount() const override { return code->kernelCount(); }

private:
  std::unique_ptr<cpu::LoadedCode> code;
};

} // namespace

std::unique_ptr<PlacingExecutable>
runOnGpu(std::unique_ptr<cpu::LoadedCode> code) {
  return std::make_unique<GpuCode>(std::move(code));
}

} // namespace summa::cuda
