//===- LaunchBuilder.cpp - From a fused group to a launch -----------------===//

#include "Conversion/SnpuToKernel/LaunchBuilder.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace summa::kernel {
namespace {

/// An index into one dimension: the point's index on `axis`, plus `start`.
struct Subscript {
  /// -1 for none.
  int64_t axis = -1;
  /// Null for 0.
  Value start = nullptr;
  bool operator==(const Subscript &) const = default;
};
using Subscripts = SmallVector<Subscript>;

struct Axis {
  Extent extent;
  bool isReduced = false;
};

/// A position op whose strides wait for the axes to be merged.
struct Position {
  PositionOp op;
  Shape strides;
};

class LaunchBuilder {
public:
  LaunchBuilder(const Group &group, const FusionPlan &plan,
                const BufferMap &buffers, ImplicitLocOpBuilder &outside,
                HostValues &host)
      : group(group), plan(plan), buffers(buffers), outside(outside),
        host(host), inside(outside.getContext()) {}

  void build();

private:
  void layOutAxes();
  void buildRoot(const Node *root);
  void mergeAxes();
  void eraseAxis(size_t axis);
  void finish();

  Value element(const Node *node, const Subscripts &at);
  Value compute(const Node *node, const Subscripts &at);
  Value computeGather(const Node *node, const Subscripts &at);
  Value computePad(const Node *node, const Subscripts &at);
  Value indexOf(const Subscript &subscript);
  FoldOp computeFold(const Node *node);
  Value load(const Node *node, const Subscripts &at, Value guard = nullptr);
  /// The position and offset (or null) of an element in a compact buffer.
  std::pair<Value, Value> address(const Shape &shape, const Subscripts &at);
  Value position(const Shape &strides);
  Value add(Value lhs, Value rhs);

  const Group &group;
  const FusionPlan &plan;
  const BufferMap &buffers;
  ImplicitLocOpBuilder &outside;
  HostValues &host;

