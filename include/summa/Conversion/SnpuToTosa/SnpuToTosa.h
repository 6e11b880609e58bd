//===- SnpuToTosa.h - The export to TOSA ------------------------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SNPUTOTOSA_SNPUTOTOSA_H
#define SUMMA_CONVERSION_SNPUTOTOSA_SNPUTOTOSA_H

#include "mlir/Pass/Pass.h"

namespace summa {

/// Declares createSnpuToTosaPass().
#define GEN_PASS_DECL_SNPUTOTOSAPASS
#include "summa/Conversion/SnpuToTosa/SnpuToTosa.h.inc"

} // namespace summa

#endif // SUMMA_CONVERSION_SNPUTOTOSA_SNPUTOTOSA_H
