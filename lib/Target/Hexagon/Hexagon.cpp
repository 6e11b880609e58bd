//===- Hexagon.cpp - Hexagon v66 with HVX ---------------------------------===//

#include "Target/Hexagon/Hexagon.h"

#include "Support/Error.h"
#include "Target/Hexagon/Passes.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"
#include "summa/Dialect/Snpu/Transforms/Legalize.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

namespace summa::hexagon {
namespace {

constexpr codegen::Machine kMachine = {
    .vectorBytes = kVectorBytes,
    .storeFence = "",
    .pointerBytes = 4,
    // It runs in order, and no prefetcher follows its loads.
    .streams = 1,
    .optimisesChecks = true,
    .leastLanes = kWordLanes,
    .hasFloatLanes = false,
    .gathers = false,
    .masksStores = true,
    .groupsNarrowSums = true,
    .prefersAligned = true};

/// Legalizes a module of `snpu` for hexagon-v66, if that chip takes it. What
/// it refuses, such as a float, is left to the scalar unit as it is.
void legalize(ModuleOp module) {
  // A rounding that was written down, or is another chip's, must keep its bits.
  const WalkResult rounding = module.walk([](snpu::RescaleOp op) {
    return op.getRounding() == snpu::Rounding::Double ? WalkResult::interrupt()
                                                      : WalkResult::advance();
  });
  if (rounding.wasInterrupted())
    return;

  npu::Description chip = llvm::cantFail(npu::loadDescription(kChip));
  // These three limit a library of fixed kernels. Generated ones pad in their
  // registers, and loop over any segment or extent, where a rewrite would copy.
  chip.align = 1;
  chip.segments = true;
  chip.staticShapes = false;

  const OwningOpRef<ModuleOp> copy = module.clone();
  const ScopedDiagnosticHandler quiet(module.getContext(),
                                      [](Diagnostic &) { return success(); });
  PassManager passes(module.getContext());
  passes.addPass(snpu::createLegalizePass(
      {chip, /*shapes=*/{}, /*maxLength=*/std::nullopt, /*remarks=*/false}));
  if (succeeded(passes.run(*copy)))
    module.getBodyRegion().takeBody(copy.get().getBodyRegion());
}

/// Sets one of LLVM's global options. All of these concern Hexagon alone.
bool setOption(StringRef name, StringRef value) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  return option && !option->addOccurrence(0, name, value);
}

/// LLVM reads these as it sets up a target machine, so this must come first.
llvm::Error configureLlvm() {
  static const bool isConfigured =
      // This pass replaces unaligned loads by the aligned ones around them,
      // which would read outside a tensor.
      setOption("hexagon-vector-combine", "false") &&
      // A load may share a packet with the store that it must see, but after a
      // cancelled instruction qemu 7.2 gives it the old bytes.
      setOption("slot1-store-slot0-load", "false") &&
      // 32 lanes of i8 are to stay in HVX, not go to the scalar unit.
      setOption("hexagon-hvx-widen", "32");
  return isConfigured ? llvm::Error::success()
                      : makeError("expected an LLVM with the options of "
                                  "version 22 for Hexagon");
}

llvm::Error complete(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    narrowAddresses(function);
    loopOverDivisions(function);
    splitWideLanes(function);
    selectHvx(function);
    selectComparisons(function);
  }
  return linkRoutines(module);
}

} // namespace

llvm::Expected<cpu::Processor> describe(StringRef cpu) {
  if (!cpu.empty() && cpu != "v66")
    return makeError("expected the instruction set v66, found '{0}'", cpu);
  if (llvm::Error error = configureLlvm())
    return error;
  return cpu::Processor{.name = "v66",
                        .triple = "hexagon-unknown-linux-musl",
                        .cpu = "hexagonv66",
                        .features = "+hvxv66,+hvx-length128b",
                        .machine = kMachine,
                        .complete = complete,
                        .legalize = legalize};
}

} // namespace summa::hexagon
