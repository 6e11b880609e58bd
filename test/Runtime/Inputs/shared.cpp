// Threads use all the state that a process has in the runtime and in the Python
// package, from their very first call on.

#include "Threads.h"
#include "summa/Runtime/Cuda.h"

#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

static std::atomic<int> tasks;

static void use() {
  SummaContext gpu = summaMakeContext(nullptr);
  char text[200];
  if (summaCudaOpen(&gpu, 0) != SUMMA_OK)
    summaFormatError(&gpu.error, text, sizeof text);
  summaCudaClose(&gpu);

  for (size_t round = 0; round < 100; ++round) {
    summa::python::setThreadCount(2 + (round / 25 % 2));
    const SummaContext context = summa::python::makeContext();
    context.parallelFor(
        context.pool, [](void *, size_t) { ++tasks; }, nullptr, 8);
  }
}

int main() {
  std::vector<std::thread> threads(8);
  for (std::thread &thread : threads)
    thread = std::thread(use);
  for (std::thread &thread : threads)
    thread.join();
  std::printf("%d tasks ran\n", tasks.load());
}
