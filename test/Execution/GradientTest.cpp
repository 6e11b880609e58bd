//===- GradientTest.cpp - --summa-vjp against finite differences ----------===//

#include "RandomGraphs.h"
#include "Support/Error.h"
#include "summa/Dialect/Summa/Transforms/Vjp.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/Support/DJB.h"

namespace summa::test {
namespace {

using llvm::Error;
using llvm::Expected;

/// The error of a central difference falls with the square of the step, and
/// its rounding error grows as the step shrinks.
constexpr Number kStep = 0x1p-20;
/// Relative to the sum of the magnitudes that go into a derivative.
constexpr Number kTolerance = 1e-7;

/// The backward function of `text`, alone.
Expected<std::string> differentiate(const std::string &text,
                                    ArrayRef<int64_t> wrt) {
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  auto program = Program::parse(
      llvm::MemoryBuffer::getMemBufferCopy(text, "test"), "", stream);
  if (!program)
    return withContext(messages, program.takeError());
  mlir::func::FuncOp forward = (*program)->function();
  mlir::PassManager passes(forward.getContext());
  passes.addPass(createVjpPass(wrt));
  if (failed(passes.run(forward->getParentOp())))
    return makeError("cannot differentiate: {0}", messages);
  forward->getNextNode()->print(stream);
  return messages + "\n";
}

Tensor noiseLike(const Tensor &like, Random &random) {
  return generate(like.type(), like.shape(),
                  [&](int64_t) { return random.real(-1, 1); });
}

/// A sum of products, and of their magnitudes.
struct Dot {
  Number sum = 0, magnitude = 0;

  void add(const Tensor &left, const Tensor &right) {
    for (int64_t i = 0, count = left.elementCount(); i < count; ++i) {
      const Number product = left.getFloat(i) * right.getFloat(i);
      sum += product;
      magnitude += std::fabs(product);
    }
  }
};

class Gradients : public BackendTest {
protected:
  /// Checks the derivatives of `forward` up to `order`.
  Error check(const Example &forward, std::vector<int64_t> wrt, int64_t order,
              uint64_t seed) {
    if (order == 0 || wrt.empty())
      return Error::success();
    Random random(seed + order);
    Example backward = {"", forward.inputs};
    Tensors results;
    if (Error error = differentiate(forward.text, wrt).moveInto(backward.text))
      return withContext(forward.describe(), std::move(error));
    if (Error error = interpreter.run(forward).moveInto(results))
      return withContext(forward.describe(), std::move(error));
    for (const Tensor &result : results)
      if (isFloat(result.type()))
        backward.inputs.push_back(noiseLike(result, random));
    if (Error error = compare(forward, backward, wrt, random))
      return makeError("{0}\n{1}{2}", llvm::toString(std::move(error)),
                       forward.text, backward.describe());
    llvm::append_range(
        wrt, llvm::seq<int64_t>(forward.inputs.size(), backward.inputs.size()));
    return check(backward, wrt, order - 1, seed);
  }

  void checkGraphs(uint64_t interpreted, uint64_t compiled, int64_t order) {
    // Each back end gets other seeds, so that together they cover more.
    forEachSeed(llvm::djbHash(GetParam().name) + (order * 1000),
                GetParam().compiled() ? GetParam().affordable(compiled, 3)
                                      : interpreted,
                [&](uint64_t seed) {
                  const RandomGraph graph =
                      randomGraph(seed, GraphKind::Differentiable, reference());
                  return check(graph.example, graph.differentiable, order,
                               seed);
                });
  }

private:
  /// The float results, weighted by the cotangents, once input `position` has
  /// moved by `step` along `direction`.
  Dot objective(Example forward, ArrayRef<Tensor> cotangents, int64_t position,
                const Tensor &direction, Number step) {
    const Tensor x = forward.inputs[position];
    forward.inputs[position] = generate(x.type(), x.shape(), [&](int64_t i) {
      return x.getFloat(i) + (step * direction.getFloat(i));
    });
    Dot dot;
    for (const Tensor &result : llvm::cantFail(interpreter.run(forward)))
      if (isFloat(result.type()))
        dot.add(result, cotangents.consume_front());
    return dot;
  }

