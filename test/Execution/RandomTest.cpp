//===- RandomTest.cpp - Random programs against the interpreter -----------===//

#include "LinalgBackend.h"
#include "RandomGraphs.h"
#include "Support/Error.h"
#include "Target/CPU/CpuTarget.h"
#include "summa/Dialect/Summa/IR/SummaOps.h"

namespace summa::test {
namespace {

using llvm::Error;
using llvm::Expected;

std::unique_ptr<Executable> compileUnfused(mlir::func::FuncOp function,
                                           const TargetOptions &) {
  return compileForCpu(function, {.fuses = false});
}

class RandomPrograms : public BackendTest {
protected:
  /// Each back end gets other seeds, so that together they cover more.
  void forEachSeed(uint64_t count, llvm::function_ref<Error(uint64_t)> check) {
    uint64_t first = 0;
    for (const char letter : GetParam().name)
      first += 10'000 * static_cast<uint64_t>(letter);
    test::forEachSeed(first, GetParam().affordable(count, 4), check);
  }

  /// `allowed(expected, result, element)`, or null for the same bits.
  Error
  agree(Runner &runner, const Example &example,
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
      return agree(runner, op.example, nullptr);
    Expected<Tensors> sums = magnitudes.run(magnitudesOf(op.example));
    if (!sums)
      return withContext(op.example.describe(), sums.takeError());
    return agree(
        runner, op.example, [&](const Tensor &expected, size_t, int64_t i) {
          return (GetParam().relativeBound(expected.type(), *op.length) *
                  std::fabs(sums->front().getFloat(i))) +
                 ulp(expected.type(), expected.getFloat(i));
        });
  }

  Error checkGraph(uint64_t seed, GraphKind kind) {
    const RandomGraph graph = randomGraph(seed, kind, GetParam());
    const auto allowed = [&](const Tensor &expected, size_t result, int64_t i) {
      return graph.slacks[result].at(expected.getFloat(i));
    };
    if (Error error = agree(runner, graph.example, allowed))
      return error;
    // Fusion knows no target, so one is enough to compare it with.
    if (GetParam().name != "cpu_host")
      return Error::success();
    Runner unfused(
        {.name = "unfused", .target = "cpu", .compile = compileUnfused});
    if (Error error = agree(unfused, graph.example, allowed))
      return withContext("unfused", std::move(error));
    return Error::success();
  }

private:
  Runner interpreter{reference()}, magnitudes{reference()};
};

TEST_P(RandomPrograms, SmallOps) {
  forEachSeed(48, [&](uint64_t seed) -> Error {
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
  forEachSeed(
      24, [&](uint64_t seed) { return checkGraph(seed, GraphKind::Small); });
}

TEST_P(RandomPrograms, LargeGraphs) {
  forEachSeed(
      4, [&](uint64_t seed) { return checkGraph(seed, GraphKind::Large); });
}

/// Or the tests above would pass without looking.
TEST(RandomGraphs, HoldEveryOpAndAllowLittleError) {
  std::string texts;
  int64_t results = 0, loose = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const RandomGraph graph = randomGraph(seed, GraphKind::Small, reference());
    texts += graph.example.text;
    const Tensors values =
        llvm::cantFail(Runner(reference()).run(graph.example));
    for (auto [value, slack] : llvm::zip_equal(values, graph.slacks)) {
      Number most = 0;
      for (int64_t i = 0; i < value.elementCount(); ++i) {
        ASSERT_TRUE(std::isfinite(value.getFloat(i))) << graph.example.text;
        most = std::max(most, std::fabs(value.getFloat(i)));
      }
      if (isFloat(value.type()) && most > 0) {
        ++results;
        loose +=
            slack.at(most) > (byteWidth(value.type()) == 2 ? 0.1 : 0.01) * most;
      }
    }
  }
  EXPECT_LT(loose * 20, results);

  mlir::MLIRContext context;
  context.loadDialect<SummaDialect>();
  std::vector<StringRef> names = {"math.exp",           "math.log",
                                  "math.tanh",          "math.rsqrt",
                                  "math.sqrt",          "arith.select",
                                  "arith.truncf",       "arith.sitofp",
                                  "tensor.concat",      "tensor.reshape",
                                  "tensor.splat",       "tensor.extract_slice",
                                  "tensor.cast",        "tensor.collapse_shape",
                                  "tensor.expand_shape"};
  for (const mlir::RegisteredOperationName op :
       context.getRegisteredOperationsByDialect("summa"))
    if (op.getStringRef() != "summa.opaque")
      names.push_back(op.getStringRef());
  for (const StringRef name : names)
    EXPECT_TRUE(StringRef(texts).contains((name + " ").str())) << name.str();
}

INSTANTIATE_TEST_SUITE_P(, RandomPrograms,
                         compiledAnd(lowered(), throughLinalg()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
