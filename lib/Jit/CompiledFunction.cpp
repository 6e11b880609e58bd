//===- CompiledFunction.cpp - Compiling a function and calling it ---------===//

#include "summa/Compiler.h"

#include "Driver/Program.h"
#include "Jit/Extract.h"
#include "Support/Error.h"
#include "Target/CPU/CpuTarget.h"
#include "Target/CPU/LoadedCode.h"
#include "Target/CPU/Processor.h"

using namespace summa;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::MemoryBuffer;
using llvm::StringRef;

using DLTensors = llvm::SmallVector<DLTensor, 16>;

/// Holds nothing of MLIR's, so a compilation's context ends with it.
class CompiledFunction::Impl {
public:
  static Expected<CompiledFunction>
  compile(std::unique_ptr<MemoryBuffer> source, const JitOptions &options);

  /// All arguments of the code. They lie in `room` if any is a weight.
  const DLTensor *withWeights(const DLTensor *given, DLTensors &room) const;

  std::unique_ptr<cpu::LoadedCode> code;
  std::vector<TensorInfo> inputs, outputs;

private:
  Error initialize(std::unique_ptr<MemoryBuffer> source,
                   const JitOptions &options, llvm::raw_ostream &diagnostics);
  Error takeArguments(const Program &program);

  /// One per argument of the code.
  std::vector<std::optional<Tensor>> weights;
};

static TensorInfo describe(const Port &port) {
  TensorInfo info{port.name, toDLPack(port.type), {}};
  for (const int64_t extent : port.shape)
    info.shape.push_back(mlir::ShapedType::isDynamic(extent) ? -1 : extent);
  return info;
}

static Expected<Tensor> toTensor(const Port &port, ArrayRef<int64_t> values) {
  const auto count = static_cast<int64_t>(values.size());
  const bool isScalar = port.shape.empty() && count == 1;
  Expected<Tensor> tensor =
      Tensor::allocate(port.type, isScalar ? Shape() : Shape{count});
  if (!tensor)
    return tensor;
  if (!port.accepts(*tensor))
    return makeError("expected {0}, found {1} values", port.typeString(),
                     count);
  for (const auto [index, value] : llvm::enumerate(values)) {
    if (wrapTo(port.type, value) != value)
      return makeError("expected values that fit {0}, found {1}",
                       toString(port.type), value);
    tensor->setInt(index, value);
  }
  return tensor;
}

static Purpose::Reader boundReader(const JitOptions &options) {
  return [&options](ArrayRef<Port> ports, size_t, ArrayRef<std::string> wanted)
             -> Expected<llvm::StringMap<Tensor>> {
    llvm::StringMap<Tensor> tensors;
    for (const auto &[name, values] : options.bound) {
      if (!llvm::is_contained(wanted, name))
        return makeError("cannot bind '{0}'; the inputs that hold axes or "
                         "extents are: {1}",
                         name, quoteEach(wanted));
      const Port &port = *llvm::find_if(
          ports, [&](const Port &port) { return port.name == name; });
      Expected<Tensor> tensor = withContext(name, toTensor(port, values));
      if (!tensor)
        return tensor.takeError();
      tensors.try_emplace(name, std::move(*tensor));
    }
    return tensors;
  };
}

Error CompiledFunction::Impl::takeArguments(const Program &program) {
  for (const Port &port : program.signature().inputs) {
    std::optional<Tensor> &weight = weights.emplace_back();
    if (!program.weights().contains(port.name))
      inputs.push_back(describe(port));
    else if (Error error = program.weights().load(port).moveInto(weight))
      return error;
  }
  return Error::success();
}

Error CompiledFunction::Impl::initialize(std::unique_ptr<MemoryBuffer> source,
                                         const JitOptions &options,
                                         llvm::raw_ostream &diagnostics) {
  std::unique_ptr<Program> program;
  if (Error error =
          Program::parse(std::move(source), options.entry, diagnostics,
                         {.weights = options.weights,
                          .purpose = {Purpose::Compile, boundReader(options)}})
              .moveInto(program))
    return error;
  if (Error error = takeArguments(*program))
    return error;
  for (const Port &port : program->signature().outputs)
    outputs.push_back(describe(port));

  Expected<cpu::Processor> host = cpu::describeHost("host");
  if (!host)
    return host.takeError();
  code = cpu::compileAndLoad(program->function(), *host, {});
  if (!code)
    return makeError("cannot compile @{0}", program->function().getName());
  return Error::success();
}

/// Messages give advice in terms of the tools' flags.
static std::string explainFlags(std::string text) {
  constexpr std::pair<StringRef, StringRef> kOptions[] = {
      {"--entry", "entry"}, {"--weights", "weights"}, {"--input", "bound"}};
  for (const auto &[flag, option] : kOptions)
    if (StringRef(text).contains(flag))
      text +=
          llvm::formatv("\nnote: here, {0} is the option '{1}'", flag, option);
  return text;
}

