//===- Chips.cpp - The fuzzer of chip descriptions ------------------------===//

#include "Conformance/Fit.h"
#include "Driver/Program.h"
#include "Fuzz.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace summa::test {

/// Between them, these meet every key.
static constexpr llvm::StringLiteral kPrograms[] = {
    R"(func.func @f(%x: tensor<2x7x9x5x3xf16>) -> tensor<2x5xf16> {
      %y = summa.reduce_mean %x dim [1, 2, 4]
          : (tensor<2x7x9x5x3xf16>) -> tensor<2x5xf16>
      return %y : tensor<2x5xf16>
    })",
    R"(!q = !quant.uniform<i8:f32, 0.05:-5>
    func.func @f(%x: tensor<3x300x!q>) -> tensor<3x!q> {
      %y = summa.reduce_mean %x dim [1] : (tensor<3x300x!q>) -> tensor<3x!q>
      return %y : tensor<3x!q>
    })",
    R"(func.func @f(%x: tensor<9x6xf32>, %o: tensor<4xi64>) -> tensor<3x6xf32> {
      %y = summa.sequence_pool AVERAGE %x, %o
          : (tensor<9x6xf32>, tensor<4xi64>) -> tensor<3x6xf32>
      return %y : tensor<3x6xf32>
    })"};

static llvm::Expected<npu::Description> parseChip(StringRef text) {
  return npu::parseDescription(llvm::MemoryBufferRef(text, "chip"));
}

llvm::Error fuzzChip(StringRef bytes) {
  llvm::Expected<npu::Description> chip = parseChip(bytes);
  if (!chip)
    return chip.takeError();
  const std::string text = npu::printDescription(*chip);
  const auto again = llvm::expectedToOptional(parseChip(text));
  require(again && npu::printDescription(*again) == text,
          "what was read can be stored");

  const auto program = llvm::ExitOnError()(Program::parse(
      llvm::MemoryBuffer::getMemBuffer(
          kPrograms[llvm::xxh3_64bits(text) % std::size(kPrograms)]),
      "", llvm::errs()));
  const conformance::Errors refusals = conformance::fit(
      program->function(), {*chip, {}, /*maxLength=*/5, /*remarks=*/false});
  if (!refusals.empty())
    return llvm::createStringError(refusals.front());
  const conformance::Errors faults =
      conformance::check(program->function(), *chip);
  require(faults.empty(), "a fitted program fits: " + llvm::join(faults, "\n"));
  return llvm::Error::success();
}

} // namespace summa::test
