//===- Graph.cpp - Building nodes -----------------------------------------===//

#include "Conversion/SnpuToKernel/Graph.h"

#include "Support/Offsets.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace summa::kernel {

using Predicate = arith::CmpIPredicate;

const Node *Graph::add(Node::Kind kind, Type type, Shape shape,
                       ArrayRef<const Node *> operands) {
  storage.push_back({static_cast<int>(storage.size()), builder.getLoc(),
                     std::move(kind), type, std::move(shape),
                     SmallVector<const Node *, 2>(operands)});
  return &storage.back();
}

void Graph::requireShape(const Shape &expected, const Shape &found) {
  for (const auto [dim, extent] : llvm::enumerate(expected))
    host.requireEqual(extent, found[dim],
                      "expected extent {0} in dimension " + Twine(dim) +
                          ", found {1}");
}

const Node *Graph::source(Value buffer) {
  const auto type = cast<MemRefType>(buffer.getType());
  Shape shape;
  for (const auto [dim, extent] : llvm::enumerate(type.getShape()))
    shape.push_back(ShapedType::isDynamic(extent)
                        ? host.addSymbol(ExtentOp::create(
                              builder, builder.getI64Type(), buffer, dim))
                        : extent);
  return add(Source{buffer}, type.getElementType(), shape);
}

const Node *Graph::splat(Value scalar, const Shape &shape) {
  return add(Splat{scalar}, scalar.getType(), shape);
}

const Node *Graph::iota(int64_t dim, const Shape &shape) {
  return add(Iota{dim}, builder.getI64Type(), shape);
}

const Node *Graph::map(const ScalarOp &op, Type type,
                       ArrayRef<const Node *> operands) {
  const Shape &shape = operands.front()->shape;
  for (const Node *operand : operands.drop_front())
    requireShape(shape, operand->shape);
  return add(Map{op}, type, shape, operands);
}

const Node *Graph::convert(const Node *input, Type type) {
  if (input->type == type)
    return input;
  return map(host.conversion(input->type, type), type, input);
}

const Node *Graph::broadcast(const Node *input, ArrayRef<int64_t> dims,
                             const Shape &shape) {
  View view;
  Shape found = shape;
  for (const auto [dim, extent] : llvm::zip_equal(dims, input->shape)) {
    view.dims.push_back({dim});
    if (dim >= 0)
      found[dim] = extent;
  }
  requireShape(shape, found);
  view.keepsElements = llvm::all_of(llvm::enumerate(shape), [&](auto entry) {
    return llvm::is_contained(dims, static_cast<int64_t>(entry.index())) ||
           host.resolve(entry.value()) == 1;
  });
  return add(view, input->type, shape, input);
}

const Node *Graph::slice(const Node *input, ValueRange starts,
                         const Shape &shape) {
  View view;
  for (const auto [dim, start] : llvm::enumerate(starts)) {
    const Value size = host.toValue(shape[dim]);
    const Value extent = host.toValue(input->shape[dim]);
    const StringRef message = "expected a slice within extent {0}, found {1} "
                              "elements from {2}";
    for (const Value fits :
         {host.compare(Predicate::sge, start, host.constant(0)),
          host.compare(Predicate::sle, start, host.subtract(extent, size))})
      host.require(fits, message, {extent, size, start});
    view.dims.push_back({static_cast<int64_t>(dim),
                         start == host.constant(0) ? Value() : start});
  }
  return add(view, input->type, shape, input);
}

/// The view that pairs off the extents other than 1, if they all agree.
static std::optional<View> asView(const Shape &from, const Shape &to) {
  View view{.dims = {}, .keepsElements = true};
  size_t next = 0;
  for (const Extent &extent : from) {
    if (extent == 1) {
      view.dims.emplace_back();
      continue;
    }
    while (next < to.size() && to[next] == 1)
      ++next;
    if (next == to.size() || to[next] != extent)
      return std::nullopt;
    view.dims.push_back({static_cast<int64_t>(next++)});
  }
  if (product(ArrayRef(to).drop_front(next)) != 1)
    return std::nullopt;
  return view;
}

