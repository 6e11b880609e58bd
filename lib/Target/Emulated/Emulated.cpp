//===- Emulated.cpp - Running another processor's code --------------------===//

#include "Target/Emulated/Emulated.h"

#include "Support/Error.h"
#include "Target/CPU/LoadedCode.h"
#include "Target/CPU/MachineCode.h"
#include "Target/Emulated/Guest.h"
#include "Target/Emulated/Protocol.h"
#include "Target/Library/Library.h"

#include <mutex>

using namespace llvm;
using summa::emulated::Guest;
using summa::library::LibraryFile;

namespace summa {
namespace {

static_assert(kMostExtents == kMaxRank);
static_assert(kBeforeGuard == to_underlying(Placement::BeforeGuard) &&
              kAfterGuard == to_underlying(Placement::AfterGuard) &&
              kMisaligned == to_underlying(Placement::Misaligned));

TensorHeader headerOf(const Tensor &tensor) {
  TensorHeader header = {static_cast<uint64_t>(tensor.byteCount()),
                         {},
                         toDLPack(tensor.type()),
                         static_cast<int32_t>(tensor.rank())};
  copy(tensor.shape(), header.shape);
  return header;
}

class EmulatedCode final : public PlacingExecutable {
public:
  EmulatedCode(const LibraryFile &file, LibraryFile::Function function,
               ArrayRef<std::string> flags)
      : function(std::move(function)), architecture(file.architecture),
        image(file.imageBytes(), '\0'), flags(flags) {
    file.writeImage(image.data(), kImageAddress);
  }

  Expected<std::unique_ptr<Call>>
  prepareAt(Placement placement, ArrayRef<Tensor> inputs,
            SummaThreadPool *pool) const override;
  int64_t kernelCount() const override {
    return function.record.facts.kernelCount;
  }

  /// Makes one request. If the kernel succeeds, `finish` reads the rest.
  Error exchange(const Request &request, ArrayRef<TensorHeader> headers,
                 ArrayRef<Tensor> inputs,
                 function_ref<Error(Guest &, const Reply &)> finish) const;

  const LibraryFile::Function function;

private:
  /// Starts the process if there is none, as after a crash.
  Error start() const;
  Error receiveFailure(const Reply &reply) const;

  Triple::ArchType architecture;
  std::string image;
  std::vector<std::string> flags;
  mutable std::mutex mutex;
  mutable std::unique_ptr<Guest> guest;
};

class EmulatedCall final : public Call {
public:
  EmulatedCall(const EmulatedCode &code, Placement placement,
               ArrayRef<Tensor> tensors, SummaThreadPool *pool)
      : code(code), inputs(tensors) {
    request.inputs = inputs.size();
    request.placement = to_underlying(placement);
    request.poison = poisonOf(placement);
    request.threads = pool ? summaThreadPoolSize(pool) : 1;
  }

