//===- Candidates.h - The variants that could run a launch ------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_CANDIDATES_H
#define SUMMA_CODEGEN_CANDIDATES_H

#include "CodeGen/Schedule.h"

namespace summa::codegen {

/// The product of the reduced extents, if it is known.
std::optional<int64_t> reducedCount(const KernelShape &shape);

/// The best first, with bounds on static extents too.
Variants listCandidates(const KernelShape &shape, const Machine &machine);

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_CANDIDATES_H
