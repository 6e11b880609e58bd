//===- MutationTest.cpp - Fitted programs, broken one key at a time -------===//

#include "Conformance/Fit.h"
#include "Harness.h"
#include "RandomChips.h"
#include "RandomOps.h"
#include "RandomQuantized.h"
#include "Support/Error.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace summa::test {
namespace {

using llvm::Error;
using llvm::formatv;
using npu::Description;

/// A sum of f32 that defines names of its own.
std::string sumOf(ArrayRef<int64_t> shape, std::vector<int64_t> axes) {
  const Axes chosen = Axes::of(extentsOf(shape, false), std::move(axes), false);
  return formatv("%m = arith.constant dense<1.0> : {0}\n"
                 "%n = snpu.reduce_sum %m axes {1} : ({0}) -> {2}\n",
                 typeString(F32, shape), listText(chosen.axes),
                 typeString(F32, sizesOf(chosen.result)));
}

std::string negationOf(ElementType type, ArrayRef<int64_t> shape) {
  return formatv("%m = arith.constant dense<1.0> : {0}\n"
                 "%n = arith.negf %m : {0}\n",
                 typeString(type, shape));
}

Example programOf(uint64_t seed) {
  return seed % 2 == 0 ? randomTwins(seed).quantized
                       : randomOp(seed, /*round=*/0, Scale::Small).example;
}

struct Key {
  const char *name;
  /// Removes the limit.
  void (*relax)(Description &);
  /// Ops that exceed the limit by the least amount; none if there is no limit.
  std::string (*breach)(const Description &);
};

void PrintTo(const Key &key, std::ostream *stream) { *stream << key.name; }

const Key keys[] = {
    {"accumulators", [](Description &chip) { chip.accumulators.reset(); },
     [](const Description &chip) {
       return chip.accumulators && !chip.accumulators->contains("f16")
                  ? negationOf(F16, {2})
                  : "";
     }},
    {"max_rank", [](Description &chip) { chip.maxRank.reset(); },
     [](const Description &chip) {
       return chip.maxRank ? negationOf(F32, Shape(*chip.maxRank + 1, 1)) : "";
     }},
    {"max_extent", [](Description &chip) { chip.maxExtent.reset(); },
     [](const Description &chip) {
       return chip.maxExtent ? negationOf(F32, {*chip.maxExtent + 1}) : "";
     }},
    {"max_reduced", [](Description &chip) { chip.maxReduced.reset(); },
     [](const Description &chip) {
       return chip.maxReduced ? sumOf({*chip.maxReduced + 1}, {0}) : "";
     }},
    {"axes_per_op", [](Description &chip) { chip.axesPerOp.reset(); },
     [](const Description &chip) -> std::string {
       if (!chip.axesPerOp)
         return "";
       const auto axes = llvm::seq(*chip.axesPerOp + 1);
       return sumOf(Shape(axes.size(), 1), {axes.begin(), axes.end()});
     }},
    {"reduce_along",
     [](Description &chip) { chip.reduceAlong = npu::ReduceAlong::Any; },
     [](const Description &chip) {
       return chip.reduceAlong == npu::ReduceAlong::Any
                  ? ""
                  : sumOf({2, 2}, {chip.reduceAlong != npu::ReduceAlong::Last});
     }},
    {"align", [](Description &chip) { chip.align = 1; },
     [](const Description &chip) {
       return chip.align > 1 ? sumOf({chip.align + 1}, {0}) : "";
     }},
    {"segments", [](Description &chip) { chip.segments = true; },
     [](const Description &chip) -> std::string {
       return chip.segments
                  ? ""
                  : "%m = arith.constant dense<[0, 2]> : tensor<2xi32>\n"
                    "%n = snpu.segment_reduce max %m, %m"
                    " : (tensor<2xi32>, tensor<2xi32>) -> tensor<1xi32>\n";
     }},
    {"static_shapes", [](Description &chip) { chip.staticShapes = false; },
     [](const Description &chip) -> std::string {
       return chip.staticShapes
                  ? "%m = arith.constant dense<1> : tensor<2xi32>\n"
                    "%n = tensor.cast %m : tensor<2xi32> to tensor<?xi32>\n"
                  : "";
     }},
    {"rounding",
     [](Description &chip) { chip.doubleRounding = !chip.doubleRounding; },
     [](const Description &chip) -> std::string {
       return formatv("%m = arith.constant dense<1> : tensor<2xi32>\n"
                      "%n = snpu.rescale %m multiplier 1 shift 32 input_zp 0 "
                      "output_zp 0 rounding {0}"
                      " : (tensor<2xi32>) -> tensor<2xi32>\n",
                      chip.doubleRounding ? "single" : "double");
     }}};

class Mutations : public testing::TestWithParam<Key> {
protected:
  static bool namesKey(StringRef error) {
    return error.contains(formatv(": {0}: ", GetParam().name).str());
  }
};

TEST_P(Mutations, OpsJustBeyondALimitAreRejected) {
  int64_t mutants = 0;
  forEachSeed(0, 60, [&](uint64_t seed) -> Error {
    const Description chip = randomChip(seed);
    const std::string breach = GetParam().breach(chip);
    if (breach.empty())
      return Error::success();
    const Fitted fitted = fitExample(programOf(seed), chip, /*pinned=*/true);
    if (!fitted.refusal.empty())
      return Error::success();
    ++mutants;
    std::string text = fitted.text();
    const size_t place = Random(seed).between(0, text.rfind("return") - 1);
    text.insert(std::max(text.rfind('\n', place) + 1, text.find('\n') + 1),
                breach);
    if (llvm::none_of(conformance::check(parseProgram(text)->function(), chip),
                      namesKey))
      return makeError("{0}{1}", npu::printDescription(chip), text);
    return Error::success();
  });
  EXPECT_GT(mutants, 0);
}

/// The legalizer makes the mutants here, by ignoring one key.
TEST_P(Mutations, ProgramsThatIgnoreAKeyAreRejectedForItAlone) {
  int64_t rejected = 0;
  forEachSeed(0, 300, [&](uint64_t seed) -> Error {
    const Description chip = randomChip(seed);
    Description relaxed = chip;
    GetParam().relax(relaxed);
    const Fitted fitted =
        fitExample(programOf(seed), relaxed,
                   /*pinned=*/StringRef(GetParam().name) != "static_shapes");
    if (!fitted.refusal.empty())
      return Error::success();
    const auto errors = conformance::check(fitted.program->function(), chip);
    rejected += !errors.empty();
    if (!llvm::all_of(errors, namesKey))
      return llvm::createStringError(llvm::join(errors, "\n"));
    return Error::success();
  });
  EXPECT_GT(rejected, 0);
}

INSTANTIATE_TEST_SUITE_P(, Mutations, testing::ValuesIn(keys),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
