//===- Threads.cpp - The threads that all calls share ---------------------===//

#include "Threads.h"

#include <atomic>
#include <optional>
#include <pthread.h>

namespace summa::python {
namespace {

std::atomic<size_t> wanted = 0;
/// Whoever sets it may use the two below.
std::atomic_flag busy;
/// Never destroyed at exit, when a daemon thread may still be using it.
SummaThreadPool *pool = nullptr;
/// The count that was last asked for, even if its threads could not be started.
std::optional<size_t> started;

/// A child has none of its parent's threads, and would wait for them forever.
void forgetPool() {
  pool = nullptr;
  started.reset();
  busy.clear();
}

/// Null if the threads cannot be started.
SummaThreadPool *currentPool() {
  static const bool survivesFork =
      pthread_atfork(nullptr, nullptr, forgetPool) == 0;
  const size_t count = wanted;
  if (survivesFork && started != count) {
    if (pool)
      summaThreadPoolDestroy(pool);
    pool = summaThreadPoolCreate(count);
    started = count;
  }
  return pool;
}

void parallelFor(void *, SummaTask task, void *closure, size_t count) {
  const bool isFree = count > 1 && !busy.test_and_set();
  const SummaContext shared =
      summaMakeContext(isFree ? currentPool() : nullptr);
  if (shared.parallelFor)
    shared.parallelFor(shared.pool, task, closure, count);
  else
    for (size_t index = 0; index < count; ++index)
      task(closure, index);
  if (isFree)
    busy.clear();
}

} // namespace

void setThreadCount(size_t count) { wanted = count; }
size_t getThreadCount() { return wanted; }

SummaContext makeContext() {
  SummaContext context = summaMakeContext(nullptr);
  if (wanted != 1)
    context.parallelFor = parallelFor;
  return context;
}

} // namespace summa::python
