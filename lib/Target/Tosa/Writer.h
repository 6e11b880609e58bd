//===- Writer.h - Writing a TOSA 1.0 flatbuffer -----------------*- C++ -*-===//

#ifndef SUMMA_TARGET_TOSA_WRITER_H
#define SUMMA_TARGET_TOSA_WRITER_H

#include "Execution/Signature.h"

namespace summa {

/// The file for `graph`, which --snpu-to-tosa made of a function of
/// `signature`. Reports a diagnostic if the file would be too large.
mlir::FailureOr<std::string> writeTosa(mlir::func::FuncOp graph,
                                       const Signature &signature);

} // namespace summa

#endif // SUMMA_TARGET_TOSA_WRITER_H
