//===- Candidates.h - The variants that could run a launch ------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_CANDIDATES_H
#define SUMMA_CODEGEN_CANDIDATES_H

#include "CodeGen/Schedule.h"

#include <limits>

namespace summa::codegen {

/// The `most` of a bound that has none.
inline constexpr int64_t kUnbounded = std::numeric_limits<int64_t>::max();

/// The product of the reduced extents, if it is known.
std::optional<int64_t> reducedCount(const KernelShape &shape);

/// The best first, with bounds on static extents too.
Variants listCandidates(const KernelShape &shape, const Machine &machine);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_CANDIDATES_H
