//===- RandomGraphs.cpp - Random programs that invite fusion --------------===//

#include "RandomGraphs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace summa::test {

using llvm::formatv;

namespace {
struct Node : Value {
  /// Relative to the interpreter's value; 0 means the same bits.
  Number error = 0;
};

/// A reduction that was written, which a later op may undo.
struct Origin {
  Node input;
  Extents result;
  /// Of a dense reduction; a pool has offsets instead.
  std::optional<Axes> axes;
  Value offsets;
};

class GraphWriter {
public:
  GraphWriter(uint64_t seed, Scale scale, const Backend &backend)
      : random(seed), scale(scale), backend(backend) {}

  RandomGraph write();

private:
  Extent extent(int64_t size) { return {size, random.oneIn(dynamicOdds)}; }
  Number rounding() const { return isFloat(type) ? 2 * unitRoundoff(type) : 0; }
  Number summing(int64_t length) const {
    return isFloat(type) ? backend.relativeBound(type, length) + rounding() : 0;
  }
  Node argument(const Extents &shape);
  Node splat(const Node &like);
  Node broadcast(const Node &source, ArrayRef<int64_t> dims, const Node &like);
  Node partner(const Node &node);
  Node arithmetic(const Node &node);
  Node select(const Node &node);
  Node scaled(const Node &node);
  Node reduce(const Node &node);
  Node pool(const Node &node);
  Node spread(const Node &node);
  Node rearrange(const Node &node);
  Node step(const Node &node);

  Random random;
  Scale scale;
  const Backend &backend;
  Builder builder;
  ElementType type = random.pick({F32, F32, F32, F64, I32, I64});
  int64_t dynamicOdds = random.pick({1, 2, 1000});
  std::vector<Node> nodes;
  std::vector<Origin> origins;
};
} // namespace

Node GraphWriter::argument(const Extents &shape) {
  const ElementType stored =
      type == F32 ? random.pick({F32, F32, F16, BF16}) : type;
  Value value =
      builder.argument(generate(stored, sizesOf(shape),
                                [&](int64_t) -> Number {
                                  return isFloat(type)
                                             ? random.real(0.5, 2)
                                             : random.between(-20, 50);
                                }),
                       shape);
  if (stored != type)
    value = builder.cast("arith.extf", value, type);
  return nodes.emplace_back(Node{value});
}

Node GraphWriter::splat(const Node &like) {
  const std::string number = isFloat(type) ? "0.75" : "3";
  const std::string sizes = builder.dynamicExtents(like);
  const std::string text =
      sizes.empty() ? "arith.constant dense<" + number + ">"
                    : formatv("tensor.splat {0}[{1}]",
                              builder.line("arith.constant " + number + " : " +
                                           toString(type)),
                              sizes)
                          .str();
  return {{builder.line(text + " : " + like.typeText()), type, like.shape}};
}

Node GraphWriter::broadcast(const Node &source, ArrayRef<int64_t> dims,
                            const Node &like) {
  const std::string sizes = builder.dynamicExtents(like);
  return {builder.op("snpu.broadcast", source,
                     "dims " + listText(dims) +
                         (sizes.empty() ? "" : " sizes [" + sizes + "]"),
                     like.shape),
          source.error};
}

/// Another value of the shape of `node`.
Node GraphWriter::partner(const Node &node) {
  const int64_t source = random.between(0, 5);
  if (source == 0)
    return splat(node);
  if (source == 1)
    return argument(node.shape);
  if (source == 2) {
    Extents shape;
    std::vector<int64_t> dims;
    for (int64_t dim = 0; dim < node.rank(); ++dim)
      if (random.oneIn(2)) {
        shape.push_back(random.oneIn(4) ? Extent{1} : node.shape[dim]);
        dims.push_back(dim);
      }
    return broadcast(argument(shape), dims, node);
  }
  std::vector<Node> alike;
  llvm::copy_if(nodes, std::back_inserter(alike),
                [&](const Node &other) { return other.shape == node.shape; });
  return random.pickFrom(alike);
}

Node GraphWriter::arithmetic(const Node &node) {
  if (isFloat(type) && random.oneIn(6))
    return {builder.elementwise("math.sqrt", node, type),
            node.error + rounding()};
  const Node other = partner(node);
  const std::string name =
      isFloat(type)
          ? random.pick({"addf", "addf", "mulf", "mulf", "divf", "maximumf",
                         "minimumf"})
          : random.pick({"addi", "subi", "muli", "maxsi", "minsi", "xori"});
  return {builder.elementwise("arith." + name, {node, other}, type),
          node.error + other.error + rounding()};
}

