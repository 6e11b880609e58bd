//===- ThreadPool.c - The default parallel-for hook -----------------------===//

#include "summa/Runtime/Runtime.h"

#include <pthreadpool.h>
#include <sched.h>

/// The processors in this process's affinity mask, which a container may have
/// narrowed. 0 leaves the count to pthreadpool.
static size_t usableProcessors(void) {
#ifdef __linux__
  cpu_set_t processors;
  if (sched_getaffinity(0, sizeof processors, &processors) == 0)
    return (size_t)CPU_COUNT(&processors);
#endif
  return 0;
}

SummaThreadPool *summaThreadPoolCreate(size_t threads) {
  if (threads > SUMMA_MAX_THREADS)
    return NULL;
  return (SummaThreadPool *)pthreadpool_create(threads ? threads
                                                       : usableProcessors());
}

void summaThreadPoolDestroy(SummaThreadPool *pool) {
  pthreadpool_destroy((pthreadpool_t)pool);
}

size_t summaThreadPoolSize(SummaThreadPool *pool) {
  return pthreadpool_get_threads_count((pthreadpool_t)pool);
}

static void runOnPool(void *pool, SummaTask task, void *closure, size_t count) {
  pthreadpool_parallelize_1d(pool, task, closure, count, /*flags=*/0);
}

SummaContext summaMakeContext(SummaThreadPool *pool) {
  return (SummaContext){.size = sizeof(SummaContext),
                        .parallelFor = pool ? runOnPool : NULL,
                        .pool = pool};
}
