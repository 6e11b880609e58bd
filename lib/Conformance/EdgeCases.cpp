//===- EdgeCases.cpp - Conformance cases at each limit of a chip ----------===//
//
// An "edge" case is snpu that just fits. A "beyond" case is a mean that just
// does not, and so shows what the legalizer makes of it.
//
//===----------------------------------------------------------------------===//

#include "Conformance/Cases.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace summa::conformance {
namespace {

/// Limits are cut down to this, which is still too much for a case, so that
/// shapes made from them do not overflow.
constexpr int64_t hugeExtent = int64_t{1} << 32;

std::string listOf(ArrayRef<int64_t> values) {
  return formatv("[{0}]", make_range(values.begin(), values.end()));
}

Shape withoutAxes(ArrayRef<int64_t> shape, ArrayRef<int64_t> axes) {
  Shape kept;
  for (auto [dim, extent] : enumerate(shape))
    if (!is_contained(axes, static_cast<int64_t>(dim)))
      kept.push_back(extent);
  return kept;
}

/// A shape of any rank with few elements.
Shape smallShape(int64_t rank) {
  constexpr int64_t mostDoublings = 6;
  Shape shape(rank, 1);
  std::fill_n(shape.begin(), std::min(rank, mostDoublings), 2);
  return shape;
}

class EdgeCases {
public:
  EdgeCases(const npu::Description &chip, const Element &element,
            std::vector<Case> &cases)
      : chip(chip), element(element), cases(cases) {}

  void addAccumulators() {
    // Long enough, where the limits allow, to stall a narrower accumulator.
    constexpr int64_t length = 8192;
    addLineSum("accumulators", std::min(length, longestSum));
  }

  void addMaxReduced() {
    if (!chip.maxReduced)
      return;
    addLineSum("max_reduced", longestSum);
    addMean("max_reduced", {2, std::min(*chip.maxReduced, hugeExtent) + 1},
            {1});
  }

  void addMaxExtent() {
    if (!chip.maxExtent)
      return;
    std::string type = tensorOf({maxExtent}, element.name);
    cases.push_back({nameOf("edge", "max_extent"),
                     formatv("An elementwise op on {0} elements", maxExtent),
                     Accuracy::Exact,
                     {{"x", type}, {"b", type, noise(1)}},
                     formatv("%y0 = arith.{0} %x, %b : {1}",
                             element.isFloat() ? "maximumf" : "maxsi", type),
                     {type}});
    addLineSum("max_extent-sum", longestSum);
    addMean("max_extent", {maxExtent + 1}, {0});
  }

  void addMaxRank() {
    if (!chip.maxRank)
      return;
    Shape shape = smallShape(maxRank);
    shape.back() = shortRow;
    addSum("max_rank", shape, {alongLast ? maxRank - 1 : 0});
    if (maxRank < static_cast<int64_t>(kMaxRank))
      addMean("max_rank", smallShape(maxRank + 1), {0, maxRank});
  }

  void addAxesPerOp() {
    if (!chip.axesPerOp || *chip.axesPerOp >= static_cast<int64_t>(kMaxRank))
      return;
    int64_t count = *chip.axesPerOp;
    addMean("axes_per_op", smallShape(count + 1),
            to_vector(seq<int64_t>(count + 1)));
    if (alongLast)
      return addLineSum("axes_per_op", shortRow);
    Shape shape = smallShape(std::min(count, maxRank - 1));
    for (int64_t &extent : shape)
      if (*countElements(shape) > longestSum)
        extent = 1;
    auto axes = to_vector(seq(std::ssize(shape)));
    shape.push_back(shortRow);
    addSum("axes_per_op", shape, axes);
  }

  void addReduceAlong() {
    Shape shape = smallShape(std::min<int64_t>(maxRank, 3));
    shape.back() = shortRow;
    for (int64_t axis : seq(std::ssize(shape))) {
      bool isLast = axis + 1 == std::ssize(shape);
      std::string stem = formatv("reduce_along-{0}", axis);
      if (chip.reduceAlong ==
          (isLast ? npu::ReduceAlong::NotLast : npu::ReduceAlong::Last))
        addMean(stem, shape, {axis});
      else
        addSum(stem, shape, {axis});
    }
  }

