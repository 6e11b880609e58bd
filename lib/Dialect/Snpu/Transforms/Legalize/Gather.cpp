//===- Gather.cpp - Fitting gathers ---------------------------------------===//

#include "Dialect/Snpu/Transforms/Legalize/Rewrites.h"

using namespace mlir;

namespace summa::snpu::legalize {

/// The most gathers that stand for one, which bounds the program's size.
constexpr int64_t kMostPieces = 1024;

/// The indices in i32, with -1 or `rows` for those outside the input.
static Value clampIndices(TensorBuilder &b, Value indices, int64_t rows) {
  indices = b.apply<arith::MaxSIOp>(b.apply<arith::MinSIOp>(indices, rows), -1);
  return b.convert(indices, b.getI32Type());
}

/// Rows too wide for the dimensions after the first become several rows each.
static LogicalResult narrowRows(Rewriter &b, GatherOp op, int64_t widest) {
  int64_t rows = getShapeOf(op.getInput()).front();
  int64_t count = op.getType().getDimSize(0);
  int64_t columns = countColumns(op);
  int64_t parts = ceilDiv(columns, widest);
  int64_t width = ceilDiv(columns, parts);
  if (failed(b.requireIndexable((rows + 1) * parts)))
    return failure();
  Layout layout{{rows, columns}, {{rows}, {parts, width}}};
  Value input = b.reshape(b.pack(op.getInput(), layout), {rows * parts, width});
  Value firsts =
      b.apply<arith::MulIOp>(clampIndices(b, op.getIndices(), rows), parts);
  firsts = b.broadcast(firsts, {0}, {count, parts});
  Value indices = b.apply<arith::AddIOp>(firsts, b.iota({count, parts}, 1));
  Value picked = b.gather(input, b.reshape(indices, count * parts));
  layout.counts[0] = layout.extents[0][0] = count;
  return b.replace(b.unpack(picked, layout, op.getType().getShape()),
                   "cut into narrower rows");
}

/// A long input is gathered in blocks of `length` rows. Selects then halve each
/// block until the one row is left.
static LogicalResult gatherBlocks(Rewriter &b, GatherOp op, int64_t length) {
  using namespace arith;
  int64_t rows = getShapeOf(op.getInput()).front();
  int64_t count = op.getType().getDimSize(0);
  int64_t columns = countColumns(op);
  if (failed(b.requireIndexable(rows + length)))
    return failure();
  TypedAttr zero = getNumber(op.getType().getElementType(), 0);
  Layout layout{{rows * columns}, {{ceilDiv(rows, length), length * columns}}};
  // Moved up by one block, so that -1 divides to the block before the first.
  Value indices =
      b.apply<AddIOp>(clampIndices(b, op.getIndices(), rows), length);
  Value blocks = b.apply<DivSIOp>(indices, length);
  Value within = b.apply<SubIOp>(indices, b.apply<MulIOp>(blocks, length));
  Value input = b.pack(op.getInput(), layout, zero);
  Value picked = b.gather(input, b.apply<SubIOp>(blocks, 1));
  while (length > 1) {
    int64_t half = ceilDiv(length, 2);
    StaticShape shape = {count, half * columns};
    Value low = b.slice(picked, 1, 0, half * columns);
    Value high = b.slice(picked, 1, half * columns, (length - half) * columns);
    high = b.pad(high, shape, zero);
    Value isHigh = b.compare(Predicate::sge, within, b.fillLike(within, half));
    picked = b.select(b.broadcast(isHigh, {0}, shape), high, low);
    within = b.select(isHigh, b.apply<SubIOp>(within, half), within);
    length = half;
  }
  return b.replace(b.reshape(picked, op.getType().getShape()),
                   "replaced by a gather of blocks, and selects");
}

/// Where blocks would be too wide, the input is gathered slice by slice, and a
/// select keeps the right one.
static LogicalResult splitInput(Rewriter &b, GatherOp op) {
  int64_t rows = getShapeOf(op.getInput()).front();
  int64_t step = b.chip.getMaxExtent();
  if (failed(b.requireIndexable(rows)))
    return failure();
  Value indices = clampIndices(b, op.getIndices(), rows);
  Value spread = b.broadcast(indices, {0}, op.getType().getShape());
  Value result;
  for (int64_t start = 0; start < rows; start += step) {
    Value slice =
        b.slice(op.getInput(), 0, start, std::min(step, rows - start));
    Value picked = b.gather(slice, b.apply<arith::SubIOp>(indices, start));
    if (result)
      picked =
          b.select(b.compare(Predicate::sge, spread, b.fillLike(spread, start)),
                   picked, result);
    result = picked;
  }
  return b.replace(result, "split into gathers from slices of the input");
}

/// Many indices are gathered `step` at a time. There is no op that joins
/// tensors, so each piece is repeated over all places and selected in its own.
static LogicalResult splitIndices(Rewriter &b, GatherOp op, int64_t step) {
  int64_t count = op.getType().getDimSize(0);
  int64_t pieces = ceilDiv(count, step);
  step = ceilDiv(count, pieces);
  StaticShape joined = {pieces, step * countColumns(op)};
  if (!b.chip.layOut(joined))
    return b.refuseShape(op.getType().getShape());
  Value indices = b.pad(op.getIndices(), pieces * step,
                        getNumber(getElementTypeOrSelf(op.getIndices()), 0));
  Value places = b.iota(joined, 0);
  Value result;
  for (int64_t piece = 0; piece < pieces; ++piece) {
    Value picked =
        b.gather(op.getInput(), b.slice(indices, 0, piece * step, step));
    picked = b.broadcast(b.reshape(picked, joined.back()), {1}, joined);
    if (result)
      picked =
          b.select(b.compare(Predicate::eq, places, b.fillLike(places, piece)),
                   picked, result);
    result = picked;
  }
  result =
      b.reshape(result, replaceRows(op.getType().getShape(), pieces * step));
  return b.replace(b.slice(result, 0, 0, count),
                   "split into gathers of fewer rows");
}

LogicalResult fitGather(Rewriter &b, GatherOp op) {
  int64_t rows = getShapeOf(op.getInput()).front();
  int64_t count = op.getType().getDimSize(0);
  int64_t columns = countColumns(op);
  int64_t longest = b.chip.getMaxExtent();
  int64_t widest = b.chip.getCapacity(b.chip.getMaxRank() - 1);
  if (columns > widest)
    return narrowRows(b, op, widest);

  int64_t step = count <= longest ? count : std::min(longest, widest / columns);
  int64_t slices = ceilDiv(rows, longest);
  bool blocksFit = slices * columns <= widest;
  if (!blocksFit && slices > kMostPieces / ceilDiv(count, step))
    return b.refuseShape(getShapeOf(op.getInput()));
  if (ceilDiv(count, step) > kMostPieces)
    return b.refuse(Refusal::TooLarge,
                    "no {0} vectors within max_extent {1} hold {2} indices",
                    kMostPieces, longest, count);
  if (count > longest)
    return splitIndices(b, op, step);
  if (rows > longest)
    return blocksFit ? gatherBlocks(b, op, slices) : splitInput(b, op);

  Layout layout;
  layout.addDim(rows, rows);
  if (!b.chip.addGroup(layout, columns))
    return b.refuseShape(op.getType().getShape());
  Value picked = b.gather(b.pack(op.getInput(), layout), op.getIndices());
  layout.counts[0] = layout.extents[0][0] = count;
  return b.replace(b.unpack(picked, layout, op.getType().getShape()),
                   "reshaped");
}

} // namespace summa::snpu::legalize
