//===- CudaTarget.cpp - Compiling for NVIDIA GPUs -------------------------===//

#include "Target/Cuda/CudaTarget.h"

#include "CodeGen/Gpu/Program.h"
#include "Support/Error.h"
#include "Target/CPU/MachineCode.h"
#include "Target/Cuda/OnGpu.h"
#include "Target/Library/Record.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;

namespace summa::cuda {
namespace {

/// PTX 8.1, which needs a driver for CUDA 12.1, raises the limit to this.
constexpr int64_t kMostParameterBytes = 32'764;

/// A GPU has no lanes within a thread, and no cheap calls.
constexpr StringRef kPasses =
    "always-inline,globaldce,function(scalarizer,instcombine<no-verify-"
    "fixpoint>,early-cse,adce,simplifycfg)";

void addAttributes(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.hasLocalLinkage()) {
      function.removeFnAttr(llvm::Attribute::NoInline);
      function.addFnAttr(llvm::Attribute::AlwaysInline);
    }
    // No kernel loads what it stores, so a load is a pure function of its
    // address, and is made once however many stages need it.
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = dyn_cast<llvm::CallInst>(&instruction);
          call && call->isInlineAsm() && !call->getType()->isVoidTy()) {
        call->setDoesNotAccessMemory();
        call->setDoesNotThrow();
        call->addFnAttr(llvm::Attribute::WillReturn);
      }
  }
}

/// Also writes the optimised code to `llvmIr`, if that is set.
llvm::Expected<std::string> compileToPtx(const codegen::gpu::Program &program,
                                         std::string *llvmIr) {
  if (program.mostParameterBytes > kMostParameterBytes)
    return makeError("expected a pass whose operands take at most {0} bytes of "
                     "a kernel's parameters, found one of {1}",
                     kMostParameterBytes, program.mostParameterBytes);
  cpu::Processor device;
  device.triple = "nvptx64-nvidia-cuda";
  device.cpu = "sm_80";
  device.features = program.mostParameterBytes > codegen::gpu::kParameterBytes
                        ? "+ptx81"
                        : "+ptx70";
  device.morePasses = kPasses;
  device.llvmIr = llvmIr;
  llvm::Expected<cpu::CodeModule> code = cpu::CodeModule::create(device);
  if (!code)
    return code.takeError();
  if (llvm::Error error = code->addCode(*program.device))
    return error;
  addAttributes(code->module());
  llvm::Expected<std::string> ptx = code->emit(cpu::CodeFormat::Assembly);
  if (!ptx)
    return ptx;
  // The schedule has unrolled all that is worth its registers.
  constexpr StringRef kEndOfHeader = ".address_size 64\n";
  return ptx->insert(ptx->find(kEndOfHeader) + kEndOfHeader.size(),
                     ".pragma \"nounroll\";\n");
}

llvm::Expected<OwningOpRef<ModuleOp>> generate(func::FuncOp kernels,
                                               const codegen::Machine &host,
                                               const codegen::EntryNames &names,
                                               raw_ostream *trace,
                                               DeviceCode *kept) {
  if (trace)
    codegen::gpu::printSchedules(kernels, *trace);
  codegen::gpu::Program program =
      codegen::gpu::emitProgram(kernels, host, names);
  printLevel(trace, "gpu", *program.device);
  DeviceCode code;
  if (llvm::Error error = compileToPtx(program, kept ? &code.llvmIr : nullptr)
                              .moveInto(code.ptx))
    return error;
  printLevel(trace, "ptx");
  if (trace)
    *trace << code.ptx;
  program.setPtx(code.ptx);
  if (kept)
    *kept = std::move(code);
  return std::move(program.host);
}

} // namespace

llvm::Expected<cpu::Processor> describe(DeviceCode *kept) {
  // The host's code is scalar, so the least instruction set serves.
  llvm::Expected<cpu::Processor> host = cpu::describeCpu(
      llvm::Triple(llvm::sys::getProcessTriple()).isX86() ? "sse2" : "host");
  if (!host)
    return host;
  host->name = library::kCudaProcessor;
  host->generate = [kept, machine = host->machine](
                       func::FuncOp kernels, const codegen::EntryNames &names,
                       raw_ostream *trace) {
    return generate(kernels, machine, names, trace, kept);
  };
  return host;
}

std::unique_ptr<Executable>
compile(func::FuncOp function, const CpuOptions &options, DeviceCode *kept) {
  const auto host = cpu::orReport(function, describe(kept));
  if (failed(host))
    return nullptr;
  std::unique_ptr<cpu::LoadedCode> code =
      cpu::compileAndLoad(function, *host, options);
  return code ? runOnGpu(std::move(code)) : nullptr;
}

} // namespace summa::cuda