  void addAlign() {
    if (chip.align == 1)
      return;
    addLineSum("align", alongLast ? chip.align : 2);
    addMean("align", {3, chip.align + 1}, {1});
  }

  void addDynamicShapes() {
    if (!chip.staticShapes)
      addSum("static_shapes", {mlir::ShapedType::kDynamic, 2, shortRow},
             {alongLast ? 2 : 1});
  }

  /// Eighths hold the ties on which the two modes differ. The largest values
  /// saturate.
  void addRounding() {
    if (element.accumulator != "i32" || element.name == "i32")
      return;
    std::vector<double> values = {-1'000'000, 1'000'000};
    append_range(values, seq(-20, 21));
    for (int shift : {31, 32, 33})
      cases.push_back(singleOp(
          nameOf("edge", formatv("rounding-{0}", shift).str()),
          formatv("snpu.rescale with a shift of {0}", shift), Accuracy::Exact,
          "snpu.rescale",
          {{"x", tensorOf(std::ssize(values), "i32"), repeating(values)}},
          formatv("multiplier {0} shift {1} input_zp 0 output_zp {2} "
                  "rounding {3}",
                  1 << 30, shift, element.name == "i8" ? -3 : 0,
                  chip.doubleRounding ? "double" : "single")
              .str(),
          {tensorOf(std::ssize(values), element.name)}));
  }

private:
  std::string nameOf(StringRef group, StringRef stem) const {
    return formatv("{0}-{1}-{2}", group, stem, element.name);
  }

  /// A sum along one axis, of `length` or the most under it that is aligned.
  void addLineSum(StringRef stem, int64_t length) {
    if (!alongLast)
      return addSum(stem, {length, shortRow}, {0});
    Shape shape = smallShape(std::min<int64_t>(maxRank, 2));
    shape.back() = std::max(length / chip.align, int64_t{1}) * chip.align;
    addSum(stem, shape, {std::ssize(shape) - 1});
  }

  void addSum(StringRef stem, ArrayRef<int64_t> shape, ArrayRef<int64_t> axes) {
    std::string type = tensorOf(shape, element.name);
    cases.push_back(singleOp(
        nameOf("edge", stem),
        formatv("A sum over axes {0} of {1}", listOf(axes), type),
        Accuracy::Exact, "snpu.reduce_sum",
        {{"x", type, summands(element.exactUpTo())}}, "axes " + listOf(axes),
        {tensorOf(withoutAxes(shape, axes), element.accumulator)}));
  }

  void addMean(StringRef stem, ArrayRef<int64_t> shape,
               ArrayRef<int64_t> axes) {
    GraphType type = graphTypesOf(element).front();
    cases.push_back(
        singleOp(nameOf("beyond", stem),
                 formatv("A mean over axes {0} of {1}", listOf(axes),
                         tensorOf(shape, element.name)),
                 Accuracy::Bounded, "summa.reduce_mean",
                 {{"x", tensorOf(shape, type.input)}}, "dim " + listOf(axes),
                 {tensorOf(withoutAxes(shape, axes), type.mean)}));
  }

  const npu::Description &chip;
  const Element &element;
  std::vector<Case> &cases;
  int64_t maxRank =
      std::min<int64_t>(chip.maxRank.value_or(kMaxRank), kMaxRank);
  int64_t maxExtent = std::min(chip.maxExtent.value_or(hugeExtent), hugeExtent);
  int64_t longestSum = std::min(chip.maxReduced.value_or(maxExtent), maxExtent);
  /// The shortest last extent that is aligned, and more than 1.
  int64_t shortRow = std::max<int64_t>(chip.align, 2);
  bool alongLast = chip.reduceAlong == npu::ReduceAlong::Last || maxRank == 1;
};

} // namespace

void addEdgeCases(const npu::Description &chip, const Element &element,
                  std::vector<Case> &cases) {
  EdgeCases writer(chip, element, cases);
  writer.addAccumulators();
  writer.addMaxRank();
  writer.addMaxExtent();
  writer.addMaxReduced();
  writer.addAxesPerOp();
  writer.addReduceAlong();
  writer.addAlign();
  writer.addDynamicShapes();
  writer.addRounding();
}

} // namespace summa::conformance
