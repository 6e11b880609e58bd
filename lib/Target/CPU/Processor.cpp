//===- Processor.cpp - What machine code is made for ----------------------===//

#include "Target/CPU/Processor.h"

#include "Support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace summa::cpu {
namespace {

/// An x86-64 instruction set, and the features beyond the baseline that it has.
struct Isa {
  StringRef name, cpu;
  SmallVector<StringRef, 0> features;
  codegen::Machine machine;

  Processor processor() const {
    return {name.str(), "x86_64-unknown-linux-gnu", cpu.str(), "", machine};
  }
};

/// The widest first.
SmallVector<Isa, 0> x86Isas() {
  constexpr StringRef kFence = "llvm.x86.sse.sfence";
  return {{"avx512",
           "x86-64-v4",
           {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"},
           {64, 1, true, kFence, "llvm.x86.avx512.permvar.si.512",
            "llvm.x86.avx512.psad.bw.512", true}},
          {"avx2",
           "x86-64-v3",
           {"avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"},
           {32, 4, true, kFence, "llvm.x86.avx2.permd", "llvm.x86.avx2.psad.bw",
            true}},
          {"sse2",
           "x86-64",
           {},
           {16, 0, false, kFence, "", "llvm.x86.sse2.psad.bw", true}}};
}

/// Known by its features, since a virtual machine may misname its processor.
struct Host {
  Triple triple{sys::getProcessTriple()};
  StringMap<bool> features = sys::getHostCPUFeatures();

  bool isX86() const { return triple.getArch() == Triple::x86_64; }
  bool runs(const Isa &isa) const {
    return isX86() && all_of(isa.features, [&](StringRef feature) {
             return features.lookup(feature);
           });
  }
  /// Only AMD has SSE4a, and follows several long streams best without hints.
  bool prefetchesStreams() const {
    return isX86() && !features.lookup("sse4a");
  }
};

const Host &host() {
  static const Host instance;
  return instance;
}

/// Nothing for a host that is not x86-64.
Expected<std::optional<Isa>> findIsa(StringRef name) {
  for (const Isa &isa : x86Isas())
    if (name == "host" ? host().runs(isa) : isa.name == name)
      return isa;
  if (name == "host")
    return std::nullopt;
  return makeError("expected the instruction set host, sse2, avx2 or avx512, "
                   "found '{0}'",
                   name);
}

} // namespace

Expected<Processor> describeHost(StringRef isa) {
  std::optional<Isa> chosen;
  if (Error error = findIsa(isa).moveInto(chosen))
    return error;
  Processor processor = chosen ? chosen->processor() : Processor();
  processor.triple = host().triple.str();
  processor.machine.prefetchesStreams = host().prefetchesStreams();
  const bool runsHere = chosen && host().runs(*chosen);
  if (!runsHere) {
    processor.machine.convertsF16 = host().features.lookup("f16c");
    // The host has not the instructions behind these.
    processor.machine.permute = processor.machine.byteSums = "";
    if (!host().isX86())
      processor.machine.storeFence = {};
  }
  if (!runsHere || isa == "host") {
    SubtargetFeatures features;
    for (const auto &feature : host().features)
      features.AddFeature(feature.first(), feature.second);
    processor.cpu = sys::getHostCPUName();
    processor.features = features.getString();
  }
  return processor;
}

Expected<Processor> describeCpu(StringRef cpu) {
  const bool isHost = cpu.empty() || cpu == "host";
  std::optional<Isa> chosen;
  if (Error error = findIsa(isHost ? "host" : cpu).moveInto(chosen))
    return error;
  if (!chosen && host().triple.isAArch64())
    return describeAArch64("");
  if (!chosen)
    return makeError("expected a host that is x86-64 or AArch64, found {0}",
                     host().triple.getArchName());
  Processor processor = chosen->processor();
  processor.machine.prefetchesStreams = isHost && host().prefetchesStreams();
  return processor;
}

Expected<Processor> describeAArch64(StringRef cpu) {
  if (!cpu.empty() && cpu != "neon")
    return makeError("expected the instruction set neon, found '{0}'", cpu);
  // All of this is in Armv8.0, so there is nothing to check at run time.
  Processor processor{
      "neon", "aarch64-unknown-linux-gnu", "generic", "+neon", {}};
  processor.machine.convertsF16 = true;
  return processor;
}

} // namespace summa::cpu
