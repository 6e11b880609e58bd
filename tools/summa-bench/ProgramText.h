//===- ProgramText.h - A workload as MLIR text ------------------*- C++ -*-===//

#ifndef SUMMA_TOOLS_BENCH_PROGRAMTEXT_H
#define SUMMA_TOOLS_BENCH_PROGRAMTEXT_H

#include "Workload.h"

namespace summa::bench {

/// Which extents of x the compiler is not told. The sequence count is dynamic
/// whenever the row count is.
enum class DynamicExtents : uint8_t { None, First, All };

/// A function of the workload's one op.
std::string programText(const Workload &workload, DynamicExtents dynamic);

} // namespace summa::bench

#endif // SUMMA_TOOLS_BENCH_PROGRAMTEXT_H
