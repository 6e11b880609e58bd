//===- MockDriver.h - A stand-in for NVIDIA's driver ------------*- C++ -*-===//
//
// It is built as libcuda.so.1, so the real runtime finds it in a program that
// is linked to it, or on LD_LIBRARY_PATH. It cannot run PTX, only the LLVM IR
// that the PTX came from: it is told of both here, or finds NAME.ptx beside
// NAME.ll in the folder that SUMMA_MOCK_KERNELS names. SUMMA_MOCK_CAPABILITY=75
// makes its GPU an older one, 0 leaves it none, and -1 makes it start like the
// toolkit's stub.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_TEST_GPU_MOCKDRIVER_H
#define SUMMA_TEST_GPU_MOCKDRIVER_H

#include <cstdint>
#include <string>

namespace summa::mock {

/// Takes the place of the kernels that were given last.
void setKernels(const std::string &ptx, const std::string &llvmIr);

struct Counts {
  /// Since the process started.
  int64_t launches = 0, waits = 0, allocations = 0, loads = 0;
  /// At present. `queued` kernels have been launched, and have not run yet.
  int64_t queued = 0, liveAllocations = 0, liveModules = 0, retains = 0,
          pushedContexts = 0;
  /// That of the last launch.
  void *stream = nullptr;
};

const Counts &counts();

} // namespace summa::mock

/// What the runtime does not use. Each returns 0 on success.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming): these names are the driver's.
int cuStreamCreate(void **stream, unsigned flags);
int cuStreamBeginCapture_v2(void *stream, int mode);
int cuStreamEndCapture(void *stream, void **graph);
int cuGraphInstantiateWithFlags(void **executable, void *graph, uint64_t flags);
int cuGraphLaunch(void *executable, void *stream);
// NOLINTEND(readability-identifier-naming)
}

#endif // SUMMA_TEST_GPU_MOCKDRIVER_H
