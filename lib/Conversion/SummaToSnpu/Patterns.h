//===- Patterns.h - The lowering's two families of patterns -----*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SUMMATOSNPU_PATTERNS_H
#define SUMMA_CONVERSION_SUMMATOSNPU_PATTERNS_H

#include "mlir/IR/PatternMatch.h"

namespace summa {

/// mean, reduce_mean, reduce_p and the gradients of the means.
void populateReductionPatterns(mlir::RewritePatternSet &patterns);

/// sequence_pool and its gradient.
void populateSequencePatterns(mlir::RewritePatternSet &patterns);

} // namespace summa

#endif // SUMMA_CONVERSION_SUMMATOSNPU_PATTERNS_H
