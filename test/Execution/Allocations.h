//===- Allocations.h - Counting the process's heap allocations --*- C++ -*-===//

#ifndef SUMMA_TEST_EXECUTION_ALLOCATIONS_H
#define SUMMA_TEST_EXECUTION_ALLOCATIONS_H

#include <cstdint>

namespace summa::test {

/// Grows with each call of malloc or its relatives, on any thread.
int64_t allocationCount();

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_ALLOCATIONS_H
