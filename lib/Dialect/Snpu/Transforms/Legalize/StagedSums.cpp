//===- StagedSums.cpp - Sums that a narrow float type survives ------------===//

#include "Dialect/Snpu/Transforms/Legalize/StagedSums.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace summa::snpu::legalize {

/// Chunks of 8 keep 0.001 / 8 a normal f16, and the bound under 5%.
constexpr int64_t kBitsPerLevel = 3;
constexpr int64_t kChunkLength = 1 << kBitsPerLevel;

static int64_t countBits(int64_t count) {
  return count <= 1 ? 0 : llvm::Log2_64_Ceil(count);
}

Value scaleByPowerOfTwo(TensorBuilder &b, Value tensor, int64_t exponent) {
  auto element = cast<FloatType>(getElementTypeOrSelf(tensor));
  int64_t most = -APFloat::semanticsMinExponent(element.getFloatSemantics());
  while (exponent != 0) {
    int64_t step = std::clamp(exponent, -most, most);
    tensor = b.scale(tensor, b.fill(getNumber(element, std::exp2(step)), {}));
    exponent -= step;
  }
  return tensor;
}

/// `prepare` is given each level's input, as outer x reduced x inner.
static Value sumLevels(TensorBuilder &b, Value tensor, Slab slab,
                       function_ref<Value(Value, int64_t level)> prepare) {
  for (int64_t level = 0; slab.reduced > 1; ++level) {
    int64_t length = std::min(slab.reduced, kChunkLength);
    tensor = prepare(b.reshape(tensor, slab.getShape()), level);
    tensor = b.reduce(std::nullopt,
                      cutIntoChunks(b, tensor, slab, length, std::nullopt), 1,
                      getElementTypeOrSelf(tensor));
    slab.reduced = ceilDiv(slab.reduced, length);
  }
  return tensor;
}

StagedSum sumInStages(TensorBuilder &b, Value tensor, ArrayRef<int64_t> axes,
                      int64_t mostHalvings) {
  int64_t halvings = 0;
  // The elements behind each partial sum of the slabs that are done.
  int64_t behind = 1;
  for (Slab slab : planSlabs(getShapeOf(tensor), axes)) {
    tensor = sumLevels(b, tensor, slab, [&](Value input, int64_t level) {
      int64_t covered =
          std::min(slab.reduced, kChunkLength << (kBitsPerLevel * level));
      int64_t wanted = std::min(countBits(behind * covered), mostHalvings);
      return scaleByPowerOfTwo(b, input,
                               std::exchange(halvings, wanted) - wanted);
    });
    behind *= slab.reduced;
  }
  return {tensor, halvings};
}

Lengths::Lengths(TensorBuilder &b, Value lengths, int64_t longest, Type element,
                 bool isRoot)
    : b(b), lengths(lengths), element(element), bits(countBits(longest)),
      precision(cast<FloatType>(element).getFPMantissaWidth()), isRoot(isRoot) {
}

Value Lengths::raise(Type type, double base, int64_t first, int64_t end) {
  auto getPower = [&](int64_t exponent) {
    return b.fill(getNumber(type, std::pow(base, exponent)),
                  getShapeOf(lengths));
  };
  Value power = getPower(0);
  for (int64_t bit = first; bit < std::min(end, bits); ++bit) {
    Value exceeds =
        b.compare(Predicate::sgt, lengths, b.fillLike(lengths, std::exp2(bit)));
    power = b.select(exceeds, getPower(bit - first + 1), power);
  }
  return power;
}

Value Lengths::takeRoot(Value value) {
  return isRoot ? b.createOrFold<math::SqrtOp>(value) : value;
}

Value Lengths::getMantissa() {
  using namespace arith;
  Value mantissa = lengths;
  if (bits > precision) {
    // Rounding up keeps a mean of the largest values finite.
    Value unit = raise(b.getI32Type(), 2, precision, bits);
    mantissa =
        b.apply<AddIOp>(b.apply<DivSIOp>(b.apply<SubIOp>(lengths, 1), unit), 1);
  }
  return takeRoot(
      SIToFPOp::create(b, getTensorType(lengths).clone(element), mantissa));
}

Value Lengths::getShrink() {
  Value shrink = raise(element, 0.5, precision, bits);
  return bits > precision ? takeRoot(shrink) : shrink;
}

Value Lengths::sumAndDivide(Value rows) {
  ArrayRef<int64_t> shape = getShapeOf(rows);
  Value sums = sumLevels(
      b, rows, {shape[0], shape[1], shape[2]}, [&](Value input, int64_t level) {
        int64_t first = kBitsPerLevel * level;
        return b.scale(input,
                       raise(element, 0.5, first, first + kBitsPerLevel));
      });
  StaticShape pooled = {shape[0], shape[2]};
  sums = shape[1] == 0 ? b.fill(getNumber(element, 0), pooled)
                       : b.reshape(sums, pooled);
  // What the halvings have left of the divisor.
  Value rest = b.scale(getMantissa(), raise(element, 0.5, 0, precision));
  if (isRoot)
    rest = b.scale(rest, getShrink());
  return b.apply<arith::DivFOp>(sums, b.broadcast(rest, {0}, pooled));
}

Value Lengths::divide(Value rows) {
  Value mantissas = b.broadcast(getMantissa(), {0}, getShapeOf(rows));
  Value quotients = b.apply<arith::DivFOp>(rows, mantissas);
  return b.scale(quotients, getShrink());
}

} // namespace summa::snpu::legalize
