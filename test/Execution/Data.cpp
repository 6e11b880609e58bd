//===- Data.cpp - Tensors and random choices for tests --------------------===//

#include "Data.h"

#include "llvm/ADT/APFloat.h"

#include <cstring>
#include <numeric>

namespace summa::test {

static void set(const Tensor &tensor, int64_t index, Number value) {
  if (isFloat(tensor.type()))
    tensor.setFloat(index, value);
  else
    tensor.setInt(index, static_cast<int64_t>(value));
}

static Tensor allocate(ElementType type, ArrayRef<int64_t> shape) {
  return llvm::ExitOnError()(Tensor::allocate(type, shape));
}

Tensor generate(ElementType type, ArrayRef<int64_t> shape,
                llvm::function_ref<Number(int64_t)> valueAt) {
  const Tensor result = allocate(type, shape);
  for (int64_t i = 0, count = result.elementCount(); i < count; ++i)
    set(result, i, valueAt(i));
  return result;
}

Tensor tensor(ElementType type, ArrayRef<int64_t> shape,
              ArrayRef<Number> values) {
  assert(countElements(shape) == std::ssize(values) && "wrong value count");
  return generate(type, shape, [&](int64_t i) { return values[i]; });
}

Tensor list(ElementType type, ArrayRef<Number> values) {
  return tensor(type, {std::ssize(values)}, values);
}

Tensor counting(ElementType type, ArrayRef<int64_t> shape, Number first) {
  return generate(type, shape, [&](int64_t i) { return first + i; });
}

void fill(const Tensor &tensor, int64_t first, int64_t count, Number value) {
  if (count == 0)
    return;
  set(tensor, first, value);
  const int64_t width = byteWidth(tensor.type());
  std::byte *start = tensor.data() + (first * width);
  for (int64_t done = 1; done < count; done *= 2)
    std::memcpy(start + (done * width), start,
                std::min(done, count - done) * width);
}

Tensor filled(ElementType type, ArrayRef<int64_t> shape, Number value) {
  const Tensor result = allocate(type, shape);
  fill(result, 0, result.elementCount(), value);
  return result;
}

Tensor offsetsOf(ElementType type, ArrayRef<int64_t> lengths) {
  int64_t end = 0;
  return generate(type, {std::ssize(lengths) + 1}, [&](int64_t i) {
    return i == 0 ? 0 : end += lengths[i - 1];
  });
}

static const llvm::fltSemantics &semanticsOf(ElementType type) {
  if (type == F16 || type == BF16)
    return type == F16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
  return type == F32 ? llvm::APFloat::IEEEsingle()
                     : llvm::APFloat::IEEEdouble();
}

Number unitRoundoff(ElementType type) {
  const auto digits =
      static_cast<int>(llvm::APFloat::semanticsPrecision(semanticsOf(type)));
  return std::ldexp(1.0L, -digits);
}

Number ulp(ElementType type, Number value) {
  const int least = llvm::APFloat::semanticsMinExponent(semanticsOf(type));
  return std::ldexp(2 * unitRoundoff(type), std::max(std::ilogb(value), least));
}

ElementType accumulatorOf(ElementType type) {
  return type == F16 || type == BF16 ? F32 : type;
}

std::vector<int64_t> Random::lengths(int64_t sequences, int64_t rows) {
  if (sequences == 0)
    return {};
  // A weight for each sequence, whose share of the rows it gets.
  const int64_t style = between(0, 4);
  std::vector<double> weights(sequences, 1);
  for (double &weight : weights) {
    if (style == 1)
      weight = real(0, 1);
    else if (style == 2)
      weight = oneIn(4) ? real(0, 1) : 0;
    else if (style == 3)
      weight = 1 / real(1e-3, 1);
  }
  weights[bits() % sequences] += style == 4 ? 20.0 * sequences : 1e-3;
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  std::vector<int64_t> result;
  result.reserve(sequences);
  int64_t begin = 0;
  for (const double upTo : weights) {
    const int64_t end = std::llround(upTo / weights.back() * rows);
    result.push_back(end - std::exchange(begin, end));
  }
  return result;
}

} // namespace summa::test
