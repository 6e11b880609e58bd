//===- Quantized.h - The quantized types that Summa takes -------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_QUANTIZED_H
#define SUMMA_SUPPORT_QUANTIZED_H

#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace summa {

/// Per tensor, over i8, u8 or i16.
inline bool isSupportedQuantized(mlir::Type type) {
  auto uniform = llvm::dyn_cast<mlir::quant::UniformQuantizedType>(type);
  if (!uniform)
    return false;
  unsigned bits = uniform.getStorageTypeIntegralWidth();
  return bits == 8 || (bits == 16 && uniform.isSigned());
}

} // namespace summa

#endif // SUMMA_SUPPORT_QUANTIZED_H
