//===- LaunchBuilder.h - From a fused group to a launch ---------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SNPUTOKERNEL_LAUNCHBUILDER_H
#define SUMMA_CONVERSION_SNPUTOKERNEL_LAUNCHBUILDER_H

#include "Conversion/SnpuToKernel/Fusion.h"

namespace summa::kernel {

/// The buffer of each node that has one.
using BufferMap = llvm::DenseMap<const Node *, mlir::Value>;

/// Appends the launch that does a group's work, with as few axes as its
/// accesses allow. Appends nothing if that work is known to be none.
void buildLaunch(const Group &group, const FusionPlan &plan,
                 const BufferMap &buffers, mlir::ImplicitLocOpBuilder &builder,
                 HostValues &host);

} // namespace summa::kernel

#endif // SUMMA_CONVERSION_SNPUTOKERNEL_LAUNCHBUILDER_H
