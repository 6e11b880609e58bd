//===- Peers.h - Other libraries, in a Python process -----------*- C++ -*-===//

#ifndef SUMMA_TOOLS_BENCH_PEERS_H
#define SUMMA_TOOLS_BENCH_PEERS_H

#include "Workload.h"

#include "llvm/Support/JSON.h"

#include <array>
#include <sys/types.h>

namespace summa::bench {

/// As peers.py names them.
inline constexpr std::array<llvm::StringLiteral, 4> kPeerNames = {
    "torch", "torch.compile", "onnxruntime", "numpy"};

/// One way in which one peer computes a workload.
struct PeerMethod {
  /// A position in kPeerNames.
  size_t peer;
  std::string name;
  /// Its result, flattened; or nothing, and why it did not run.
  std::optional<Tensor> result;
  std::string failure;
};

/// A running peers.py. Between requests none of its threads runs.
class PeerWorker {
public:
  static llvm::Expected<std::unique_ptr<PeerWorker>>
  start(llvm::StringRef python, llvm::StringRef script, size_t threads);
  PeerWorker(const PeerWorker &) = delete;
  PeerWorker &operator=(const PeerWorker &) = delete;
  ~PeerWorker();

  /// Such as "torch 2.10.0, onnxruntime 1.24.2, numpy 2.4.6".
  llvm::StringRef versions() const { return versionText; }
  /// Makes this the current workload, and runs each method once.
  llvm::Expected<std::vector<PeerMethod>> load(const Workload &workload,
                                               llvm::ArrayRef<Tensor> inputs);
  /// The warm median of the method at this position of what `load` returned.
  llvm::Expected<double> warmSeconds(size_t method);

private:
  PeerWorker() = default;

  /// One line of JSON each way.
  template <typename Reply>
  llvm::Expected<Reply> ask(llvm::json::Object request);

  pid_t process = -1;
  int socket = -1;
  /// Where tensors are exchanged.
  std::string folder;
  std::string versionText;
};

} // namespace summa::bench

#endif // SUMMA_TOOLS_BENCH_PEERS_H