/// Compares only values that no rounding could put in another order.
Node GraphWriter::select(const Node &node) {
  const Node left = node.error == 0 ? node : argument(node.shape);
  const Node right = argument(node.shape);
  const Value less = builder.elementwise(
      isFloat(type) ? "arith.cmpf olt," : "arith.cmpi slt,", {left, right}, I1);
  const Node other = partner(node);
  return {builder.elementwise("arith.select", {less, node, other}, type),
          std::max(node.error, other.error)};
}

Node GraphWriter::scaled(const Node &node) {
  const int64_t axis = random.between(0, node.rank() - 1);
  const auto factor = [&] {
    return argument(
        {node.shape.begin() + axis,
         node.shape.begin() + random.between(axis + 1, node.rank())});
  };
  std::vector<Value> operands = {node, factor()};
  if (random.oneIn(2))
    operands.push_back(factor());
  return {builder.op("snpu.scale", operands, formatv("axis {0}", axis).str(),
                     node.shape),
          node.error + (2 * rounding())};
}

Node GraphWriter::reduce(const Node &node) {
  const Axes axes = Axes::choose(random, node.shape);
  origins.push_back({node, axes.result, axes, {}});
  const bool mean = axes.count > 0 && random.oneIn(2);
  return {builder.op(mean ? "summa.reduce_mean" : "summa.reduce_p", node,
                     mean ? axes.forReduceMean() : axes.forReduceP(),
                     axes.result),
          node.error + summing(axes.count)};
}

Node GraphWriter::pool(const Node &node) {
  const Extent rows = node.shape.front();
  const auto earlier = llvm::find_if(origins, [&](const Origin &origin) {
    return !origin.axes && origin.input.shape.front() == rows;
  });
  Value offsets;
  if (earlier != origins.end() && !random.oneIn(4)) {
    offsets = earlier->offsets;
  } else {
    const int64_t count =
        random.between(1, std::min<int64_t>(rows.size + 2, 40));
    const ElementType offsetType = random.pick({I32, I64});
    const Tensor data = offsetsOf(offsetType, random.lengths(count, rows.size));
    offsets = builder.argument(data, random.oneIn(dynamicOdds));
  }
  const Extent stored = offsets.shape.front();
  const Extents pooled =
      withRows(node.shape, {stored.size - 1, stored.dynamic});
  origins.push_back({node, pooled, std::nullopt, offsets});
  const std::string kind =
      random.pick({"AVERAGE", "SUM", "SQRT", "MAX", "FIRST", "LAST"});
  return {builder.op("summa.sequence_pool " + kind, {node, offsets},
                     "pad_value 1.5", pooled),
          node.error + summing(rows.size)};
}

/// Back to the shape that `node`, or a value like it, was reduced from.
Node GraphWriter::spread(const Node &node) {
  const auto found = llvm::find_if(origins, [&](const Origin &origin) {
    return origin.result == node.shape;
  });
  if (found == origins.end())
    return arithmetic(node);
  const Node &input = found->input;
  const Number error = node.error + summing(1);
  const bool gradient = isFloat(type) && random.oneIn(2);
  if (!found->axes && gradient) {
    const std::string kind = random.pick({"AVERAGE", "SUM", "SQRT", "LAST"});
    return {builder.op("summa.sequence_pool_grad " + kind,
                       {input, found->offsets, node}, "", input.shape),
            error};
  }
  if (!found->axes)
    return {builder.op("snpu.segment_broadcast", {node, found->offsets},
                       "rows " + builder.extent(input, 0), input.shape),
            node.error};
  if (gradient)
    return {builder.op("summa.reduce_mean_grad", {input, node},
                       found->axes->forReduceMean(), input.shape),
            error};
  std::vector<int64_t> dims;
  for (int64_t dim = 0; dim < input.rank(); ++dim)
    if (found->axes->keepDims || !found->axes->has(dim, input.rank()))
      dims.push_back(dim);
  return broadcast(node, dims, input);
}

