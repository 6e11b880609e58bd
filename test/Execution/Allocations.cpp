//===- Allocations.cpp - Counting the process's heap allocations ----------===//

#include "Allocations.h"

#include "llvm/Support/Compiler.h"

#include <atomic>
#include <cerrno>
#include <cstddef>

static std::atomic<int64_t> allocations;

int64_t summa::test::allocationCount() { return allocations; }

// These names, and their parameters' in its headers, are the C library's.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-*)
extern "C" {
#if LLVM_ADDRESS_SANITIZER_BUILD

void __sanitizer_malloc_hook(const volatile void *, size_t) { ++allocations; }

#else

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

void *malloc(size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) noexcept {
  ++allocations;
  return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) noexcept {
  ++allocations;
  return __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size) noexcept {
  ++allocations;
  return __libc_memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) noexcept {
  *memory = aligned_alloc(alignment, size);
  return *memory ? 0 : ENOMEM;
}

#endif
}
// NOLINTEND(bugprone-reserved-identifier,readability-*)
