//===- Frame.h - What the code of a launch can refer to ---------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_FRAME_H
#define SUMMA_CODEGEN_FRAME_H

#include "CodeGen/Kernel.h"
#include "CodeGen/Step.h"

namespace summa::codegen {

/// One variant of one launch.
struct Frame {
  Int integer(mlir::OpFoldResult number) const;
  /// In a block, indices count from the start of its window.
  Int extent(int axis) const;
  /// Null unless the axis is blocked.
  const Scope::Range *window(int axis) const;
  /// The launch's shape, as far as the window shows it.
  KernelShape shape() const;
  /// The product of the extents.
  Int count(ArrayRef<int> axes) const;
  /// Whether the extents lie within the bounds of the variant.
  Bool suitsVariant() const;
  /// A dense space is one segment.
  Int segments() const { return kernel.isRagged() ? extent(kSegmentAxis) : 1; }
  /// The row at which a segment starts.
  Int offset(Int segment) const;
  /// The last segment of which `holds` is true, given that it is true of the
  /// first and never turns true again.
  Int findSegment(function_ref<Bool(Int)> holds) const;

  Ir &ir;
  const Host &host;
  const Kernel &kernel;
  Variant variant;
  Scope scope = {};
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_FRAME_H