static Reshape asReshape(const Shape &from, const Shape &to) {
  Reshape reshape;
  for (const auto [dim, extent] : llvm::enumerate(from)) {
    Extent covered = 1;
    while (covered != extent && reshape.partOf.size() < to.size()) {
      covered = covered * to[reshape.partOf.size()];
      reshape.partOf.push_back(static_cast<int64_t>(dim));
    }
    if (covered != extent)
      return {};
  }
  if (from.empty() ||
      product(ArrayRef(to).drop_front(reshape.partOf.size())) != 1)
    return {};
  reshape.partOf.resize(to.size(), static_cast<int64_t>(from.size()) - 1);
  return reshape;
}

const Node *Graph::reshape(const Node *input, const Shape &shape) {
  if (const auto *splat = input->as<Splat>())
    return add(*splat, input->type, shape);
  if (input->as<Reshape>())
    return reshape(input->operands[0], shape);
  const Shape from = host.resolve(input->shape);
  const Shape to = host.resolve(shape);
  if (const std::optional<View> view = asView(from, to))
    return add(*view, input->type, shape, input);
  const Reshape kind = asReshape(from, to);
  if (kind.partOf.empty())
    if (const Node *moved = reshapeLeaves(input, shape))
      return moved;
  return add(kind, input->type, shape, input);
}

const Node *Graph::reshapeLeaves(const Node *input, const Shape &shape) {
  constexpr size_t kMaxMoved = 32;
  if (!input->as<Map>())
    return nullptr;
  llvm::SetVector<const Node *> reached;
  reached.insert(input);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Node *node = reached[next];
    if (node->as<Map>() && reached.size() <= kMaxMoved)
      reached.insert_range(node->operands);
    else if (!node->as<Splat>() && !node->as<Source>() &&
             !(node->as<Reshape>() && node->operands[0]->as<Source>()))
      return nullptr;
  }

  SmallVector<const Node *> order = reached.takeVector();
  llvm::sort(order, [](auto *lhs, auto *rhs) { return lhs->id < rhs->id; });
  DenseMap<const Node *, const Node *> moved;
  for (const Node *node : order) {
    const Node *twin = node->as<Map>()
                           ? add(node->kind, node->type, shape,
                                 llvm::map_to_vector(node->operands,
                                                     [&](auto *operand) {
                                                       return moved.at(operand);
                                                     }))
                           : reshape(node, shape);
    moved[node] = twin;
  }
  return moved.at(input);
}

const Node *Graph::concat(ArrayRef<const Node *> inputs, int64_t dim) {
  if (inputs.size() == 1)
    return inputs.front();
  Shape shape = inputs.front()->shape;
  SmallVector<Value> starts = {host.constant(0)};
  for (const Node *input : inputs) {
    shape[dim] = input->shape[dim];
    requireShape(shape, input->shape);
    starts.push_back(host.add(starts.back(), host.toValue(shape[dim])));
    // A sum that has wrapped may be positive again after the next input.
    if (starts.size() > 2)
      host.require(
          host.compare(Predicate::sge, starts.back(), host.constant(0)),
          "expected joined extents that fit i64, found more", {});
  }
  shape[dim] = host.toExtent(starts.pop_back_val());
  host.requireCountable(shape);

  SmallVector<const Node *> pieces;
  for (const auto [input, start] : llvm::zip_equal(inputs, starts))
    pieces.push_back(
        add(Piece{dim, start, shape}, input->type, input->shape, input));
  return add(Concat{}, inputs.front()->type, shape, pieces);
}

const Node *Graph::copy(const Node *input) {
  return broadcast(input, llvm::to_vector(llvm::seq(input->rank())),
                   input->shape);
}

Shape Graph::withRows(const Node *node, const Extent &rows) {
  Shape shape = node->shape;
  shape.front() = rows;
  host.requireCountable(shape);
  return shape;
}

const Node *Graph::gather(const Node *table, const Node *indices) {
  return add(Gather{}, table->type, withRows(table, indices->shape.front()),
             {table, convert(indices, builder.getI64Type())});
}

const Node *Graph::transpose(const Node *input, ArrayRef<int64_t> order) {
  View view;
  view.dims.resize(order.size());
  Shape shape;
  for (const auto [dim, source] : llvm::enumerate(order)) {
    view.dims[source].follows = static_cast<int64_t>(dim);
    shape.push_back(input->shape[source]);
  }
  return add(view, input->type, shape, input);
}

