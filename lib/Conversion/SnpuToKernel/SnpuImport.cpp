//===- SnpuImport.cpp - The nodes of snpu's ops ---------------------------===//

#include "Conversion/SnpuToKernel/GraphImport.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace summa::kernel {

const Node *Importer::widenFor(Value result, Value input) {
  const Type type = elementOf(result);
  if (type.getIntOrFloatBitWidth() >= 32)
    return graph.convert(node(input), type);
  return graph.convert(node(input), type.isInteger()
                                        ? Type(builder.getI32Type())
                                        : builder.getF32Type());
}

const Node *Importer::narrowIdentity(const Node *fold, Value result) {
  const Type type = elementOf(result);
  const auto *kind = fold->as<Fold>();
  if (!kind || kind->combiner == Combiner::Sum ||
      kind->combiner == Combiner::Product || !type.isInteger() ||
      type == fold->type)
    return fold;
  const bool isMin = kind->combiner == Combiner::Min;
  const unsigned bits = type.getIntOrFloatBitWidth();
  const Value identity = host.constant(builder.getIntegerAttr(
      fold->type, isMin ? llvm::maxIntN(bits) : llvm::minIntN(bits)));
  return graph.map(isMin ? host.op<arith::MinSIOp>()
                         : host.op<arith::MaxSIOp>(),
                   fold->type, {fold, graph.splat(identity, fold->shape)});
}

template <typename Op>
void Importer::importFold(Op op, Combiner combiner) {
  const Node *input = widenFor(op, op.getInput());
  const Node *folded =
      narrowIdentity(graph.fold(combiner, input, op.getAxes()), op);
  if (op.getKeepDims()) {
    Shape shape = input->shape;
    for (const int64_t axis : op.getAxes())
      shape[axis] = 1;
    folded = graph.reshape(folded, shape);
  }
  define(op, folded);
}

void Importer::import(snpu::ReduceSumOp op) { importFold(op, Combiner::Sum); }

void Importer::import(snpu::ReduceOp op) {
  switch (op.getKind()) {
  case snpu::ReduceKind::Max:
    return importFold(op, Combiner::Max);
  case snpu::ReduceKind::Min:
    return importFold(op, Combiner::Min);
  case snpu::ReduceKind::Prod:
    return importFold(op, Combiner::Product);
  }
}

void Importer::import(snpu::TransposeOp op) {
  define(op, graph.transpose(node(op.getInput()), op.getPerm()));
}

void Importer::import(snpu::PadOp op) {
  define(op, graph.pad(node(op.getInput()), op.getHigh(),
                       host.constant(op.getValue())));
}

/// Whether a rescale only moves bytes between signed and unsigned storage,
/// which flips their top bit.
static bool flipsSign(snpu::RescaleOp op) {
  const int64_t moved =
      op.getOutputZpAttr().getInt() - op.getInputZpAttr().getInt();
  return getElementTypeOrSelf(op.getInput()).isInteger(8) &&
         getElementTypeOrSelf(op.getType()).isInteger(8) &&
         op.getMultiplier() == uint64_t{1} << op.getShift() &&
         op.getInputUnsigned() != op.getOutputUnsigned() &&
         moved == (op.getInputUnsigned() ? INT8_MIN : -INT8_MIN);
}

/// A bound on a rescale's input. Beyond it any result of up to 16 bits
/// saturates, and within it none leaves i32. For a shift of less than 32.
static int64_t saturatingInput(snpu::RescaleOp op) {
  constexpr int kSaturatingBits = 17;
  return llvm::divideCeilSigned(int64_t{1} << (kSaturatingBits + op.getShift()),
                                std::max<int64_t>(op.getMultiplier(), 1));
}