  Region body;
  OpBuilder inside;
  SmallVector<Axis> axes;
  /// Subscripts that span the space: of a fold's input, or a sweep's root.
  Subscripts everyPoint;
  /// Subscripts of a fold's result.
  Subscripts keptPoint;
  SmallVector<Position> positions;
  DenseMap<const Node *, SmallVector<std::pair<Subscripts, Value>, 1>> elements;
  DenseMap<const Node *, FoldOp> folds;
};

void LaunchBuilder::layOutAxes() {
  const Node *span = group.fold ? group.fold->operands[0] : group.roots.front();
  if (group.offsets) {
    const Value count = host.toValue(group.offsets->shape.front());
    axes.push_back(
        {host.resolve(host.addSymbol(host.subtract(count, host.constant(1))))});
    keptPoint.push_back({0});
  }
  for (const int64_t dim : llvm::seq(span->rank())) {
    const bool isReduced =
        group.offsets
            ? dim == 0
            : group.fold &&
                  llvm::is_contained(group.fold->as<Fold>()->axes, dim);
    everyPoint.push_back({static_cast<int64_t>(axes.size())});
    if (!isReduced)
      keptPoint.push_back(everyPoint.back());
    axes.push_back({host.resolve(span->shape[dim]), isReduced});
  }
  // Stays only where a launch would otherwise lack an inner axis.
  axes.push_back({1});
}

Value LaunchBuilder::add(Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  return arith::AddIOp::create(inside, outside.getLoc(), lhs, rhs);
}

Value LaunchBuilder::position(const Shape &strides) {
  for (Position &existing : positions)
    if (existing.strides == strides)
      return existing.op;
  auto op = PositionOp::create(inside, outside.getLoc(), inside.getI64Type(),
                               ValueRange(), ArrayRef<int64_t>());
  positions.push_back({op, strides});
  return op;
}

std::pair<Value, Value> LaunchBuilder::address(const Shape &shape,
                                               const Subscripts &at) {
  Shape strides(axes.size());
  Value offset;
  Extent stride = 1;
  for (const size_t dim : llvm::reverse(llvm::seq(shape.size()))) {
    if (at[dim].axis >= 0)
      strides[at[dim].axis] = stride;
    if (const Value start = at[dim].start)
      offset = add(offset, inside.createOrFold<arith::MulIOp>(
                               outside.getLoc(), start, host.toValue(stride)));
    stride = stride * host.resolve(shape[dim]);
  }
  return {position(strides), offset};
}

Value LaunchBuilder::load(const Node *node, const Subscripts &at, Value guard) {
  const auto [position, offset] = address(node->shape, at);
  return LoadOp::create(inside, node->loc, node->type, buffers.at(node),
                        position, offset, guard);
}

Value LaunchBuilder::element(const Node *node, const Subscripts &at) {
  const bool isFinish =
      group.fold && plan.placements[node->id].fold == group.fold;
  // A finish has one element per kept point, however it is spelled.
  for (const auto &[known, value] : elements[node])
    if (isFinish || known == at)
      return value;
  const bool isComputed =
      isFinish || node == group.roots.front() || !buffers.contains(node);
  const Value value = isComputed ? compute(node, at) : load(node, at);
  elements[node].emplace_back(at, value);
  return value;
}

Value LaunchBuilder::compute(const Node *node, const Subscripts &at) {
  if (const auto *splat = node->as<Splat>())
    return splat->scalar;
  if (const auto *iota = node->as<Iota>())
    return indexOf(at[iota->dim]);
  if (const auto *map = node->as<Map>()) {
    const auto operands = llvm::map_to_vector(
        node->operands, [&](const Node *input) { return element(input, at); });
    return map->op.create(inside, node->loc, node->type, operands);
  }
  if (const auto *view = node->as<View>()) {
    Subscripts inner;
    for (const View::Dim &dim : view->dims) {
      const Subscript outer = dim.follows < 0 ? Subscript() : at[dim.follows];
      inner.push_back({outer.axis, add(outer.start, dim.start)});
    }
    return element(node->operands[0], inner);
  }
  if (node->as<Spread>()) {
    Subscripts inner = at;
    inner.front() = keptPoint.front();
    return element(node->operands[0], inner);
  }
  if (node->as<Gather>())
    return computeGather(node, at);
  if (node->as<Pad>())
    return computePad(node, at);
  if (node->as<FoldRow>())
    return computeFold(node->operands[0]).getRow();
  return computeFold(node).getResult();
}

Value LaunchBuilder::computeGather(const Node *node, const Subscripts &at) {
  const Node *table = node->operands[0];
  const Value row = element(node->operands[1], {at.front()});
  // Unsigned, so that it fails negative rows too.
  const Value exists =
      arith::CmpIOp::create(inside, node->loc, arith::CmpIPredicate::ult, row,
                            host.toValue(table->shape.front()));
  Subscripts inner = at;
  inner.front() = {-1, row};
  return load(table, inner, exists);
}

Value LaunchBuilder::indexOf(const Subscript &subscript) {
  const auto [position, offset] = address({1}, {subscript});
  return add(position, offset);
}

Value LaunchBuilder::computePad(const Node *node, const Subscripts &at) {
  const Node *input = node->operands[0];
  Value exists;
  for (const auto [subscript, inner, outer] :
       llvm::zip_equal(at, input->shape, node->shape)) {
    if (inner == outer)
      continue;
    const Value isInside =
        arith::CmpIOp::create(inside, node->loc, arith::CmpIPredicate::slt,
                              indexOf(subscript), host.toValue(inner));
    exists = exists ? arith::AndIOp::create(inside, node->loc, exists, isInside)
                    : isInside;
  }
  const Value value = load(input, at, exists);
  if (!exists)
    return value;
  return arith::SelectOp::create(inside, node->loc, exists, value,
                                 node->as<Pad>()->value);
}

FoldOp LaunchBuilder::computeFold(const Node *node) {
  if (const FoldOp known = folds.lookup(node))
    return known;
  const Combiner combiner = node->as<Fold>()->combiner;
  const Value input = element(node->operands[0], everyPoint);
  const Type row =
      combiner == Combiner::FirstMax ? inside.getI64Type() : Type();
  return folds[node] = FoldOp::create(inside, node->loc, node->type, row,
                                      combiner, input);
}

void LaunchBuilder::buildRoot(const Node *root) {
  if (const auto *check = root->as<Check>()) {
    const auto operands =
        llvm::map_to_vector(root->operands, [&](const Node *operand) {
          return element(operand, everyPoint);
        });
    AssertOp::create(inside, root->loc, operands.front(), check->message,
                     ArrayRef(operands).drop_front());
    return;
  }
  Subscripts at = everyPoint;
  if (group.fold) {
    at.clear();
    for (const int64_t dim : plan.placements[root->id].foldDims)
      at.push_back(dim < 0 ? Subscript() : keptPoint[dim]);
  }
  const Value value = element(root, at);
  StoreOp::create(inside, root->loc, value, buffers.at(root),
                  address(root->shape, at).first);
}

void LaunchBuilder::eraseAxis(size_t axis) {
  axes.erase(axes.begin() + axis);
  for (Position &position : positions)
    position.strides.erase(position.strides.begin() + axis);
}

void LaunchBuilder::mergeAxes() {
  const size_t first = group.offsets ? 2 : 0;
  const auto isOnlyReduced = [&](size_t axis) {
    return axes[axis].isReduced &&
           llvm::count_if(axes, std::mem_fn(&Axis::isReduced)) == 1;
  };
  for (size_t axis = axes.size(); axis-- > first;)
    if (axes[axis].extent == 1 && axes.size() > first + 1 &&
        !isOnlyReduced(axis))
      eraseAxis(axis);

  for (size_t minor = axes.size() - 1; minor > first; --minor) {
    const size_t major = minor - 1;
    const auto isContiguous = [&](const Position &position) {
      return position.strides[major] ==
             position.strides[minor] * axes[minor].extent;
    };
    if (axes[major].isReduced == axes[minor].isReduced &&
        llvm::all_of(positions, isContiguous)) {
      axes[minor].extent = axes[major].extent * axes[minor].extent;
      eraseAxis(major);
    }
  }
}

void LaunchBuilder::finish() {
  const auto split = [&](ArrayRef<Extent> extents) {
    return decomposeMixedValues(llvm::map_to_vector(
        extents, [&](const Extent &item) { return host.toFoldResult(item); }));
  };
  for (Position &position : positions) {
    const auto [fixed, dynamic] = split(position.strides);
    position.op.setStaticStrides(fixed);
    position.op.getDynamicStridesMutable().assign(dynamic);
  }

  Shape extents;
  SmallVector<int64_t> reduced;
  for (const auto [index, axis] : llvm::enumerate(axes)) {
    extents.push_back(axis.extent);
    if (axis.isReduced)
      reduced.push_back(static_cast<int64_t>(index));
  }
  const auto [fixed, dynamic] = split(extents);
  LaunchOp::create(outside, dynamic, fixed, reduced,
                   buffers.lookup(group.offsets))
      .getRegion()
      .takeBody(body);
}

void LaunchBuilder::build() {
  outside.setLoc((group.fold ? group.fold : group.roots.front())->loc);
  layOutAxes();
  if (llvm::any_of(axes, [](const Axis &axis) {
        return !axis.isReduced && axis.extent == 0;
      }))
    return;
  inside.createBlock(&body);
  for (const Node *root : group.roots)
    buildRoot(root);
  mergeAxes();
  finish();
}

} // namespace

void buildLaunch(const Group &group, const FusionPlan &plan,
                 const BufferMap &buffers, ImplicitLocOpBuilder &builder,
                 HostValues &host) {
  LaunchBuilder(group, plan, buffers, builder, host).build();
}

} // namespace summa::kernel