const Node *Graph::pad(const Node *input, ArrayRef<int64_t> amounts,
                       Value value) {
  Shape shape = input->shape;
  for (auto [extent, amount] : llvm::zip_equal(shape, amounts))
    if (amount != 0)
      extent =
          host.toExtent(host.add(host.toValue(extent), host.constant(amount)));
  host.requireCountable(shape);
  return add(Pad{value}, input->type, shape, input);
}

const Node *Graph::fold(Combiner combiner, const Node *input,
                        ArrayRef<int64_t> axes) {
  Shape kept;
  bool combines = false;
  for (const int64_t dim : llvm::seq(input->rank())) {
    if (llvm::is_contained(axes, dim))
      combines |= host.resolve(input->shape[dim]) != 1;
    else
      kept.push_back(input->shape[dim]);
  }
  if (!combines)
    return reshape(input, kept);
  // The input may be empty while its kept extents are huge.
  host.requireCountable(kept);
  return add(Fold{combiner, SmallVector<int64_t>(axes)}, input->type, kept,
             input);
}

const Node *Graph::foldSegments(Combiner combiner, const Node *input,
                                const Node *offsets) {
  checkOffsets(offsets, input->shape.front());
  return add(Fold{combiner, {}}, input->type,
             withRows(input, segmentCount(offsets)), {input, offsets});
}

const Node *Graph::foldRow(const Node *max) {
  return add(FoldRow{}, builder.getI64Type(), max->shape, max);
}

const Node *Graph::spread(const Node *input, const Node *offsets,
                          const Extent &rows) {
  host.requireEqual(segmentCount(offsets), input->shape.front(),
                    "expected one row for each of {0} segments, found {1}");
  checkOffsets(offsets, rows);
  return add(Spread{}, input->type, withRows(input, rows), {input, offsets});
}

Extent Graph::segmentCount(const Node *offsets) {
  const Value count = host.toValue(offsets->shape.front());
  host.require(host.compare(Predicate::sge, count, host.constant(1)),
               "expected at least one offset, found none", {});
  return host.addSymbol(host.subtract(count, host.constant(1)));
}

std::pair<const Node *, const Node *>
Graph::segmentBounds(const Node *offsets) {
  const Shape shape = {segmentCount(offsets)};
  return {add(View{{{0}}}, offsets->type, shape, offsets),
          add(View{{{0, host.constant(1)}}}, offsets->type, shape, offsets)};
}

void Graph::check(const Node *condition, StringRef message,
                  ArrayRef<const Node *> values) {
  SmallVector<const Node *> operands = {condition};
  for (const Node *value : values) {
    requireShape(condition->shape, value->shape);
    operands.push_back(convert(value, builder.getI64Type()));
  }
  add(Check{message.str()}, condition->type, condition->shape, operands);
}

void Graph::checkOffsets(const Node *offsets, const Extent &rows) {
  SmallVector<Extent, 1> &checked = checkedOffsets[offsets];
  if (llvm::is_contained(host.resolve(checked), host.resolve(rows)))
    return;
  checked.push_back(rows);

  const Type i64 = builder.getI64Type();
  const auto holds = [&](Predicate predicate, const Node *lhs,
                         const Node *rhs) {
    return map(host.comparison(predicate), builder.getI1Type(), {lhs, rhs});
  };
  const auto offsetAt = [&](Value index) {
    return convert(add(View{{{-1, index}}}, offsets->type, {}, offsets), i64);
  };

  const Node *first = offsetAt(Value());
  check(holds(Predicate::eq, first, splat(host.constant(0), {})),
        kWrongFirstOffset, first);

  const Node *last = offsetAt(host.toValue(segmentCount(offsets)));
  const Node *rowCount = splat(host.toValue(rows), {});
  check(holds(Predicate::eq, last, rowCount), kWrongLastOffset,
        {rowCount, last});

  const auto [starts, ends] = segmentBounds(offsets);
  check(holds(Predicate::sle, starts, ends), kDecreasingOffsets,
        {iota(0, starts->shape), starts, ends});
}

} // namespace summa::kernel
