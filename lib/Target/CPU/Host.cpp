//===- Host.cpp - The processor that this process runs on -----------------===//

#include "Target/CPU/Host.h"

#include "Execution/Error.h"

#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace llvm;

namespace summa::cpu {
namespace {

/// An x86-64 instruction set, and the features beyond the baseline that it has.
struct Isa {
  StringRef name, cpu;
  SmallVector<StringRef, 0> features;
  codegen::Machine machine;
};

/// The widest first.
SmallVector<Isa, 0> x86Isas() {
  constexpr StringRef kFence = "llvm.x86.sse.sfence";
  return {{"avx512",
           "x86-64-v4",
           {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"},
           {64, 1, true, kFence}},
          {"avx2",
           "x86-64-v3",
           {"avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"},
           {32, 4, true, kFence}},
          {"sse2", "x86-64", {}, {16, 0, false, kFence}}};
}

} // namespace

Expected<Processor> describeHost(StringRef isa) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  });
  Expected<orc::JITTargetMachineBuilder> host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();

  // By features, since a virtual machine may misname its processor.
  const StringMap<bool> present = sys::getHostCPUFeatures();
  const bool isX86 = host->getTargetTriple().getArch() == Triple::x86_64;
  const auto runsHere = [&](const Isa &candidate) {
    return isX86 && all_of(candidate.features, [&](StringRef feature) {
             return present.lookup(feature);
           });
  };
  const SmallVector<Isa, 0> isas = x86Isas();
  const Isa *chosen = find_if(isas, [&](const Isa &candidate) {
    return isa == "host" ? runsHere(candidate) : candidate.name == isa;
  });
  if (chosen == isas.end() && isa != "host")
    return makeError("expected the instruction set host, sse2, avx2 or avx512, "
                     "found '{0}'",
                     isa);

  Processor processor;
  if (chosen != isas.end())
    processor.machine = chosen->machine;
  // Only AMD has SSE4a, and hints slow its own prefetcher down.
  processor.machine.wantsPrefetch = isX86 && !present.lookup("sse4a");
  if (chosen == isas.end() || !runsHere(*chosen)) {
    processor.machine.convertsF16 = isX86 && present.lookup("f16c");
    if (!isX86)
      processor.machine.storeFence = {};
  } else if (isa != "host") {
    host->setCPU(chosen->cpu.str());
    host->setFeatures("");
  }

  host->setRelocationModel(Reloc::PIC_);
  host->setCodeModel(CodeModel::Small);
  host->setCodeGenOptLevel(CodeGenOptLevel::Less);
  // A fused multiply-add would round differently from the ops one by one.
  host->getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  if (Error error = host->createTargetMachine().moveInto(processor.compiler))
    return error;
  return processor;
}

} // namespace summa::cpu
