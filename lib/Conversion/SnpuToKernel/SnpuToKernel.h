//===- SnpuToKernel.h - From snpu to fused launches -------------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SNPUTOKERNEL_SNPUTOKERNEL_H
#define SUMMA_CONVERSION_SNPUTOKERNEL_SNPUTOKERNEL_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace summa {

/// Replaces each snpu function of a module by a kernel program of the same
/// name. Internal, like the kernel dialect.
std::unique_ptr<mlir::Pass> createSnpuToKernelPass();

} // namespace summa

#endif // SUMMA_CONVERSION_SNPUTOKERNEL_SNPUTOKERNEL_H
