// Calls @forms of races.mlir, with neighbouring tasks on different threads.
// Given an argument, it runs each task on every thread, which is a race.

#include "forms.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { kThreads = 3, kResults = 6, kElements = 1 << 19 };

typedef struct {
  pthread_t thread;
  SummaTask task;
  void *closure;
  size_t first, count;
} Share;

static int isWrong, parallelLoops;

static void *work(void *argument) {
  const Share *share = argument;
  for (size_t i = 0; i < share->count; ++i)
    if (isWrong || i % kThreads == share->first)
      share->task(share->closure, i);
  return NULL;
}

static void parallelFor(void *pool, SummaTask task, void *closure,
                        size_t count) {
  (void)pool;
  parallelLoops += count > 1;
  Share shares[kThreads];
  for (size_t i = 0; i < kThreads; ++i) {
    shares[i] = (Share){0, task, closure, i, count};
    pthread_create(&shares[i].thread, NULL, work, &shares[i]);
  }
  for (size_t i = 0; i < kThreads; ++i)
    pthread_join(shares[i].thread, NULL);
}

static DLTensor floats(float *data, int rank, int64_t *shape) {
  return (DLTensor){data, {kDLCPU, 0}, rank, {kDLFloat, 32, 1}, shape, NULL, 0};
}

static void call(int64_t width) {
  static float x[kElements], results[kResults][2 * kElements];
  const int64_t rows = kElements / width;
  int64_t offsets[] = {0, 1, 1, rows / 3, rows - 1, rows};
  int64_t shapes[kResults + 2][2] = {[kResults] = {rows, width}, {6}};
  const DLTensor inputs[] = {floats(x, 2, shapes[kResults]),
                             {offsets,
                              {kDLCPU, 0},
                              1,
                              {kDLInt, 64, 1},
                              shapes[kResults + 1],
                              NULL,
                              0}};
  const int ranks[kResults] = {0, 1, 1, 2, 2, 2};
  DLTensor outputs[kResults];
  int64_t *resultShapes[kResults];
  for (int i = 0; i < kResults; ++i) {
    outputs[i] = floats(results[i], ranks[i], shapes[i]);
    resultShapes[i] = shapes[i];
  }

  SummaContext context = {.size = sizeof context, .parallelFor = parallelFor};
  summa_shapes_forms(&context, inputs, resultShapes, &context.workspaceBytes);
  context.workspace = malloc(context.workspaceBytes);
  parallelLoops = 0;
  const SummaStatus status = summa_run_forms(&context, inputs, outputs);
  printf("status %d, %d parallel loops\n", status, parallelLoops);
  free(context.workspace);
}

int main(int argc, char **argv) {
  (void)argv;
  isWrong = argc > 1;
  const int64_t widths[] = {1, 7, 385, 70001};
  for (int i = 0; i < (isWrong ? 1 : 4); ++i)
    call(widths[i]);
  return 0;
}
