//===- Frame.cpp - What the code of a launch can refer to -----------------===//

#include "CodeGen/Frame.h"

using namespace mlir;

namespace summa::codegen {

Int Frame::integer(OpFoldResult number) const {
  if (const auto known = dyn_cast<Attribute>(number))
    return cast<IntegerAttr>(known).getInt();
  return {ir, host.scalars.at(cast<Value>(number))};
}

const Scope::Range *Frame::window(int axis) const {
  for (const auto [blocked, range] : llvm::zip(kernel.blocked, scope.window))
    if (blocked == axis)
      return &range;
  return nullptr;
}

Int Frame::extent(int axis) const {
  const Scope::Range *range = window(axis);
  return range ? range->length : integer(kernel.extents[axis]);
}

KernelShape Frame::shape() const {
  KernelShape shape = kernel.shape();
  shape.isInBlock = !scope.window.empty();
  shape.maySplit = !scope.isNested.is(true);
  for (const auto [axis, range] : llvm::zip(kernel.blocked, scope.window)) {
    const Int whole = integer(kernel.extents[axis]);
    if (!(range.length == whole).is(true)) {
      shape.isFlat &= axis != kernel.lastAxis();
      shape.flatAxes = std::min(shape.flatAxes, kernel.lastAxis() + 1 - axis);
    }
    shape.axes[axis].extent = range.length.isStatic()
                                  ? std::optional(range.length.get())
                                  : std::nullopt;
  }
  return shape;
}

Int Frame::count(ArrayRef<int> axes) const {
  Int product = 1;
  for (const int axis : axes)
    product = product * extent(axis);
  return product;
}

Bool Frame::suitsVariant() const {
  Bool suits = true;
  for (const Bound &bound : variant.bounds) {
    Int product = extent(bound.firstAxis);
    // What is large enough, or too large, stays so and cannot overflow.
    const int64_t cap = bound.most == kUnbounded ? bound.least : bound.most + 1;
    for (const int axis : llvm::seq(bound.firstAxis + 1, bound.endAxis)) {
      const Int before = min(product, cap);
      product = before * min(extent(axis), cap);
    }
    if (bound.isPerSegment)
      product = product / max(segments(), 1);
    suits = suits & (product >= bound.least);
    suits = suits & (product <= bound.most);
  }
  return suits;
}

Int Frame::offset(Int segment) const {
  const Value stored = host.buffers.at(kernel.offsets).load(ir, segment, 1);
  return {ir, ir.resize(stored, ir.getI64Type())};
}

Int Frame::findSegment(function_ref<Bool(Int)> holds) const {
  const Variable found(ir, 0);
  const Variable candidates(ir, extent(kSegmentAxis));
  ir.repeat([&] {
    const Int half = candidates.get() / 2;
    const Int middle = found.get() + half;
    const Bool isLater = holds(middle);
    found.set(choose(isLater, middle, found.get()));
    candidates.set(candidates.get() - half);
    return candidates.get() > 1;
  });
  return found.get();
}

} // namespace summa::codegen
