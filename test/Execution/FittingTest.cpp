//===- FittingTest.cpp - Random programs fitted to random chips -----------===//

#include "Conformance/Bound.h"
#include "Conformance/Fit.h"
#include "Execution/Compare.h"
#include "RandomChips.h"
#include "RandomGraphs.h"
#include "RandomQuantized.h"
#include "Support/Error.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

#include <iostream>

namespace summa::test {
namespace {

using llvm::Error;
using llvm::Expected;

/// A longer program takes seconds to compile.
constexpr int64_t kMostLines = 500;

/// What an element of a float result may be off by.
using Bound = std::function<Number(const Fitted &, const Tensor &expected,
                                   size_t result, int64_t element)>;

/// The kind of `refusal`, if it is one of those allowed and `chip` has a limit
/// that can cause it.
std::optional<StringRef> classify(StringRef refusal,
                                  const npu::Description &chip, bool pinned) {
  // A gather's indices have rank 1, so max_extent alone can rule them out.
  if (chip.maxExtent &&
      refusal.contains(": tensor too large: no 1024 vectors "))
    return "too many indices for a gather";
  const std::pair<StringRef, bool> kinds[] = {
      {"unlisted element type", chip.accumulators.has_value()},
      {"unpinned shape", !pinned},
      {"unpinned length", !pinned},
      {"padding cap", true},
      {"integer overflow", chip.accumulators.has_value()},
      {"tensor too large", chip.maxRank && chip.maxExtent}};
  for (auto [kind, possible] : kinds)
    if (possible && refusal.contains((": " + kind + ": ").str()))
      return kind;
  return std::nullopt;
}

/// Puts NaN and infinities in rows at the ends of sequences, from which padding
/// could leak them into the next.
void poisonSequenceEnds(const Example &example, Random &random) {
  const Tensor &x = example.inputs.front();
  if (!StringRef(example.text).contains("summa.sequence_pool ") ||
      !isFloat(x.type()) || x.elementCount() == 0)
    return;
  const Tensor &offsets = example.inputs[1];
  const int64_t rows = x.shape().front(), width = x.elementCount() / rows;
  for (int64_t left = random.between(0, 3); left > 0; --left) {
    const int64_t end =
        offsets.getInt(random.between(0, offsets.elementCount() - 1));
    const int64_t row =
        std::clamp<int64_t>(end - random.between(0, 1), 0, rows - 1);
    fill(x, row * width, width, random.pick({kNaN, kInf, -kInf}));
  }
}

class Fitting : public testing::Test {
protected:
  Error checkOp(uint64_t seed) {
    if (seed % 4 == 0)
      return checkPair(randomTwins(seed).quantized, seed, nullptr);
    const RandomOp op = randomOp(seed, /*round=*/0, Scale::Small);
    Random random(seed);
    poisonSequenceEnds(op.example, random);
    if (!op.length)
      return checkPair(op.example, seed, nullptr);
    Expected<Tensors> sums = interpreter.run(magnitudesOf(op.example));
    if (!sums)
      return sums.takeError();
    std::optional<double> factor;
    return checkPair(
        op.example, seed,
        [&](const Fitted &fitted, const Tensor &expected, size_t, int64_t i) {
          if (!factor)
            factor = conformance::exportedBoundFactor(
                fitted.program->function(), *op.length);
          return (*factor * std::fabs(sums->front().getFloat(i))) +
                 ulp(expected.type(), expected.getFloat(i));
        });
  }

  /// No chip sums a graph's f32 or f64 in a narrower type, and no order of n
  /// additions is worse than the interpreter's.
  Error checkGraph(uint64_t seed) {
    const RandomGraph graph = randomGraph(seed, GraphKind::ForChips, lowered());
    return checkPair(
        graph.example, seed,
        [&](const Fitted &, const Tensor &expected, size_t result, int64_t i) {
          return graph.slacks[result].at(expected.getFloat(i));
        });
  }

