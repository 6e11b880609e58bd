//===- Compare.cpp - Comparing a result with the expected one -------------===//

#include "Execution/Compare.h"

#include "Execution/Print.h"
#include "Execution/Strides.h"

#include "llvm/Support/Format.h"

#include <cmath>

using namespace summa;

Tolerance Tolerance::of(ElementType type) {
  switch (type) {
  case ElementType::F16:
    return {2e-3, 1e-5};
  case ElementType::BF16:
    return {1.6e-2, 1e-5};
  case ElementType::F32:
    return {1e-5, 1e-5};
  case ElementType::F64:
    return {1e-12, 1e-12};
  default:
    return {};
  }
}

namespace {
struct Deviation {
  int64_t index = 0;
  long double error = 0;
  long double allowed = 0;

  /// Among elements that are allowed nothing, the larger error ranks higher.
  std::pair<long double, long double> severity() const {
    return {allowed > 0 ? error / allowed : INFINITY, error};
  }
};
} // namespace

static std::string describe(const Deviation &deviation, const Tensor &actual,
                            const Tensor &expected) {
  Shape position = rowMajorStrides(actual.shape());
  for (auto [at, extent] : llvm::zip_equal(position, actual.shape()))
    at = deviation.index / at % extent;
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << "worst element [";
  llvm::interleaveComma(position, stream);
  stream << "] is " << formatElement(actual, deviation.index) << ", expected "
         << formatElement(expected, deviation.index);
  if (std::isfinite(deviation.error))
    stream << llvm::format(" (off by %.3Lg, allowed %.3Lg)", deviation.error,
                           deviation.allowed);
  return text;
}

Comparison summa::compare(const Tensor &actual, const Tensor &expected,
                          llvm::function_ref<long double(int64_t)> allowedAt) {
  assert(actual.type() == expected.type() &&
         actual.shape() == expected.shape() && "tensors of different types");
  Comparison comparison;
  std::optional<Deviation> worst;
  for (int64_t i = 0, count = actual.elementCount(); i < count; ++i) {
    const long double found = actual.getFloat(i);
    const long double wanted = expected.getFloat(i);
    if (found == wanted || (std::isnan(found) && std::isnan(wanted)))
      continue;
    const Deviation deviation =
        std::isfinite(found) && std::isfinite(wanted)
            ? Deviation{i, std::fabs(found - wanted), allowedAt(i)}
            : Deviation{i, INFINITY, 0};
    if (!(deviation.error <= deviation.allowed))
      ++comparison.mismatches;
    if (!worst || deviation.severity() > worst->severity())
      worst = deviation;
  }
  if (worst)
    comparison.worst = describe(*worst, actual, expected);
  return comparison;
}

Comparison summa::compare(const Tensor &actual, const Tensor &expected,
                          Tolerance tolerance) {
  return compare(actual, expected, [&](int64_t index) {
    return tolerance.absolute +
           (tolerance.relative * std::fabs(expected.getFloat(index)));
  });
}