  /// Each gradient must give the slope along a random direction.
  Error compare(const Example &forward, const Example &backward,
                ArrayRef<int64_t> wrt, Random &random) {
    Expected<Tensors> gradients = runner.run(backward);
    if (!gradients)
      return gradients.takeError();
    const ArrayRef<Tensor> cotangents =
        ArrayRef(backward.inputs).drop_front(forward.inputs.size());
    for (auto [position, gradient] : llvm::zip_equal(wrt, *gradients)) {
      const Tensor direction = noiseLike(forward.inputs[position], random);
      if (gradient.typeString() != direction.typeString())
        return makeError("the gradient of argument {0} is {1}, not {2}",
                         position, gradient.typeString(),
                         direction.typeString());
      Dot slope;
      slope.add(gradient, direction);
      const Dot after =
          objective(forward, cotangents, position, direction, kStep);
      const Dot before =
          objective(forward, cotangents, position, direction, -kStep);
      const Number difference = (after.sum - before.sum) / (2 * kStep);
      const Number allowed =
          kTolerance * (1 + slope.magnitude + after.magnitude);
      if (!(std::fabs(slope.sum - difference) <= allowed))
        return makeError("argument {0} has the slope {1:e9}, but differences "
                         "give {2:e9}",
                         position, static_cast<double>(slope.sum),
                         static_cast<double>(difference));
    }
    return Error::success();
  }

  Runner interpreter{reference()};
};

TEST_P(Gradients, OfRandomGraphs) { checkGraphs(60, 6, /*order=*/1); }

TEST_P(Gradients, OfTheirGradients) { checkGraphs(20, 1, /*order=*/2); }

/// Rows with no zero, one, two and three.
TEST_P(Gradients, OfProductsWithZeros) {
  const Tensor x = tensor(F64, {4, 3}, {2, -3, 5, 2, 0, 5, 0, -3, 0, 0, 0, 0});
  const Example example = singleOp("summa.reduce_prod", x, "dim [1]",
                                   filled(F64, {4}, 0), /*dynamic=*/false);
  EXPECT_TRUE(passes(check(example, {0}, /*order=*/2, /*seed=*/0)));
}

class BackwardValues : public BackendTest {
protected:
  /// The gradient of `name x attributes`, with static and dynamic extents.
  void expectGradient(StringRef name, const Tensor &x, StringRef attributes,
                      const Tensor &dy, const Tensor &dx) {
    for (const bool dynamic : {false, true})
      expectResults({llvm::cantFail(differentiate(
                         singleOp(name, x, attributes, dy, dynamic).text, {})),
                     {x, dy}},
                    dx);
  }
};

TEST_P(BackwardValues, TiesShareEvenly) {
  expectGradient("summa.reduce_max", list(F32, {2, 2, 1}), "dim [0]",
                 list(F32, {1}), list(F32, {0.5, 0.5, 0}));
  expectGradient(
      "summa.reduce_min",
      tensor(BF16, {3, 4},
             {0, -0.0, 0, 0, kInf, kInf, kInf, kInf, 1, kNaN, -1, kNaN}),
      "dim [1]", list(BF16, {8, 4, 2}),
      tensor(BF16, {3, 4}, {2, 2, 2, 2, 1, 1, 1, 1, 0, 1, 0, 1}));
}

TEST_P(BackwardValues, HalvesAreNotCountedInHalves) {
  for (const StringRef name : {"summa.reduce_max", "summa.reduce_mean"})
    expectGradient(name, filled(F16, {409, 399}, 1), "reduce_all",
                   filled(F16, {}, 1024),
                   filled(F16, {409, 399}, 1024.0L / (409 * 399)));
}

TEST_P(BackwardValues, ACotangentMustHaveItsResultsShape) {
  const Tensor x = list(F32, {1, 2, 3});
  const Example sum =
      singleOp("summa.reduce_p", x, "axis []", x, /*dynamic=*/true);
  expectFailure(
      {llvm::cantFail(differentiate(sum.text, {})), {x, list(F32, {1, 2})}},
      "summa.broadcast_p");
}

INSTANTIATE_TEST_SUITE_P(, Gradients, compiledAnd(reference(), lowered()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, BackwardValues, compiledAnd(reference(), lowered()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
