//===- EvaluateMaps.cpp - scale, broadcast_p and lookup -------------------===//

#include "Interpreter/Checks.h"
#include "Interpreter/Loops.h"
#include "Interpreter/OpTable.h"
#include "Interpreter/Requantization.h"
#include "Support/Error.h"
#include "summa/Dialect/Summa/IR/SummaOps.h"

using namespace mlir;
using namespace summa;
using namespace summa::interpreter;
using llvm::Expected;

static Expected<Tensor> evaluateScale(ScaleOp op, Operands operands) {
  const Tensor &input = operands[0];
  const ElementType type = input.type();
  const double by = op.getBy().convertToDouble();
  const double bias = op.getBias().convertToDouble();
  if (const auto quantized = Requantization::of(op))
    return generate(type, input.shape(), [&](int64_t i) {
      return quantized->ofScaled(input.getInt(i), by, bias);
    });
  if (!isFloat(type))
    return generate(type, input.shape(), [&](int64_t i) {
      return (static_cast<uint64_t>(input.getInt(i)) * toInteger(type, by)) +
             toInteger(type, bias);
    });
  const auto factor = static_cast<double>(roundTo(type, by));
  const auto addend = static_cast<double>(roundTo(type, bias));
  const auto accumulate = [&](double value) -> double {
    return type == ElementType::F64 ? value : static_cast<float>(value);
  };
  return generate(type, input.shape(), [&](int64_t i) {
    const double product = accumulate(floatAt(input, i) * factor);
    return bias == 0 ? product : accumulate(product + addend);
  });
}

static Expected<Tensor> evaluateBroadcast(BroadcastPOp op, Operands operands) {
  const Tensor &input = operands[0];
  const ArrayRef<int64_t> shape = operands[1].shape();
  Shape wanted(shape.take_back(input.rank()));
  Shape strides = rowMajorStrides(input.shape());
  for (auto [declared, extent, stride] :
       llvm::zip_equal(op.getInput().getType().getShape(), wanted, strides))
    if (declared == 1) {
      extent = 1;
      stride = 0;
    }
  if (llvm::Error error = checkShape("the input", input, wanted))
    return error;
  strides.insert(strides.begin(), shape.size() - strides.size(), 0);
  return copyStrided(input, shape, strides);
}

static Expected<Tensor> evaluateLookup(LookupOp op, Operands operands) {
  const Tensor &table = operands[0];
  const Tensor &ids = operands[1];
  Shape shape(ids.shape());
  llvm::append_range(shape, table.shape().drop_front());
  Expected<Tensor> result = Tensor::allocate(table.type(), shape);
  if (!result)
    return result;
  const auto quantized =
      dyn_cast<quant::UniformQuantizedType>(op.getType().getElementType());
  const int64_t rows = table.shape().front();
  const int64_t width = rowWidth(table);
  for (int64_t i = 0, count = ids.elementCount(); i < count; ++i) {
    const int64_t id = ids.getInt(i);
    if (id < 0 || id >= rows)
      return makeError("expected an id in [0, {0}), found {1}", rows, id);
    copyElements(*result, i * width, table, id * width, width);
    if (op.getPaddingIdx() != static_cast<uint64_t>(id))
      continue;
    for (int64_t place = i * width; place < (i + 1) * width; ++place)
      if (quantized)
        result->setInt(place, quantized.getZeroPoint());
      else
        setNumber(*result, place, 0);
  }
  return result;
}

void interpreter::addMapOps(OpTable &table) {
  table.add<ScaleOp>(evaluateScale);
  table.add<BroadcastPOp>(evaluateBroadcast);
  table.add<LookupOp>(evaluateLookup);
}
