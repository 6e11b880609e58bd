//===- ThreadPool.c - The default parallel-for hook -----------------------===//

#include "summa/Runtime/Runtime.h"

#include <pthread.h>
#include <pthreadpool.h>
#include <sched.h>
#include <stdbool.h>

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

static void *passGate(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

/// pthreadpool waits for ever for a thread that the system refused to start, so
/// this tries first whether so many can live at once.
static bool canStart(size_t count) {
  pthread_t threads[SUMMA_MAX_THREADS];
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  size_t started = 0;
  pthread_mutex_lock(&gate);
  while (started < count &&
         pthread_create(&threads[started], NULL, passGate, &gate) == 0)
    ++started;
  pthread_mutex_unlock(&gate);
  for (size_t i = 0; i < started; ++i)
    pthread_join(threads[i], NULL);
  pthread_mutex_destroy(&gate);
  return started == count;
}

SummaThreadPool *summaThreadPoolCreate(size_t threads) {
  if (threads == 0)
    threads = usableProcessors();
  if (threads > SUMMA_MAX_THREADS || (threads > 1 && !canStart(threads - 1)))
    return NULL;
  return (SummaThreadPool *)pthreadpool_create(threads);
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
