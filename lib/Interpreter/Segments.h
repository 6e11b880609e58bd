//===- Segments.h - What both dialects do with segments ---------*- C++ -*-===//

#ifndef SUMMA_INTERPRETER_SEGMENTS_H
#define SUMMA_INTERPRETER_SEGMENTS_H

#include "Interpreter/OpTable.h"

namespace summa::interpreter {

/// An uninitialised tensor with a row, shaped like those of `input`, for each
/// segment. Fails unless the offsets divide the rows of `input`.
llvm::Expected<Tensor> allocatePerSegment(ElementType type, const Tensor &input,
                                          const Tensor &offsets);

/// The greatest value in each column of each segment and, if `op` has a second
/// result, its row. An empty segment gives `ifEmpty` and row -1.
llvm::Expected<Results> maxOfSegments(mlir::Operation *op, const Tensor &input,
                                      const Tensor &offsets,
                                      long double ifEmpty);

} // namespace summa::interpreter

#endif // SUMMA_INTERPRETER_SEGMENTS_H