Expected<CompiledFunction>
CompiledFunction::Impl::compile(std::unique_ptr<MemoryBuffer> source,
                                const JitOptions &options) {
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  auto impl = std::make_shared<Impl>();
  if (Error error = impl->initialize(std::move(source), options, stream))
    return llvm::createStringError(
        explainFlags(diagnostics + llvm::toString(std::move(error))));
  return CompiledFunction(std::move(impl));
}

const DLTensor *CompiledFunction::Impl::withWeights(const DLTensor *given,
                                                    DLTensors &room) const {
  // The code itself reports a missing array.
  if (inputs.size() == weights.size() || (!given && !inputs.empty()))
    return given;
  room.reserve(weights.size());
  for (const std::optional<Tensor> &weight : weights)
    room.push_back(weight ? weight->toDLPack() : *given++);
  return room.data();
}

Expected<CompiledFunction>
CompiledFunction::fromModule(mlir::ModuleOp module, const JitOptions &options) {
  if (!module)
    return makeError("expected a module, found null");
  auto entries = findEntries(module, options.entry, /*everyFunction=*/false);
  if (!entries)
    return llvm::createStringError(
        explainFlags(llvm::toString(entries.takeError())));
  Expected<std::string> bytecode = extractFunction(entries->front());
  if (!bytecode)
    return bytecode.takeError();
  // A callee may be public too.
  JitOptions named = options;
  named.entry = entries->front().getName();
  return Impl::compile(MemoryBuffer::getMemBufferCopy(*bytecode, "<module>"),
                       named);
}

Expected<CompiledFunction>
CompiledFunction::fromSource(StringRef source, const JitOptions &options) {
  return Impl::compile(MemoryBuffer::getMemBufferCopy(source, "<source>"),
                       options);
}

Expected<CompiledFunction>
CompiledFunction::fromFile(StringRef path, const JitOptions &options) {
  // Standard input is the application's.
  auto source = readSource(path == "-" ? "./-" : path);
  if (!source)
    return source.takeError();
  return Impl::compile(std::move(*source), options);
}

ArrayRef<TensorInfo> CompiledFunction::inputs() const { return impl->inputs; }
ArrayRef<TensorInfo> CompiledFunction::outputs() const { return impl->outputs; }

// Generated functions lack the type tag that UBSan reads before a call.
[[clang::no_sanitize("function")]]
SummaStatus CompiledFunction::shapes(SummaContext *context,
                                     const DLTensor *inputs,
                                     int64_t *const *resultShapes,
                                     size_t *workspaceBytes) const {
  DLTensors room;
  return impl->code->shapeFunction(context, impl->withWeights(inputs, room),
                                   resultShapes, workspaceBytes);
}

[[clang::no_sanitize("function")]]
SummaStatus CompiledFunction::run(SummaContext *context, const DLTensor *inputs,
                                  const DLTensor *outputs) const {
  DLTensors room;
  return impl->code->function(context, impl->withWeights(inputs, room),
                              outputs);
}

Expected<std::vector<OwnedTensor>>
CompiledFunction::call(ArrayRef<DLTensor> inputs, SummaThreadPool *pool) const {
  if (inputs.size() != impl->inputs.size())
    return makeError("expected {0} inputs, found {1}", impl->inputs.size(),
                     inputs.size());
  const ArrayRef<Port> ports = impl->code->facts.signature.outputs;
  llvm::SmallVector<Shape> resultShapes;
  for (const Port &port : ports)
    resultShapes.emplace_back(port.shape.size());
  const auto extents = llvm::map_to_vector(
      resultShapes, [](Shape &shape) { return shape.data(); });
  SummaContext context = summaMakeContext(pool);
  if (shapes(&context, inputs.data(), extents.data(),
             &context.workspaceBytes) != SUMMA_OK)
    return cpu::toError(context.error);

  auto tensors = cpu::allocateResults(ports, resultShapes);
  if (!tensors)
    return tensors.takeError();
  Expected<Tensor> workspace = withContext(
      "the workspace",
      Tensor::allocate(ElementType::I8,
                       static_cast<int64_t>(context.workspaceBytes)));
  if (!workspace)
    return workspace.takeError();
  context.workspace = workspace->data();

  std::vector<OwnedTensor> results;
  DLTensors described;
  for (Tensor &tensor : *tensors) {
    auto owner = std::make_shared<Tensor>(std::move(tensor));
    described.push_back(owner->toDLPack());
    results.push_back({described.back(), std::move(owner)});
  }
  if (run(&context, inputs.data(), described.data()) != SUMMA_OK)
    return cpu::toError(context.error);
  return results;
}
