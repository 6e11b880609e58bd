// ThreadSanitizer over the runtime and over generated code.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cc} = clang -fsanitize=thread -g -O1 -pthread -D_GNU_SOURCE \
// DEFINE:   -I. -I%{source}/include -I%{source}/lib
// The sanitizer does not see accesses of more than 16 bytes, or masked ones.
// DEFINE: %{instrument} = opt -force-attribute=sanitize_thread -mcpu=x86-64 \
// DEFINE:   '-passes=forceattrs,function(scalarize-masked-mem-intrin,scalarizer<load-store>)'

// The tasks of one call touch no byte that another of them writes.
// RUN: summa-compile %s --cpu=sse2 -o forms.ll && %{instrument} forms.ll -o forms.bc
// RUN: %{cc} -Wno-override-module %S/Inputs/tasks.c forms.bc -o tasks
// RUN: ./tasks | FileCheck %s
// CHECK-COUNT-4: status 0, {{[1-9][0-9]*}} parallel loops

// The check is awake: it sees a task that runs twice.
// RUN: not ./tasks twice 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: ThreadSanitizer: data race

// Calls share nothing.
// RUN: summa-compile %{source}/examples/sequence_pool.mlir --cpu=sse2 -o libpool.ll
// RUN: %{instrument} libpool.ll -o pool.bc
// DEFINE: %{callers} = %{source}/test/Tools/summa-compile/Inputs/threads.c
// RUN: %{cc} -Wno-override-module %{callers} pool.bc -o calls
// RUN: ./calls | FileCheck %s --check-prefix=CALLS
// CALLS: 320 of 320 calls are right

// Calls share a pool. The sanitizer cannot see how pthreadpool hands tasks over,
// so this kernel is not instrumented.
// RUN: summa-compile %{source}/examples/sequence_pool.mlir -o libpool.o
// RUN: %{cc} -DTHREADS %{callers} %{source}/lib/Runtime/ThreadPool.c libpool.o -lpthreadpool -o calls
// RUN: ./calls | FileCheck %s --check-prefix=CALLS

// Threads open a GPU, or fail to, and share and resize the Python package's pool.
// RUN: %{cc} -c %{source}/lib/Runtime/*.c
// RUN: %{cc} --driver-mode=g++ -std=c++20 -I%{source}/python/core %S/Inputs/shared.cpp \
// RUN:   %{source}/python/core/Threads.cpp ThreadPool.o Error.o Cuda.o CudaDriver.o \
// RUN:   -lpthreadpool -o shared
// RUN: ./shared | FileCheck %s --check-prefix=SHARED
// SHARED: 6400 tasks ran

!x = tensor<?x?xf32>
!v = tensor<?xf32>
!o = tensor<?xi64>
func.func @forms(%x: !x, %o: !o) -> (tensor<f32>, !v, !v, !x, !x, !x) {
  %all = summa.mean %x : (!x) -> tensor<f32>
  %rows = summa.reduce_mean %x dim [1] : (!x) -> !v
  %columns = summa.reduce_mean %x dim [0] : (!x) -> !v
  %pooled = summa.sequence_pool AVERAGE %x, %o : (!x, !o) -> !x
  %largest = summa.sequence_pool MAX %x, %o : (!x, !o) -> !x
  %spread = summa.sequence_pool_grad AVERAGE %x, %o, %pooled : (!x, !o, !x) -> !x
  return %all, %rows, %columns, %pooled, %largest, %spread : tensor<f32>, !v, !v, !x, !x, !x
}
