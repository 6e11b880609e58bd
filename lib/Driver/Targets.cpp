//===- Targets.cpp - The registry of targets ------------------------------===//

#include "Driver/Targets.h"

#include "Interpreter/Interpreter.h"
#include "Support/Error.h"
#include "Target/CPU/CpuTarget.h"
#include "Target/Cuda/CudaTarget.h"
#include "Target/Emulated/Emulated.h"
#include "Target/Hexagon/Hexagon.h"
#include "Target/Library/Header.h"
#include "Target/Tosa/TosaTarget.h"

using namespace summa;
using mlir::func::FuncOp;

static std::unique_ptr<Executable> compileCpu(FuncOp function,
                                              const TargetOptions &options) {
  return compileForCpu(function, {options.isa, options.trace});
}

using Describe = llvm::Expected<cpu::Processor> (*)(llvm::StringRef cpu);

template <Describe describe>
static std::unique_ptr<Executable> compileCross(FuncOp function,
                                                const TargetOptions &options) {
  return compileThroughLibrary(function, llvm::cantFail(describe("")),
                               options.trace);
}

static llvm::Expected<Artifact> emitFor(const cpu::Processor &processor,
                                        llvm::ArrayRef<FuncOp> functions,
                                        const EmitOptions &options) {
  auto compiled =
      library::compile(functions, processor, {options.kind, options.prefix});
  if (failed(compiled))
    return makeError("see the error above");
  return Artifact{std::move(compiled->bytes),
                  library::writeHeader(compiled->exports)};
}

template <Describe describe>
static llvm::Expected<Artifact> emitLibrary(llvm::ArrayRef<FuncOp> functions,
                                            const EmitOptions &options) {
  llvm::Expected<cpu::Processor> processor =
      withContext("--cpu", describe(options.cpu));
  if (!processor)
    return processor.takeError();
  return emitFor(*processor, functions, options);
}

/// A processor whose libraries run under qemu.
template <Describe describe>
static constexpr Target crossTarget(llvm::StringLiteral name,
                                    llvm::StringLiteral ownChip = "") {
  return {name, compileCross<describe>, /*npu=*/"", emitLibrary<describe>,
          ownChip};
}

static std::unique_ptr<Executable> compileReference(FuncOp function,
                                                    const TargetOptions &) {
  return createInterpreter(function);
}

static std::unique_ptr<Executable> compileTosa(FuncOp function,
                                               const TargetOptions &options) {
  const mlir::FailureOr<std::string> file =
      compileToTosa(function, options.trace);
  if (failed(file))
    return nullptr;
  llvm::Expected<LoadedTosa> loaded = loadTosa(*file);
  if (loaded)
    return std::move(loaded->executable);
  function.emitError(llvm::toString(loaded.takeError()));
  return nullptr;
}

#ifdef SUMMA_CUDA
static std::unique_ptr<Executable> compileCuda(FuncOp function,
                                               const TargetOptions &options) {
  return cuda::compile(function, {.trace = options.trace});
}

/// Assembly and LLVM IR are those of the kernels, which a library holds as PTX.
static llvm::Expected<Artifact> emitCuda(llvm::ArrayRef<FuncOp> functions,
                                         const EmitOptions &options) {
  if (!options.cpu.empty())
    return makeError("expected no --cpu, since its PTX runs on sm_80 and all "
                     "later GPUs, found '{0}'",
                     options.cpu);
  const bool isPtx = options.kind == OutputKind::Assembly;
  const bool isKernels = isPtx || options.kind == OutputKind::LlvmIr;
  if (isKernels && functions.size() > 1)
    return makeError("expected one function for --emit=asm or llvm, found {0}; "
                     "name one with --entry",
                     functions.size());
  cuda::DeviceCode kernels;
  llvm::Expected<cpu::Processor> host =
      cuda::describe(isKernels ? &kernels : nullptr);
  if (!host)
    return host.takeError();
  llvm::Expected<Artifact> artifact = emitFor(*host, functions, options);
  if (artifact && isKernels)
    artifact->bytes = isPtx ? kernels.ptx : kernels.llvmIr;
  return artifact;
}
#endif

static constexpr Target kTargets[] = {
    {"cpu", compileCpu, /*npu=*/"", emitLibrary<cpu::describeCpu>},
    {"reference", compileReference},
    crossTarget<cpu::describeAArch64>("aarch64"),
    crossTarget<hexagon::describe>("hexagon", hexagon::kChip),
#ifdef SUMMA_CUDA
    {"cuda", compileCuda, /*npu=*/"", emitCuda},
#endif
    {"tosa", compileTosa, /*npu=*/"tosa"},
};

llvm::ArrayRef<Target> summa::allTargets() { return kTargets; }

llvm::Expected<const Target &> summa::findTarget(llvm::StringRef name) {
  for (const Target &target : kTargets)
    if (target.name == name)
      return target;
  return makeError("expected a target among {0}, found '{1}'",
                   quoteEach(llvm::map_range(
                       kTargets, [](const Target &t) { return t.name; })),
                   name);
}