  Error allocate(ArrayRef<Port> ports);
  Error run() override;
  ArrayRef<Tensor> outputs() const override { return results; }
  int64_t workspaceBytes() const override {
    return static_cast<int64_t>(request.workspaceBytes);
  }

private:
  const EmulatedCode &code;
  std::vector<Tensor> inputs, results;
  Request request = {};
  std::vector<TensorHeader> headers;
};

Error EmulatedCode::start() const {
  if (guest && guest->isRunning())
    return Error::success();
  if (Error error = Guest::start(architecture, flags).moveInto(guest))
    return error;
  const uint64_t bytes = image.size();
  if (Error error = guest->send(&bytes, sizeof bytes))
    return error;
  return guest->send(image.data(), bytes);
}

Error EmulatedCode::receiveFailure(const Reply &reply) const {
  std::string subject(reply.subjectBytes, '\0');
  std::string message(reply.messageBytes, '\0');
  for (std::string *text : {&subject, &message})
    if (Error error = guest->receive(text->data(), text->size()))
      return error;
  SummaError record = {
      subject.empty() ? nullptr : subject.c_str(), message.c_str(), {}};
  copy(reply.values, record.values);
  return cpu::toError(record);
}

Error EmulatedCode::exchange(
    const Request &request, ArrayRef<TensorHeader> headers,
    ArrayRef<Tensor> inputs,
    function_ref<Error(Guest &, const Reply &)> finish) const {
  const std::scoped_lock lock(mutex);
  if (Error error = start())
    return error;
  if (Error error = guest->send(&request, sizeof request))
    return error;
  if (Error error =
          guest->send(headers.data(), headers.size() * sizeof(TensorHeader)))
    return error;
  for (const Tensor &input : inputs)
    if (Error error = guest->send(input.data(), input.byteCount()))
      return error;
  Reply reply = {};
  if (Error error = guest->receive(&reply, sizeof reply))
    return error;
  return reply.status == SUMMA_OK ? finish(*guest, reply)
                                  : receiveFailure(reply);
}

Error EmulatedCall::allocate(ArrayRef<Port> ports) {
  transform(inputs, std::back_inserter(headers), headerOf);
  headers.resize(inputs.size() + ports.size());
  const auto answers = MutableArrayRef(headers).take_back(ports.size());
  request.outputs = ports.size();
  Request query = request;
  query.entry = kImageAddress + code.function.shapes;
  query.isQuery = 1;
  if (Error error = code.exchange(
          query, headers, {}, [&](Guest &guest, const Reply &reply) {
            request.workspaceBytes = reply.workspaceBytes;
            return guest.receive(answers.data(),
                                 answers.size() * sizeof(TensorHeader));
          }))
    return error;

  std::vector<Shape> shapes;
  for (const auto [port, answer] : zip_equal(ports, answers))
    shapes.emplace_back(answer.shape, answer.shape + port.shape.size());
  if (Error error = cpu::allocateResults(ports, shapes).moveInto(results))
    return error;
  transform(results, answers.begin(), headerOf);
  request.entry = kImageAddress + code.function.run;
  return Error::success();
}

Error EmulatedCall::run() {
  return code.exchange(
      request, headers, inputs, [&](Guest &guest, const Reply &) -> Error {
        for (const Tensor &result : results)
          if (Error error = guest.receive(result.data(), result.byteCount()))
            return error;
        return Error::success();
      });
}

Expected<std::unique_ptr<Call>>
EmulatedCode::prepareAt(Placement placement, ArrayRef<Tensor> inputs,
                        SummaThreadPool *pool) const {
  const Signature &signature = function.record.facts.signature;
  if (Error error = signature.checkInputs(inputs))
    return error;
  auto call = std::make_unique<EmulatedCall>(*this, placement, inputs, pool);
  if (Error error = call->allocate(signature.outputs))
    return error;
  return call;
}

Expected<std::unique_ptr<Executable>> loadOnlyFunction(StringRef bytes) {
  Expected<LibraryFile> file = LibraryFile::parse(bytes);
  if (!file)
    return file.takeError();
  return loadOrEmulate(*file, file->functions.front());
}

} // namespace

Expected<std::unique_ptr<PlacingExecutable>>
emulate(const LibraryFile &file, const LibraryFile::Function &function,
        ArrayRef<std::string> flags) {
  if (file.imageBytes() > kMostImageBytes)
    return makeError(
        "expected a library of at most {0} bytes to emulate, found "
        "one of {1}",
        uint64_t{kMostImageBytes}, file.imageBytes());
  return std::make_unique<EmulatedCode>(file, function, flags);
}

Expected<std::unique_ptr<Executable>>
loadOrEmulate(const LibraryFile &file, const LibraryFile::Function &function) {
  if (file.isNative())
    return file.load(function);
  return emulate(file, function);
}

std::unique_ptr<Executable>
compileThroughLibrary(mlir::func::FuncOp function,
                      const cpu::Processor &processor, raw_ostream *trace) {
  const auto compiled = library::compile(function, processor, {.trace = trace});
  if (failed(compiled))
    return nullptr;
  auto loaded = cpu::orReport(function, loadOnlyFunction(compiled->bytes));
  return failed(loaded) ? nullptr : std::move(*loaded);
}

} // namespace summa
