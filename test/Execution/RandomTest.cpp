//===- RandomTest.cpp - Random programs against the interpreter -----------===//
//
// SUMMA_SEEDS=N runs one seed, and SUMMA_SEEDS=FIRST-LAST a range, in place of
// the usual ones.
//
//===----------------------------------------------------------------------===//

#include "Execution/Error.h"
#include "RandomGraphs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"

#include <regex>

namespace summa::test {
namespace {

using llvm::Error;
using llvm::Expected;

/// The same op on the inputs' absolute values, in f64: the S of the bound.
Example magnitudesOf(const Example &example) {
  static const std::regex narrowFloat("b?f16|f32");
  Example result = {std::regex_replace(example.text, narrowFloat, "f64"), {}};
  for (const Tensor &input : example.inputs)
    result.inputs.push_back(!isFloat(input.type())
                                ? input
                                : generate(F64, input.shape(), [&](int64_t i) {
                                    return std::fabs(input.getFloat(i));
                                  }));
  return result;
}

class RandomPrograms : public BackendTest {
protected:
  /// Each back end gets other seeds, so that together they cover more.
  void forEachSeed(uint64_t count, llvm::function_ref<Error(uint64_t)> check) {
    uint64_t first = 0;
    for (const char letter : GetParam().name)
      first += 10'000 * static_cast<uint64_t>(letter);
    uint64_t last = first + count - 1;
    if (const auto given = llvm::sys::Process::GetEnv("SUMMA_SEEDS")) {
      const auto [from, to] = StringRef(*given).split('-');
      ASSERT_TRUE(llvm::to_integer(from, first) &&
                  llvm::to_integer(to.empty() ? from : to, last) &&
                  first <= last)
          << "expected SUMMA_SEEDS=N or FIRST-LAST, found " << *given;
    }
    const testing::TestInfo &test =
        *testing::UnitTest::GetInstance()->current_test_info();
    for (uint64_t seed = first; seed <= last; ++seed) {
      const std::string rerun =
          "rerun with: SUMMA_SEEDS=" + std::to_string(seed) +
          " summa-execution-tests --gtest_filter=" + test.test_suite_name() +
          "." + test.name();
      const llvm::PrettyStackTraceString ifItCrashes(rerun.c_str());
      EXPECT_TRUE(passes(check(seed))) << rerun;
    }
  }

  /// `allowed(expected, result, element)`, or null for the same bits.
  Error
  agree(const Example &example,
        llvm::function_ref<Number(const Tensor &, size_t, int64_t)> allowed) {
    const auto compare = [&]() -> Error {
      Expected<Tensors> expected = interpreter.run(example);
      if (!expected)
        return withContext("the interpreter", expected.takeError());
      Expected<Tensors> actual = runner.run(example);
      if (!actual)
        return actual.takeError();
      if (!allowed)
        return checkSameBits(*actual, *expected);
      return checkClose(*actual, *expected, [&](size_t result, int64_t i) {
        return allowed((*expected)[result], result, i);
      });
    };
    if (Error error = compare())
      return makeError("{0}\n{1}", llvm::toString(std::move(error)),
                       example.describe());
    return Error::success();
  }

  Error checkOp(const RandomOp &op) {
    if (!op.length)
      return agree(op.example, nullptr);
    Expected<Tensors> sums = magnitudes.run(magnitudesOf(op.example));
    if (!sums)
      return withContext(op.example.describe(), sums.takeError());
    return agree(op.example, [&](const Tensor &expected, size_t, int64_t i) {
      return (GetParam().relativeBound(expected.type(), *op.length) *
              std::fabs(sums->front().getFloat(i))) +
             ulp(expected.type(), expected.getFloat(i));
    });
  }

  Error checkGraph(uint64_t seed, Scale scale) {
    const RandomGraph graph = randomGraph(seed, scale, GetParam());
    return agree(graph.example,
                 [&](const Tensor &expected, size_t result, int64_t i) {
                   return graph.relativeErrors[result] * expected.getFloat(i);
                 });
  }

private:
  Runner interpreter{reference()}, magnitudes{reference()};
};

TEST_P(RandomPrograms, SmallOps) {
  forEachSeed(60, [&](uint64_t seed) -> Error {
    for (uint64_t round = 0; round < 4; ++round)
      if (Error error = checkOp(randomOp(seed, round, Scale::Small)))
        return error;
    return Error::success();
  });
}

TEST_P(RandomPrograms, LargeOps) {
  forEachSeed(12, [&](uint64_t seed) {
    return checkOp(randomOp(seed, /*round=*/0, Scale::Large));
  });
}

TEST_P(RandomPrograms, SmallGraphs) {
  forEachSeed(24,
              [&](uint64_t seed) { return checkGraph(seed, Scale::Small); });
}

TEST_P(RandomPrograms, LargeGraphs) {
  forEachSeed(4, [&](uint64_t seed) { return checkGraph(seed, Scale::Large); });
}

INSTANTIATE_TEST_SUITE_P(, RandomPrograms, compiledAnd(lowered()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
