//===- Cases.cpp - The programs of a conformance kit ----------------------===//

#include "Conformance/Cases.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace llvm;

namespace summa::conformance {

static void set(const Tensor &tensor, int64_t index, double value) {
  if (isFloat(tensor.type()))
    tensor.setFloat(index, value);
  else
    tensor.setInt(index, static_cast<int64_t>(value));
}

Filler noise(uint64_t seed) {
  return [seed](const Tensor &tensor) {
    // The engine, unlike the distributions, is the same on every platform.
    std::mt19937_64 engine(seed);
    for (int64_t i = 0, count = tensor.elementCount(); i < count; ++i) {
      auto bits = static_cast<int64_t>(engine() >> 11);
      if (isFloat(tensor.type()))
        tensor.setFloat(i, (1.5 * std::ldexp(bits, -53)) - 0.5);
      else
        tensor.setInt(i, byteWidth(tensor.type()) <= 2 ? bits
                                                       : (bits % 1500) - 499);
    }
  };
}

Filler repeating(std::vector<double> values) {
  return [values = std::move(values)](const Tensor &tensor) {
    for (int64_t i = 0, count = tensor.elementCount(); i < count; ++i)
      set(tensor, i, values[i % values.size()]);
  };
}

Filler summands(int64_t most) {
  return [most](const Tensor &tensor) {
    std::mt19937_64 engine;
    int64_t count = tensor.elementCount();
    // An odd stride reaches every lane of a vector.
    int64_t stride = divideCeil(count, (most / 2) - 1) | 1;
    for (int64_t i = 0; i < count; ++i) {
      bool counts = i % stride == 0 || i == count - 1;
      set(tensor, i, counts ? 1 + (engine() & 1) : 0);
    }
  };
}

int64_t Element::exactUpTo() const {
  return StringSwitch<int64_t>(accumulator)
      .Case("i8", 127)
      .Case("bf16", 256)
      .Case("f16", 2048)
      .Case("i16", 32767)
      .Default(1 << 24);
}

std::string tensorOf(ArrayRef<int64_t> shape, StringRef element) {
  std::string text = "tensor<";
  for (int64_t extent : shape)
    text += (mlir::ShapedType::isDynamic(extent) ? "?" : itostr(extent)) + "x";
  return text + element.str() + ">";
}

static std::string resultNames(size_t count) {
  return join(
      map_to_vector(seq(count), [](size_t i) { return "%y" + utostr(i); }),
      ", ");
}

std::string Case::text() const {
  auto declarations = map_to_vector(arguments, [](const Argument &argument) {
    return "%" + argument.name + ": " + argument.type;
  });
  std::string types = join(results, ", ");
  std::string returned =
      results.empty() ? "" : " " + resultNames(results.size()) + " : " + types;
  return formatv("func.func @main({0}) -> ({1}) {{\n{2}\nreturn{3}\n}\n",
                 join(declarations, ", "), types, body, returned);
}

Case singleOp(std::string name, std::string purpose, Accuracy accuracy,
              StringRef head, std::vector<Argument> arguments, StringRef tail,
              std::vector<std::string> results) {
  SmallVector<std::string> names, types;
  for (const Argument &argument : arguments) {
    names.push_back("%" + argument.name);
    types.push_back(argument.type);
  }
  std::string body = formatv(
      "{0} = {1} {2} {3} : ({4}) -> ({5})", resultNames(results.size()), head,
      join(names, ", "), tail, join(types, ", "), join(results, ", "));
  return {std::move(name),      std::move(purpose), accuracy,
          std::move(arguments), std::move(body),    std::move(results)};
}

Argument offsets() {
  return {"offsets", tensorOf(std::ssize(kOffsets), "i32"),
          repeating(ArrayRef(kOffsets))};
}

std::vector<GraphType> graphTypesOf(const Element &element) {
  auto quantized = [](StringRef storage, int zeroPoint) -> GraphType {
    auto scaled = [&](StringRef scale) -> std::string {
      return formatv("!quant.uniform<{0}:f32, {1}:{2}>", storage, scale,
                     zeroPoint);
    };
    return {storage.str(), scaled("0.05"), scaled("0.04"), scaled("0.3")};
  };
  if (element.name == "i8")
    return {quantized("i8", -3), quantized("u8", 131)};
  if (element.name == "i16")
    return {quantized("i16", 0)};
  return {{element.name, element.name, element.name, element.name}};
}

static std::vector<Element> elementsOf(const npu::Description &chip) {
  if (!chip.accumulators)
    return {{"f16", "f32"}, {"bf16", "f32"}, {"f32", "f32"}, {"f64", "f64"},
            {"i8", "i32"},  {"i16", "i32"},  {"i32", "i32"}, {"i64", "i64"}};
  std::map<std::string, std::string> taken = *chip.accumulators;
  for (const auto &[input, accumulator] : *chip.accumulators)
    taken.try_emplace(accumulator, accumulator);
  std::vector<Element> elements;
  elements.reserve(taken.size());
  for (const auto &[name, accumulator] : taken)
    elements.push_back({name, accumulator});
  return elements;
}

std::vector<Case> casesFor(const npu::Description &chip) {
  std::vector<Case> cases;
  addIndexCases(cases);
  for (const Element &element : elementsOf(chip)) {
    addOpCases(element, cases);
    addEdgeCases(chip, element, cases);
    addGraphCases(element, cases);
  }
  return cases;
}

} // namespace summa::conformance
