//===- Kernel.cpp - What a launch does, by axis ---------------------------===//

#include "CodeGen/Kernel.h"

#include "CodeGen/LaneUse.h"
#include "CodeGen/Layout.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace summa::kernel;

namespace summa::codegen {

Kernel::Kernel(LaunchOp launch)
    : extents(launch.getExtents()), offsets(launch.getOffsets()),
      body(launch.getBody()) {
  for (const int axis : llvm::seq(lastAxis() + 1))
    (llvm::is_contained(launch.getReduced(), axis) ? reduced : kept)
        .push_back(axis);
  for (const int64_t axis : launch.getBlocked().value_or(ArrayRef<int64_t>()))
    blocked.push_back(static_cast<int>(axis));
  for (Operation &op : *body)
    analyse(op);

  for (FoldOp fold : folds)
    perPoint.push_back(fold.getInput());
  if (!folds.empty())
    return;
  perPoint = stored;
  for (AssertOp check : asserts)
    perPoint.push_back(check.getCondition());
}

void Kernel::analyse(Operation &op) {
  AxisSet axes = 0;
  if (auto position = dyn_cast<PositionOp>(op)) {
    SmallVector<OpFoldResult> steps = position.getStrides();
    // Any stride serves an extent of 1; this one makes the rows flat.
    if (isRagged() && isOneInteger(extents.back()) &&
        isOneInteger(steps[kRaggedAxis]))
      steps.back() = steps[kRaggedAxis];
    for (const auto [axis, step] : llvm::enumerate(steps))
      if (!isZeroInteger(step))
        axes |= setOf(static_cast<int>(axis));
    strides[position] = steps;
  } else if (auto fold = dyn_cast<FoldOp>(op)) {
    folds.push_back(fold);
    for (const int axis : kept)
      axes |= setOf(axis);
  } else if (auto store = dyn_cast<StoreOp>(op)) {
    stores.push_back(store);
    stored.push_back(store.getValue());
  } else if (auto check = dyn_cast<AssertOp>(op)) {
    asserts.push_back(check);
  } else {
    for (const Value operand : op.getOperands())
      axes |= axesOf(operand);
  }
  for (const Value result : op.getResults())
    dependence[result] = axes;
}

bool Kernel::hasFirstMax() const {
  return llvm::any_of(folds, [](FoldOp fold) {
    return fold.getCombiner() == Combiner::FirstMax;
  });
}

SmallVector<Value> Kernel::frontier(ArrayRef<Value> roots, AxisSet axes) const {
  SmallVector<Value> found;
  llvm::SetVector<Value> seen(roots.begin(), roots.end());
  for (size_t next = 0; next < seen.size(); ++next) {
    Value value = seen[next];
    Operation *op = value.getDefiningOp();
    if (value.getParentBlock() != body || isa<PositionOp, FoldOp>(op))
      continue;
    if ((axesOf(value) & ~axes) == 0)
      found.push_back(value);
    else
      seen.insert_range(op->getOperands());
  }
  return found;
}

SmallVector<Operation *> Kernel::opsBehind(ArrayRef<Value> roots) const {
  SmallVector<Operation *> ops;
  llvm::SetVector<Value> seen(roots.begin(), roots.end());
  for (size_t next = 0; next < seen.size(); ++next)
    if (Value value = seen[next];
        value.getParentBlock() == body && !value.getDefiningOp<FoldOp>())
      seen.insert_range(ops.emplace_back(value.getDefiningOp())->getOperands());
  return ops;
}

SmallVector<LoadOp> Kernel::rowGathers(int axis) const {
  SmallVector<LoadOp> gathers;
  for (LoadOp load : body->getOps<LoadOp>())
    if ((axesOf(load.getOffset()) & (setOf(axis) | setOf(lastAxis()))) ==
            setOf(axis) &&
        isOneInteger(stridesOf(load.getPosition()).back()))
      gathers.push_back(load);
  return gathers;
}

bool Kernel::isFlat(Operation *op) const {
  const int rows = reduced.back();
  const AxisSet plane = setOf(rows) | setOf(lastAxis());
  if (auto load = dyn_cast<LoadOp>(op))
    return !load.getGuard() && (axesOf(load.getOffset()) & plane) == 0;
  if (!isa<PositionOp>(op) || (axesOf(op->getResult(0)) & plane) == 0)
    return true;
  const ArrayRef<OpFoldResult> steps = stridesOf(op->getResult(0));
  return isOneInteger(steps.back()) &&
         isEqualConstantIntOrValue(steps[rows], extents.back());
}

KernelShape Kernel::shape() const {
  KernelShape shape;
  for (const auto [axis, extent] : llvm::enumerate(extents))
    shape.axes.push_back(
        {getConstantIntValue(extent), llvm::is_contained(reduced, axis)});
  shape.isRagged = isRagged();
  shape.hasFirstMax = hasFirstMax();
  shape.gathersRows = lastAxis() > 0 && !rowGathers(lastAxis() - 1).empty();

  const auto access = [&](Type type, bool isPerPoint) {
    const int64_t bytes = storageBytes(type);
    shape.narrowestBytes = std::min(shape.narrowestBytes, bytes);
    shape.laneBytes = std::max(shape.laneBytes, bytes);
    shape.pointBytes += isPerPoint ? bytes : 0;
  };
  const SmallVector<Operation *> ops = pointOps();
  const AxisSet rows = folds.empty() && !isRagged() ? 0 : setOf(reduced.back());
  for (Operation *op : ops)
    if (auto load = dyn_cast<LoadOp>(op);
        load && axesOf(load) & setOf(lastAxis()))
      access(load.getType(), (axesOf(load) & rows) == rows);
  for (FoldOp fold : folds) {
    access(termType(fold), false);
    shape.partialBytes += storageBytes(fold.getResult().getType()) +
                          (fold.getRow() ? sizeof(int64_t) : 0);
  }
  const AxisSet plane = setOf(std::max(lastAxis() - 1, 0)) | setOf(lastAxis());
  const auto repeats = [&](Value value) {
    return (axesOf(value) & plane) != plane;
  };
  shape.isFill =
      folds.empty() && !stores.empty() && llvm::all_of(perPoint, repeats);
  if (folds.empty())
    for (StoreOp store : stores)
      access(store.getValue().getType(), true);
  else
    shape.isFlat = llvm::all_of(ops, [&](Operation *op) { return isFlat(op); });
  shape.pointBytes = std::max<int64_t>(shape.pointBytes, 1);
  describeLaneUse(*this, shape);
  describeLayout(*this, shape);
  return shape;
}

} // namespace summa::codegen
