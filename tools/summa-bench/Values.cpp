//===- Values.cpp - When a result counts as right -------------------------===//

#include "Values.h"

#include "Support/Error.h"

using namespace summa;
using namespace summa::bench;

/// The documented bound. No input is negative, so the sum of magnitudes that it
/// refers to is the result itself.
static Tolerance boundOf(ElementType type) {
  switch (type) {
  case ElementType::F16:
    return {0x1p-18 + 0x1p-10, 0x1p-24};
  case ElementType::BF16:
    return {0x1p-18 + 0x1p-7, 0};
  case ElementType::F32:
    return {0x1p-18 + 0x1p-23, 0};
  case ElementType::F64:
    return {0x1p-47 + 0x1p-52, 0};
  case ElementType::I8:
    return {0, 1};
  default:
    return {};
  }
}

/// A quotient of two sums has the errors of both. A normalized value is a
/// difference, whose error follows the values subtracted; these are near 1.
Tolerance bench::errorBound(const Workload &workload, ElementType type) {
  Tolerance bound = boundOf(type);
  if (workload.family == Family::MaskedMean ||
      workload.family == Family::LayerNorm)
    bound.relative *= 2;
  if (workload.family == Family::LayerNorm)
    bound.absolute = bound.relative;
  return bound;
}

Tolerance bench::peerTolerance(const Workload &workload, ElementType type) {
  const Tolerance bound = errorBound(workload, type);
  const double relative =
      isFloat(type) ? std::max(1e-3, 2 * bound.relative) : 0;
  return {relative,
          workload.family == Family::LayerNorm ? relative : bound.absolute};
}

llvm::Error bench::checkValues(const Tensor &actual, const Tensor &expected,
                               Tolerance tolerance) {
  if (actual.type() != expected.type() || actual.shape() != expected.shape())
    return makeError("expected {0}, found {1}", expected.typeString(),
                     actual.typeString());
  const Comparison comparison = compare(actual, expected, tolerance);
  if (comparison.mismatches != 0)
    return makeError("wrong values: {0}", comparison.worst);
  return llvm::Error::success();
}
