//===- Measure.h - Checking and timing one workload -------------*- C++ -*-===//

#ifndef SUMMA_TOOLS_BENCH_MEASURE_H
#define SUMMA_TOOLS_BENCH_MEASURE_H

#include "Peers.h"
#include "ProgramText.h"
#include "Target/CPU/CpuTarget.h"

namespace summa::bench {

struct Settings {
  SummaThreadPool *pool = nullptr;
  CpuOptions cpu;
  /// What the second of Summa's two programs leaves dynamic.
  DynamicExtents dynamic = DynamicExtents::First;
  /// Null leaves the peers out.
  PeerWorker *peers = nullptr;
};

struct Speed {
  double seconds = 0;
  /// The median over the rounds of time / limit.
  double ratio = 0;
  /// Whether it was over 15% faster than the limit in three rounds of four.
  bool beatsLimit = false;
};

struct SummaResult {
  Speed speed;
  double compileSeconds = 0;
  int64_t workspaceBytes = 0;
};

struct PeerResult {
  /// Of its fastest method with the right values; nothing if it has none.
  std::optional<Speed> speed;
  std::string method;
  /// The methods that were left out, each with its reason.
  std::vector<std::string> rejections;
};

struct Measurement {
  std::string name;
  int64_t bytes = 0;
  double limitSeconds = 0;
  std::string limitVariant;
  /// Whether other threads competed for the processors.
  bool contended = false;
  SummaResult withStatic, withDynamic;
  std::array<PeerResult, kPeerNames.size()> peers;
};

/// Fails if one of Summa's results breaks the error bound.
llvm::Expected<Measurement> measure(const Workload &workload,
                                    const Settings &settings);

} // namespace summa::bench

#endif // SUMMA_TOOLS_BENCH_MEASURE_H