  /// Prints how the pairs ended.
  double shareLegalized() const {
    int64_t pairs = legalized;
    for (const auto &[kind, count] : refusals) {
      std::cout << count << " refused: " << kind.str() << '\n';
      pairs += count;
    }
    std::cout << legalized << " of " << pairs << " pairs legalized, of which "
              << onlyChecked << " run in the long tests alone\n";
    return static_cast<double>(legalized) / static_cast<double>(pairs);
  }

private:
  /// As a user would, this pins shapes and lengths only when told to.
  Error checkPair(const Example &example, uint64_t seed, const Bound &bound) {
    const npu::Description chip = randomChip(seed);
    Fitted fitted = fitExample(example, chip, /*pinned=*/false);
    const bool pinned = StringRef(fitted.refusal).contains(": unpinned ");
    if (pinned)
      fitted = fitExample(example, chip, pinned);

    Error error = fitted.refusal.empty()
                      ? checkFitted(example, chip, fitted, bound)
                      : checkRefusal(fitted, chip, pinned);
    if (!error)
      return error;
    return makeError("{0}\n{1}{2}{3}", llvm::toString(std::move(error)),
                     npu::printDescription(chip), example.describe(),
                     pinned ? "with shapes and lengths pinned\n" : "");
  }

  Error checkRefusal(const Fitted &fitted, const npu::Description &chip,
                     bool pinned) {
    const std::optional<StringRef> kind =
        classify(fitted.refusal, chip, pinned);
    if (!kind)
      return makeError("a refusal that is not allowed: {0}", fitted.refusal);
    ++refusals[*kind];
    return Error::success();
  }

  Error checkFitted(const Example &example, const npu::Description &chip,
                    const Fitted &fitted, const Bound &bound) {
    ++legalized;
    const mlir::func::FuncOp function = fitted.program->function();
    if (const auto faults = conformance::check(function, chip); !faults.empty())
      return withContext("the checker",
                         llvm::createStringError(faults.front()));
    const Example program = {fitted.text(), example.inputs};
    if (llvm::count(program.text, '\n') > kMostLines && !runsLongTests()) {
      ++onlyChecked;
      return Error::success();
    }
    Expected<Tensors> expected = interpreter.run(example);
    if (!expected)
      return withContext("the original", expected.takeError());

    Tensors interpreted, compiled;
    for (auto [runner, results, name] :
         {std::tuple(&interpreter, &interpreted, "the interpreter"),
          std::tuple(&cpu, &compiled, "the CPU")}) {
      if (Error error = runner->runOnce(program).moveInto(*results))
        return withContext(name, std::move(error));
      if (Error error = agree(*results, *expected, fitted, chip, bound))
        return withContext(name, std::move(error));
    }
    // Whatever the rounding mode, integers are the same on every target.
    return checkClose(compiled, interpreted,
                      [](size_t, int64_t) { return kInf; });
  }

  static Error agree(ArrayRef<Tensor> found, ArrayRef<Tensor> expected,
                     const Fitted &fitted, const npu::Description &chip,
                     const Bound &bound) {
    for (auto [result, type] :
         llvm::enumerate(fitted.program->function().getResultTypes())) {
      if (found[result].typeString() != expected[result].typeString())
        return makeError("result {0} is {1}", result,
                         found[result].typeString());
      // The original rounds once, and rounding twice may end one step away.
      const bool mayStep =
          chip.doubleRounding &&
          isa<mlir::quant::QuantizedType>(mlir::getElementTypeOrSelf(type));
      const Comparison comparison =
          compare(found[result], expected[result], [&](int64_t i) -> Number {
            if (!bound || !isFloat(found[result].type()))
              return mayStep ? 1 : 0;
            return bound(fitted, expected[result], result, i);
          });
      if (comparison.mismatches > 0)
        return makeError("result {0}: {1}", result, comparison.worst);
    }
    return Error::success();
  }

  Runner interpreter{reference()}, cpu{{"cpu", "cpu"}};
  int64_t legalized = 0, onlyChecked = 0;
  std::map<StringRef, int64_t> refusals;
};

TEST_F(Fitting, RandomOps) {
  forEachSeed(0, 300, [&](uint64_t seed) { return checkOp(seed); });
  EXPECT_GE(shareLegalized(), 0.8);
}

TEST_F(Fitting, RandomGraphs) {
  forEachSeed(0, 60, [&](uint64_t seed) { return checkGraph(seed); });
  EXPECT_GE(shareLegalized(), 0.8);
}

} // namespace
} // namespace summa::test
