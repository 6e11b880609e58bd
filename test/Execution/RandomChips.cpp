//===- RandomChips.cpp - Random chips, and programs fitted to them --------===//

#include "RandomChips.h"

#include "Conformance/Fit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

namespace summa::test {

static std::map<std::string, std::string> randomAccumulators(Random &random) {
  std::map<std::string, std::string> accumulators = {
      {"f16", random.pick({"f16", "f32"})},
      {"bf16", random.pick({"bf16", "f32"})},
      {"f32", random.pick({"f32", "f32", "f64"})},
      {"f64", "f64"},
      {"i8", random.pick({"i16", "i32", "i32", "i32"})},
      {"i16", random.pick({"i32", "i32", "i64"})},
      {"i32", random.pick({"i32", "i64"})},
      {"i64", "i64"}};
  std::erase_if(accumulators, [&](const auto &) { return random.oneIn(8); });
  return accumulators;
}

static npu::Description randomLimits(Random &random) {
  const auto limit = [&](std::initializer_list<int64_t> choices) {
    return random.oneIn(3) ? std::nullopt : std::optional(random.pick(choices));
  };
  using enum npu::ReduceAlong;
  npu::Description chip;
  chip.name = "random";
  if (!random.oneIn(4))
    chip.accumulators = randomAccumulators(random);
  chip.maxRank = limit({1, 2, 3, 3, 4, 4, 4, 5, 6});
  chip.maxExtent = limit({8, 31, 64, 255, 1024, 65536});
  chip.maxReduced = limit({2, 3, 7, 16, 64, 100, 4096});
  chip.axesPerOp = limit({1, 1, 2, 3});
  chip.reduceAlong = random.pick({Any, Last, NotLast});
  chip.align = random.pick({1, 1, 1, 2, 3, 4, 16, 128});
  chip.segments = random.oneIn(2);
  chip.staticShapes = random.oneIn(2);
  chip.doubleRounding = random.oneIn(2);
  return chip;
}

npu::Description randomChip(uint64_t seed) {
  Random random(~seed);
  // Draws again if the keys contradict each other.
  while (true) {
    const std::string text = npu::printDescription(randomLimits(random));
    if (auto chip = llvm::expectedToOptional(
            npu::parseDescription(llvm::MemoryBufferRef(text, "random"))))
      return *chip;
  }
}

std::unique_ptr<Program> parseProgram(StringRef text) {
  return llvm::ExitOnError(text.str())(Program::parse(
      llvm::MemoryBuffer::getMemBufferCopy(text, "test"), "", llvm::errs()));
}

std::string Fitted::text() const {
  return llvm::to_string(program->function()) + "\n";
}

/// In the generated programs, offsets are arguments, and every op on sequences
/// takes them second.
static int64_t longestSequence(mlir::func::FuncOp function,
                               ArrayRef<Tensor> inputs) {
  int64_t longest = 1;
  function.walk([&](mlir::Operation *op) {
    const StringRef name = op->getName().stripDialect();
    if (!name.starts_with("sequence_") && !name.starts_with("segment_"))
      return;
    const Tensor &offsets =
        inputs[cast<mlir::BlockArgument>(op->getOperand(1)).getArgNumber()];
    for (int64_t i = 1; i < offsets.elementCount(); ++i)
      longest = std::max(longest, offsets.getInt(i) - offsets.getInt(i - 1));
  });
  return longest;
}

Fitted fitExample(const Example &example, const npu::Description &chip,
                  bool pinned) {
  std::unique_ptr<Program> program = parseProgram(example.text);
  snpu::LegalizeOptions options = {chip, {}, std::nullopt, /*remarks=*/false};
  if (pinned) {
    options.maxLength = longestSequence(program->function(), example.inputs);
    for (auto [port, input] :
         llvm::zip_equal(program->signature().inputs, example.inputs))
      if (mlir::ShapedType::isDynamicShape(port.shape))
        options.shapes.push_back(
            port.name + "=" +
            llvm::join(llvm::map_to_vector(input.shape(), llvm::itostr), "x"));
  }
  std::string refusal =
      llvm::join(conformance::fit(program->function(), options), "\n");
  return {std::move(program), std::move(refusal)};
}

} // namespace summa::test
