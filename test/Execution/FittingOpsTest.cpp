//===- FittingOpsTest.cpp - The snpu ops that fit programs to chips -------===//

#include "Harness.h"
#include "LinalgBackend.h"
#include "RandomOps.h"

#include "llvm/Support/FormatVariadic.h"

namespace summa::test {
namespace {

using FittingOps = BackendTest;

TEST_P(FittingOps, ReducePropagatesNaNAndOrdersZeros) {
  const Tensor x =
      tensor(F16, {4, 2}, {1, kNaN, -0.0, 0.0, -kInf, -kInf, 3, 2});
  for (const auto &[kind, values] :
       {std::pair("max", list(F16, {kNaN, 0.0, -kInf, 3})),
        std::pair("min", list(F16, {kNaN, -0.0, -kInf, 2}))})
    for (const bool dynamic : {false, true})
      expectBits(singleOp(std::string("snpu.reduce ") + kind, x, "axes [1]",
                          values, dynamic),
                 values);
}

TEST_P(FittingOps, ReduceOfNothingIsTheIdentity) {
  const auto check = [&](StringRef op, const Tensor &identity) {
    expectBits(singleOp(op, filled(identity.type(), {0}, 0), "axes [0]",
                        identity, true),
               identity);
  };
  check("snpu.reduce max", filled(I8, {}, -128));
  check("snpu.reduce min", filled(I16, {}, 32767));
  check("snpu.reduce min", filled(BF16, {}, kInf));
}

TEST_P(FittingOps, TransposeAndPad) {
  const Tensor x = counting(I8, {2, 3});
  const Tensor turned = tensor(I8, {3, 2}, {0, 3, 1, 4, 2, 5});
  expectBits(singleOp("snpu.transpose", x, "perm [1, 0]", turned, true),
             turned);
  const Tensor padded =
      tensor(I8, {3, 4}, {0, 1, 2, -7, 3, 4, 5, -7, -7, -7, -7, -7});
  expectBits(singleOp("snpu.pad", x, "high [1, 1] value -7 : i8", padded, true),
             padded);
}

TEST_P(FittingOps, RescaleRoundsOnceOrTwiceAndSaturates) {
  // A fifth: 2/5 becomes 1/2 in the first of two roundings.
  const Tensor x = list(I32, {2, -2, 3, 1000, -1000});
  const std::string fifth =
      "multiplier 1717986918 shift 33 input_zp 0 output_zp 1 rounding ";
  for (const auto &[mode, values] :
       {std::pair("single", list(I8, {1, 1, 2, 127, -128})),
        std::pair("double", list(I8, {2, 0, 2, 127, -128}))})
    expectBits(singleOp("snpu.rescale", x, fifth + mode, values, true), values);
}

/// A pad, a transpose and a max or min of it.
Example randomChain(uint64_t seed) {
  Random random(seed);
  const ElementType type = random.pick({I8, I16, I64, F16, F32, F64});
  Extents shape;
  for (int64_t dim = random.between(1, 3); dim > 0; --dim)
    shape.push_back({random.pick({0, 1, 2, 3, 5, 8, 17, 70}), random.oneIn(3)});
  if (random.oneIn(5))
    shape = {{random.between(20'000, 60'000), random.oneIn(2)},
             {random.between(1, 20)}};
  Builder builder;
  Value value = builder.argument(
      generate(type, sizesOf(shape),
               [&](int64_t) { return random.between(-120, 120); }),
      shape);

  if (random.oneIn(2)) {
    std::vector<int64_t> high;
    for (Extent &extent : shape)
      extent.size += high.emplace_back(random.pick({0, 0, 1, 9}));
    value =
        builder.op("snpu.pad", value,
                   llvm::formatv("high {0} value {1} : {2}", listText(high),
                                 isFloat(type) ? "5.0" : "5", toString(type))
                       .str(),
                   shape);
  }
  if (random.oneIn(2)) {
    auto order = llvm::to_vector(llvm::seq(value.rank()));
    for (int64_t &dim : order)
      std::swap(dim, order[random.between(0, value.rank() - 1)]);
    for (const auto [extent, dim] : llvm::zip_equal(shape, order))
      extent = value.shape[dim];
    value =
        builder.op("snpu.transpose", value, "perm " + listText(order), shape);
  }
  std::vector<int64_t> reduced;
  Extents kept;
  for (const int64_t dim : llvm::seq(value.rank())) {
    if (random.oneIn(2))
      reduced.push_back(dim);
    else
      kept.push_back(shape[dim]);
  }
  return builder.finish(
      builder.op(random.pick({"snpu.reduce max", "snpu.reduce min"}), value,
                 "axes " + listText(reduced), kept));
}

Example randomRescale(uint64_t seed) {
  Random random(seed);
  const ElementType from = random.pick({I8, I16, I32, I32, I32});
  const ElementType to = random.pick({I8, I16, I32});
  const auto anyMagnitude = [&](int64_t bits) {
    return random.between(0, llvm::maxIntN(random.between(1, bits)));
  };
  const int64_t bits = 8 * byteWidth(from);
  const Tensor x = generate(from, {301}, [&](int64_t index) {
    const int64_t size = index < 2 ? llvm::maxIntN(bits) : anyMagnitude(bits);
    return index % 2 == 0 ? size : -size - 1;
  });
  const auto zeroPoint = [&](ElementType type) {
    return type == I8 ? random.between(INT8_MIN, INT8_MAX) : 0;
  };
  // A braced list draws in order.
  const std::array<int64_t, 4> numbers = {
      random.oneIn(2) ? INT32_MAX - anyMagnitude(31) : anyMagnitude(32),
      random.oneIn(2) ? random.between(30, 34) : random.between(2, 62),
      zeroPoint(from), zeroPoint(to)};
  const std::string attributes = llvm::formatv(
      "multiplier {0} shift {1} input_zp {2} output_zp {3} rounding {4}",
      numbers[0], numbers[1], numbers[2], numbers[3],
      random.pick({"single", "double"}));
  return singleOp("snpu.rescale", x, attributes, filled(to, {301}, 0), true);
}

using FittingChains = BackendTest;

TEST_P(FittingChains, AgreeWithTheInterpreter) {
  Runner interpreter(reference());
  const uint64_t first = 1000 * GetParam().name.size();
  const uint64_t count = GetParam().affordable(30, 3);
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const Example example = randomChain(seed);
    llvm::Expected<Tensors> expected = interpreter.run(example);
    ASSERT_TRUE(passes(expected.takeError())) << example.describe();
    expectBits(example, *expected);
  }
}

TEST_P(FittingChains, RescalesAgreeWithTheInterpreterAtEveryMagnitude) {
  Runner interpreter(reference());
  forEachSeed(1, GetParam().affordable(60, 6),
              [&](uint64_t seed) -> llvm::Error {
                const Example example = randomRescale(seed);
                llvm::Expected<Tensors> expected = interpreter.run(example);
                if (!expected)
                  return expected.takeError();
                expectBits(example, *expected);
                return llvm::Error::success();
              });
}

INSTANTIATE_TEST_SUITE_P(, FittingOps,
                         compiledAnd(reference(), throughLinalg()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, FittingChains, compiledAnd(),
                         testing::PrintToStringParamName());

} // namespace
} // namespace summa::test
