/*===- Runtime.h - Threads and messages for compiled kernels ------*- C -*-===*\
|*
|* The runtime library. It depends on neither LLVM nor MLIR.
|*
\*===----------------------------------------------------------------------===*/

#ifndef SUMMA_RUNTIME_RUNTIME_H
#define SUMMA_RUNTIME_RUNTIME_H

#include "summa/Runtime/Abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SUMMA_MAX_THREADS 1024

typedef struct SummaThreadPool SummaThreadPool;

/* Starts a pool of `threads` threads, the caller's included; 0 means one per
 * processor that this process may use. Returns null if that fails or exceeds
 * SUMMA_MAX_THREADS. Calls that share a pool take turns at it. */
SummaThreadPool *summaThreadPoolCreate(size_t threads);
void summaThreadPoolDestroy(SummaThreadPool *pool);
size_t summaThreadPoolSize(SummaThreadPool *pool);

/* A context without a workspace that runs on `pool`, or on the calling thread
 * if that is null. */
SummaContext summaMakeContext(SummaThreadPool *pool);

/* Writes an error as text. Like snprintf, it writes at most `capacity` bytes
 * and returns the length of the whole text. */
size_t summaFormatError(const SummaError *error, char *buffer, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif /* SUMMA_RUNTIME_RUNTIME_H */
