//===- Moves.cpp - Fitting broadcasts, transposes and iotas ---------------===//

#include "Dialect/Snpu/Transforms/Legalize/Rewrites.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace summa::snpu::legalize {

/// For each element of a tensor of `shape`, in order: the sum of its
/// coordinates, each times its stride. A vector of i32.
static FailureOr<Value> computePositions(Rewriter &b, ArrayRef<int64_t> shape,
                                         ArrayRef<int64_t> strides) {
  using namespace arith;
  int64_t count = llvm::product_of(shape);
  std::optional<Layout> layout = b.chip.layOut(count);
  if (!layout)
    return b.refuseShape(shape);
  if (failed(b.requireIndexable(layout->getPaddedCounts().front())))
    return failure();
  StaticShape packed = layout->getShape();
  Value zero = b.fill(b.getI32IntegerAttr(0), packed);
  auto addTerm = [&](Value &sum, Value term, int64_t stride) {
    term = b.apply<MulIOp>(term, stride);
    sum = sum == zero ? term : b.apply<AddIOp>(sum, term);
  };

  Value rest = zero;
  for (auto [dim, stride] : llvm::enumerate(computeStrides(packed)))
    addTerm(rest, b.iota(packed, dim), stride);
  Value positions = zero;
  for (int64_t dim = std::ssize(shape) - 1; dim >= 0; --dim) {
    Value quotient = b.apply<DivSIOp>(rest, shape[dim]);
    if (strides[dim] != 0)
      addTerm(positions,
              dim == 0 ? rest
                       : b.apply<SubIOp>(rest,
                                         b.apply<MulIOp>(quotient, shape[dim])),
              strides[dim]);
    rest = quotient;
  }
  return b.unpack(positions, *layout, count);
}

/// Any move is a gather. The result has `counts`, and a step along each of them
/// is a step of that many `strides` in the input.
static LogicalResult moveByGather(Rewriter &b, Operation *op,
                                  StaticShape counts, StaticShape strides) {
  int64_t columns = 1;
  if (strides.back() == 1) {
    columns = counts.pop_back_val();
    strides.pop_back();
    for (int64_t &stride : strides)
      stride /= columns;
  }
  FailureOr<Value> rows = computePositions(b, counts, strides);
  if (failed(rows))
    return failure();
  Value input = op->getOperand(0);
  StaticShape table = {getTensorType(input).getNumElements() / columns};
  if (columns > 1)
    table.push_back(columns);
  return b.replace(b.reshape(b.gather(b.reshape(input, table), *rows),
                             getShapeOf(op->getResult(0))),
                   "replaced by a gather");
}

static StaticShape getCounts(ArrayRef<Run> runs) {
  return llvm::map_to_vector(runs, [](Run run) { return run.count; });
}

/// Merges the dimensions that repeat, and those that do not.
LogicalResult fitBroadcast(Rewriter &b, BroadcastOp op) {
  ArrayRef<int64_t> shape = op.getType().getShape();
  SmallVector<int64_t> keptDims;
  for (auto [dim, extent] :
       llvm::zip_equal(op.getDims(), getShapeOf(op.getInput())))
    if (extent != 1)
      keptDims.push_back(dim);
  SmallVector<Run> runs = mergeRuns(shape, keptDims);
  StaticShape counts = getCounts(runs);
  SmallVector<int64_t> kept;
  for (auto [group, run] : llvm::enumerate(runs))
    if (run.isChosen)
      kept.push_back(group);

  if (std::optional<Layout> layout = b.chip.layOut(counts)) {
    SmallVector<int64_t> dims;
    for (int64_t group : kept)
      dims.append(layout->getDims(group));
    Value packed = b.broadcast(b.pack(op.getInput(), layout->select(kept)),
                               dims, layout->getShape());
    return b.replace(b.unpack(packed, *layout, shape), "reshaped");
  }
  if (!b.chip.layOut(op.getType().getNumElements()))
    return b.refuseShape(shape);
  StaticShape strides(runs.size(), 0);
  int64_t stride = 1;
  for (int64_t group : llvm::reverse(kept))
    strides[group] = std::exchange(stride, stride * counts[group]);
  return moveByGather(b, op, counts, strides);
}

/// Merges the dimensions that stay together.
LogicalResult fitTranspose(Rewriter &b, TransposeOp op) {
  ArrayRef<int64_t> shape = getShapeOf(op.getInput());
  SmallVector<int64_t> inputStrides = computeStrides(shape);
  // The groups, in the result's order.
  StaticShape counts, strides;
  for (int64_t dim : op.getPerm()) {
    if (shape[dim] == 1)
      continue;
    if (!strides.empty() && strides.back() == inputStrides[dim] * shape[dim]) {
      counts.back() *= shape[dim];
      strides.back() = inputStrides[dim];
    } else {
      counts.push_back(shape[dim]);
      strides.push_back(inputStrides[dim]);
    }
  }
  if (counts.size() < 2)
    return b.replace(b.reshape(op.getInput(), op.getType().getShape()),
                     "removed, as it moves nothing");
  std::optional<Layout> to = b.chip.layOut(counts);
  if (!to)
    return moveByGather(b, op, counts, strides);

  auto order = llvm::to_vector(llvm::seq<int64_t>(counts.size()));
  llvm::sort(order, [&](int64_t left, int64_t right) {
    return strides[left] > strides[right];
  });
  Layout from = to->select(order);
  SmallVector<int64_t> perm;
  for (int64_t group : invertPermutationVector(order))
    perm.append(from.getDims(group));
  Value packed = b.transpose(b.pack(op.getInput(), from), perm);
  return b.replace(b.unpack(packed, *to, op.getType().getShape()), "reshaped");
}

/// Merges the dimensions on either side, or else computes the positions.
LogicalResult fitIota(Rewriter &b, IotaOp op) {
  ArrayRef<int64_t> shape = op.getType().getShape();
  Type element = op.getType().getElementType();
  int64_t dim = op.getDim();
  StaticShape counts = {llvm::product_of(shape.take_front(dim)), shape[dim],
                        llvm::product_of(shape.drop_front(dim + 1))};
  if (shape[dim] == 1)
    return b.replace(b.fillLike(op, 0), "folded, as it is zero");
  std::optional<Layout> layout = b.chip.layOut(counts);
  if (layout && layout->extents[1].size() == 1) {
    Value packed = IotaOp::create(b, op.getType().clone(layout->getShape()),
                                  layout->getDims(1).front(), ValueRange());
    return b.replace(b.unpack(packed, *layout, shape), "reshaped");
  }
  FailureOr<Value> positions = computePositions(b, counts, {0, 1, 0});
  if (failed(positions))
    return failure();
  return b.replace(b.reshape(b.convert(*positions, element), shape),
                   "computed from shorter iotas");
}

} // namespace summa::snpu::legalize
