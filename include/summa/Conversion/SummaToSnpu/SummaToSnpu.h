//===- SummaToSnpu.h - The lowering to snpu ---------------------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SUMMATOSNPU_SUMMATOSNPU_H
#define SUMMA_CONVERSION_SUMMATOSNPU_SUMMATOSNPU_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace summa {

/// Declares createSummaToSnpuPass().
#define GEN_PASS_DECL_SUMMATOSNPUPASS
#include "summa/Conversion/SummaToSnpu/SummaToSnpu.h.inc"

/// Adds one pattern for each summa op. They work under any driver, and need the
/// snpu, arith, math and tensor dialects loaded. They report no errors: wrong
/// constant offsets, which the pass refuses, are left to the run-time check.
void populateSummaToSnpuPatterns(mlir::RewritePatternSet &patterns);

} // namespace summa

#endif // SUMMA_CONVERSION_SUMMATOSNPU_SUMMATOSNPU_H
