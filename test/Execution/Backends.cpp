//===- Backends.cpp - The back ends that the suite runs on ----------------===//

#include "../Gpu/CudaBackend.h"
#include "Harness.h"

namespace summa::test {

std::vector<Backend> compiledBackends() {
  return {
      {.name = "cpu_host", .target = "cpu"},
      {.name = "cpu_sse2", .target = "cpu", .isa = "sse2"},
      {.name = "cpu_avx2", .target = "cpu", .isa = "avx2"},
      {.name = "cpu_avx512", .target = "cpu", .isa = "avx512"},
      {.name = "aarch64", .target = "aarch64", .slow = true},
      {.name = "hexagon", .target = "hexagon", .slow = true},
#ifdef SUMMA_CUDA
      // A real GPU has the time for all that is recorded for it.
      {.name = "cuda",
       .target = "cuda",
       .slow = !std::getenv("SUMMA_GPU_RECORD"),
       .compile = compileForMockGpu},
#endif
  };
}

} // namespace summa::test
