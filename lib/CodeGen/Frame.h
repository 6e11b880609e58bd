//===- Frame.h - What the code of a launch can refer to ---------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_FRAME_H
#define SUMMA_CODEGEN_FRAME_H

#include "CodeGen/Kernel.h"
#include "CodeGen/Memory.h"

namespace summa::codegen {

/// The generated counterparts of a kernel program's values outside launches.
struct Host {
  Host(Ir &ir, Value context) : ir(ir), context(context) {}

  Ir &ir;
  /// The call's SummaContext.
  Value context;
  llvm::DenseMap<Value, Value> scalars;
  llvm::DenseMap<Value, Buffer> buffers;
};

/// One variant of one launch.
struct Frame {
  Int integer(mlir::OpFoldResult number) const;
  Int extent(int axis) const { return integer(kernel.extents[axis]); }
  /// The product of the extents.
  Int count(ArrayRef<int> axes) const;
  /// The row at which a segment starts.
  Int offset(Int segment) const;
  /// The last segment of which `holds` is true, given that it is true of the
  /// first and never turns true again.
  Int findSegment(function_ref<Bool(Int)> holds) const;

  Ir &ir;
  const Host &host;
  const Kernel &kernel;
  Variant variant;
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_FRAME_H