/// Only the product is in i64, for which most processors lack a vector's
/// arithmetic shift, minimum and maximum.
void Importer::import(snpu::RescaleOp op) {
  const Type i32 = builder.getI32Type();
  const Type i64 = builder.getI64Type();
  const Node *value = node(op.getInput());
  if (flipsSign(op)) {
    const Value top = host.constant(builder.getI8IntegerAttr(INT8_MIN));
    define(op, graph.map(host.op<arith::XOrIOp>(), value->type,
                         {value, graph.splat(top, value->shape)}));
    return;
  }
  const auto number = [&](Type type, int64_t constant) {
    return graph.splat(host.constant(builder.getIntegerAttr(type, constant)),
                       value->shape);
  };
  const auto apply = [&](const ScalarOp &scalarOp, int64_t constant) {
    value = graph.map(scalarOp, value->type,
                      {value, number(value->type, constant)});
  };
  const auto clamp = [&](int64_t least, int64_t greatest) {
    apply(host.op<arith::MaxSIOp>(), least);
    apply(host.op<arith::MinSIOp>(), greatest);
  };
  const unsigned bits = elementOf(op).getIntOrFloatBitWidth();
  const int64_t shift = op.getShift();

  value = op.getInputUnsigned()
              ? graph.map(host.op<arith::ExtUIOp>(), i32, value)
              : graph.convert(value, i32);
  apply(host.op<arith::SubIOp>(), op.getInputZpAttr().getInt());
  if (bits < 32 && shift < 32)
    if (const int64_t bound = saturatingInput(op); bound <= INT32_MAX)
      clamp(-bound, bound);

  const int64_t half = int64_t{1} << (shift - 1);
  const Node *round = number(i64, half);
  if (op.getRounding() == snpu::Rounding::Double && shift > 31) {
    constexpr int64_t kSecondHalf = int64_t{1} << 30;
    const Node *isNegative =
        graph.map(host.comparison(arith::CmpIPredicate::slt),
                  builder.getI1Type(), {value, number(i32, 0)});
    round = graph.map(host.op<arith::SelectOp>(), i64,
                      {isNegative, number(i64, half - kSecondHalf),
                       number(i64, half + kSecondHalf)});
  }
  value = graph.convert(value, i64);
  apply(host.op<arith::MulIOp>(), op.getMultiplier());
  value = graph.map(host.op<arith::AddIOp>(), i64, {value, round});
  apply(host.op<arith::ShRSIOp>(), std::min<int64_t>(shift, 32));
  if (bits < 32 || shift >= 32)
    value = graph.convert(value, i32);
  if (shift > 32)
    apply(host.op<arith::ShRSIOp>(), shift - 32);

  apply(host.op<arith::AddIOp>(), op.getOutputZpAttr().getInt());
  const int64_t least = op.getOutputUnsigned() ? 0 : llvm::minIntN(bits);
  clamp(least, least + llvm::maxUIntN(bits));
  define(op, value);
}

void Importer::import(snpu::ScaleOp op) {
  const Node *result = node(op.getInput());
  const auto applyWith = [&](const ScalarOp &scalarOp, Value operand) {
    const Node *other = node(operand);
    const int64_t first = other->rank() == result->rank()
                              ? 0
                              : static_cast<int64_t>(op.getAxis());
    const auto dims = llvm::to_vector(llvm::seq(first, first + other->rank()));
    result = graph.map(scalarOp, result->type,
                       {result, graph.broadcast(other, dims, result->shape)});
  };
  const bool isFloat = isa<FloatType>(result->type);
  applyWith(isFloat ? host.op<arith::MulFOp>() : host.op<arith::MulIOp>(),
            op.getFilter());
  if (op.getBias())
    applyWith(isFloat ? host.op<arith::AddFOp>() : host.op<arith::AddIOp>(),
              op.getBias());
  define(op, result);
}

void Importer::import(snpu::SegmentLengthsOp op) {
  const auto [starts, ends] = graph.segmentBounds(node(op.getOffsets()));
  define(op, graph.map(host.op<arith::SubIOp>(), ends->type, {ends, starts}));
}

void Importer::import(snpu::SegmentReduceOp op) {
  const Node *fold = graph.foldSegments(
      op.getKind() == snpu::SegmentKind::Max ? Combiner::FirstMax
                                             : Combiner::Sum,
      widenFor(op.getResult(), op.getInput()), node(op.getOffsets()));
  define(op.getResult(), narrowIdentity(fold, op.getResult()));
  if (!op.getIndex())
    return;
  if (elementOf(op.getIndex()).isInteger(32)) {
    const Value rows = host.toValue(node(op.getInput())->shape.front());
    host.require(
        host.compare(arith::CmpIPredicate::sle, rows, host.constant(INT32_MAX)),
        "expected at most 2147483647 rows for an index of type i32, found {0}",
        rows);
  }
  define(op.getIndex(), graph.foldRow(fold));
}

void Importer::import(snpu::SegmentBroadcastOp op) {
  define(op, graph.spread(node(op.getInput()), node(op.getOffsets()),
                          host.toExtent(scalar(op.getRows()))));
}

void Importer::import(snpu::GatherOp op) {
  define(op, graph.gather(node(op.getInput()), node(op.getIndices())));
}

void Importer::import(snpu::BroadcastOp op) {
  SmallVector<int64_t> dims(op.getDims());
  for (auto [dim, extent] :
       llvm::zip_equal(dims, op.getInput().getType().getShape()))
    if (extent == 1)
      dim = -1;
  define(op, graph.broadcast(node(op.getInput()), dims,
                             shapeOf(op, op.getSizes())));
}

void Importer::import(snpu::IotaOp op) {
  define(op, graph.iota(static_cast<int64_t>(op.getDim()),
                        shapeOf(op, op.getSizes())));
}

void Importer::import(snpu::CheckOp op) {
  if (!isa<TensorType>(op.getCondition().getType())) {
    const auto values = llvm::map_to_vector(op.getValues(), [&](Value value) {
      return convertScalar(scalar(value), builder.getI64Type());
    });
    host.require(scalar(op.getCondition()), op.getMessage(), values);
    return;
  }
  const Node *condition = node(op.getCondition());
  graph.check(condition, op.getMessage(),
              llvm::map_to_vector(op.getValues(), [&](Value value) {
                return nodeOrSplat(value, condition->shape);
              }));
}

void Importer::import(snpu::CheckOffsetsOp op) {
  graph.checkOffsets(node(op.getOffsets()),
                     host.toExtent(scalar(op.getRows())));
}

} // namespace summa::kernel
