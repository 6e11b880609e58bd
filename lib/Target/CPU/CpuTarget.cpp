//===- CpuTarget.cpp - Just-in-time compilation for the host --------------===//

#include "Target/CPU/CpuTarget.h"

#include "Conversion/SnpuToKernel/SnpuToKernel.h"
#include "Dialect/Kernel/IR/KernelOps.h"
#include "Target/CPU/Host.h"
#include "Target/CPU/LoadedCode.h"
#include "Target/CPU/MachineCode.h"
#include "summa/Conversion/SummaToSnpu/SummaToSnpu.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace summa {
namespace {

/// Fixed, so that no name from a user's file becomes a symbol.
constexpr codegen::EntryNames kEntryNames = {"summa_run", "summa_shapes"};

LogicalResult runPass(ModuleOp module, std::unique_ptr<Pass> pass) {
  PassManager passes(module.getContext());
  passes.addPass(std::move(pass));
  return passes.run(module);
}

void printLevel(raw_ostream *trace, StringRef level, Operation *op) {
  if (!trace)
    return;
  *trace << "// ----- " << level << "\n";
  if (op) {
    op->print(*trace, OpPrintingFlags().useLocalScope());
    *trace << "\n";
  }
}

/// The launches that only check their inputs do not count.
int64_t countKernels(func::FuncOp program) {
  return llvm::count_if(
      program.getOps<kernel::LaunchOp>(), [](kernel::LaunchOp launch) {
        return !launch.getBody()->getOps<kernel::StoreOp>().empty();
      });
}

llvm::Expected<std::unique_ptr<Executable>>
compileProgram(func::FuncOp program, Signature signature,
               const CpuOptions &options) {
  llvm::Expected<cpu::Processor> processor = cpu::describeHost(options.isa);
  if (!processor)
    return processor.takeError();
  printLevel(options.trace, "kernel", program);
  if (options.trace)
    codegen::printSchedules(program, processor->machine, *options.trace);

  const OwningOpRef<ModuleOp> code =
      codegen::emitProgram(program, processor->machine, kEntryNames);
  printLevel(options.trace, "vector", *code);
  printLevel(options.trace, "assembly", nullptr);
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> object =
      cpu::compileToObject(*code, *processor->compiler, options.trace);
  if (!object)
    return object.takeError();
  return cpu::loadObject(std::move(*object), kEntryNames, std::move(signature),
                         countKernels(program));
}

} // namespace

std::unique_ptr<Executable> compileForCpu(func::FuncOp function,
                                          const CpuOptions &options) {
  FailureOr<Signature> signature = Signature::of(function);
  if (failed(signature))
    return nullptr;
  OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
  module->push_back(function.clone());
  const auto current = [&] { return *module->getOps<func::FuncOp>().begin(); };

  if (failed(runPass(*module, createSummaToSnpuPass())))
    return nullptr;
  printLevel(options.trace, "snpu", current());
  if (failed(runPass(*module, createSnpuToKernelPass())))
    return nullptr;

  llvm::Expected<std::unique_ptr<Executable>> executable =
      compileProgram(current(), std::move(*signature), options);
  if (executable)
    return std::move(*executable);
  emitError(function.getLoc()) << llvm::toString(executable.takeError());
  return nullptr;
}

} // namespace summa
