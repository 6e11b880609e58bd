//===- Print.cpp - Tensors as text ----------------------------------------===//

#include "Execution/Print.h"

#include "Execution/Strides.h"

#include <array>
#include <charconv>
#include <cmath>

using namespace summa;

static constexpr int64_t kMaxPrintedWhole = 1000;
static constexpr int64_t kPrintedAtEachEnd = 3;

/// The double with the fewest decimal digits that rounds to `value` in `type`.
static double shortestDecimal(ElementType type, double value) {
  constexpr int digitsOfF32 = 9;
  if (type == ElementType::F64)
    return value;
  for (int digits = 1; digits <= digitsOfF32; ++digits) {
    std::array<char, 32> text = {};
    std::to_chars(text.begin(), text.end(), value, std::chars_format::general,
                  digits);
    double candidate = 0;
    std::from_chars(text.begin(), text.end(), candidate);
    if (roundTo(type, candidate) == value)
      return candidate;
  }
  return value;
}

std::string summa::formatElement(const Tensor &tensor, int64_t index) {
  if (tensor.type() == ElementType::I1)
    return tensor.getInt(index) != 0 ? "true" : "false";
  if (!isFloat(tensor.type()))
    return std::to_string(tensor.getInt(index));
  auto value = static_cast<double>(tensor.getFloat(index));
  if (std::isnan(value))
    return "nan";
  if (std::isinf(value))
    return value < 0 ? "-inf" : "inf";
  // A whole number of modest size reads best in full: 65504, not 65500.
  const bool plain = std::fabs(value) < 1e9;
  if (!plain || value != std::trunc(value))
    value = shortestDecimal(tensor.type(), value);
  const bool fixed = plain && (value == 0 || std::fabs(value) >= 1e-4);
  std::array<char, 32> text = {};
  return {text.begin(), std::to_chars(text.begin(), text.end(), value,
                                      fixed ? std::chars_format::fixed
                                            : std::chars_format::scientific)
                            .ptr};
}

static void printList(llvm::raw_ostream &stream, const Tensor &tensor,
                      llvm::ArrayRef<int64_t> strides, int64_t dim,
                      int64_t offset) {
  if (dim == tensor.rank()) {
    stream << formatElement(tensor, offset);
    return;
  }
  const std::string separator =
      dim + 1 == tensor.rank() ? ", " : ",\n" + std::string(dim + 1, ' ');
  const int64_t extent = tensor.shape()[dim];
  const bool elide = tensor.elementCount() > kMaxPrintedWhole &&
                     extent > 2 * kPrintedAtEachEnd;
  stream << '[';
  for (int64_t i = 0; i < extent; ++i) {
    if (elide && i == kPrintedAtEachEnd) {
      stream << separator << "...";
      i = extent - kPrintedAtEachEnd;
    }
    if (i > 0)
      stream << separator;
    printList(stream, tensor, strides, dim + 1, offset + (i * strides[dim]));
  }
  stream << ']';
}

void summa::printElements(llvm::raw_ostream &stream, const Tensor &tensor) {
  if (tensor.elementCount() == 0)
    stream << "[]";
  else
    printList(stream, tensor, rowMajorStrides(tensor.shape()), 0, 0);
}