/// Gathers rows, takes a slice, or merges the first two dimensions.
Node GraphWriter::rearrange(const Node &node) {
  const int64_t kind = random.between(0, node.rank() > 1 ? 2 : 1);
  const int64_t rows = node.shape.front().size;
  if (kind == 0) {
    const Extent count = extent(random.between(1, rows + 2));
    const Value indices = builder.argument(
        generate(random.pick({I32, I64}), {count.size},
                 [&](int64_t) { return random.between(-1, rows); }),
        Extents{count});
    return {builder.op("snpu.gather", {node, indices}, "",
                       withRows(node.shape, count)),
            node.error};
  }
  // MLIR takes no slice from a dimension that is known to be empty.
  if (kind == 1 && llvm::is_contained(node.shape, Extent{0}))
    return arithmetic(node);
  Node result = node;
  std::vector<std::string> parts;
  std::string text;
  if (kind == 1) {
    const int64_t cut = random.between(0, node.rank() - 1);
    Shape starts(node.rank(), 0);
    starts[cut] = random.between(0, node.shape[cut].size / 2);
    result.shape[cut] = {(node.shape[cut].size + 1) / 2};
    for (auto [dim, size] : llvm::enumerate(result.shape))
      parts.push_back(size.dynamic ? builder.extent(node, dim)
                                   : std::to_string(size.size));
    text = formatv("tensor.extract_slice {0}{1} [{2}] {3} : {4} to", node.name,
                   listText(starts), llvm::join(parts, ", "),
                   listText(Shape(node.rank(), 1)), node.typeText());
  } else {
    result.shape.erase(result.shape.begin());
    result.shape.front().size *= rows;
    result.shape.front().dynamic |= node.shape.front().dynamic;
    parts.emplace_back("[0, 1]");
    for (int64_t dim = 2; dim < node.rank(); ++dim)
      parts.push_back(listText({dim}));
    text = formatv("tensor.collapse_shape {0} [{1}] : {2} into", node.name,
                   llvm::join(parts, ", "), node.typeText());
  }
  result.name = builder.line(text + " " + result.typeText());
  return result;
}

Node GraphWriter::step(const Node &node) {
  using Step = Node (GraphWriter::*)(const Node &);
  std::vector<Step> steps(3, &GraphWriter::arithmetic);
  steps.push_back(&GraphWriter::select);
  steps.insert(steps.end(), origins.empty() ? 0 : 4, &GraphWriter::spread);
  if (node.rank() > 0)
    llvm::append_values(steps, &GraphWriter::scaled, &GraphWriter::rearrange,
                        &GraphWriter::reduce, &GraphWriter::reduce,
                        &GraphWriter::reduce, &GraphWriter::pool,
                        &GraphWriter::pool);
  return (this->*random.pickFrom(steps))(node);
}

RandomGraph GraphWriter::write() {
  Extents shape;
  for (int64_t dim = random.pick({1, 2, 2, 2, 3, 3, 4}); dim > 0; --dim)
    shape.push_back(extent(shape.size() < 2
                               ? random.pick({1, 2, 3, 7, 16, 17, 33, 70, 129})
                               : random.pick({1, 2, 3, 5, 8})));
  if (scale == Scale::Large)
    shape[random.between(0, shape.size() - 1)].size *=
        1 + (400'000 / *countElements(sizesOf(shape)));
  else if (random.oneIn(25))
    shape[random.between(0, shape.size() - 1)].size = 0;
  argument(shape);

  std::vector<Node> results;
  for (int64_t left = random.between(2, 7); left > 0; --left) {
    const Node from = random.oneIn(5) ? random.pickFrom(nodes) : nodes.back();
    const Node node = step(from);
    nodes.push_back(node);
    if (left == 1 || random.oneIn(5))
      results.push_back(node);
  }
  if (random.oneIn(6))
    results.push_back(random.pickFrom(nodes));
  if (type == F32 && random.oneIn(4))
    results.back() = {builder.cast("arith.truncf", results.back(), BF16),
                      results.back().error + (2 * unitRoundoff(BF16))};

  RandomGraph graph = {
      builder.finish(std::vector<Value>(results.begin(), results.end())), {}};
  for (const Node &result : results)
    graph.relativeErrors.push_back(result.error);
  return graph;
}

RandomGraph randomGraph(uint64_t seed, Scale scale, const Backend &backend) {
  return GraphWriter(seed, scale, backend).write();
}

} // namespace summa::test
