//===- CallingConventionTest.cpp - Calling compiled code directly ---------===//

#include "Target/CPU/CpuTarget.h"
#include "Target/CPU/LoadedCode.h"
#include "summa/InitAll.h"

#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

namespace summa {
namespace {

constexpr llvm::StringLiteral kProgram = R"(
  func.func @main(%x: tensor<?x2xf32> {summa.name = "x {0}%s"})
      -> (tensor<2xf32> {summa.name = "y"}, tensor<2xf32> {summa.name = "z"}) {
    %y = summa.reduce_mean %x dim [0] : (tensor<?x2xf32>) -> tensor<2xf32>
    %z = summa.reduce_p %x axis [0] : (tensor<?x2xf32>) -> tensor<2xf32>
    return %y, %z : tensor<2xf32>, tensor<2xf32>
  })";

/// Enough to be split, so that a call needs a workspace.
constexpr int64_t kRows = 1 << 20;

const cpu::LoadedCode &code() {
  static const std::unique_ptr<Executable> executable = [] {
    mlir::DialectRegistry registry;
    registerDialects(registry);
    mlir::MLIRContext context(registry);
    auto module = mlir::parseSourceString<mlir::ModuleOp>(kProgram, &context);
    return compileForCpu(*module->getOps<mlir::func::FuncOp>().begin());
  }();
  return dynamic_cast<const cpu::LoadedCode &>(*executable);
}

/// A valid call, for each test to spoil in one way.
class CallingConvention : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_EQ(query(), SUMMA_OK);
    workspace.resize(context.workspaceBytes + 1);
    context.workspace = workspace.data();
  }

  [[clang::no_sanitize("function")]] SummaStatus query() {
    const std::array shapes = {&yExtent, &zExtent};
    return code().shapeFunction(&context, &input, shapes.data(),
                                &context.workspaceBytes);
  }
  [[clang::no_sanitize("function")]] SummaStatus run(SummaContext *given) {
    return code().function(given, &input, outputs.data());
  }
  void expectError(SummaStatus status, llvm::StringRef expected) {
    EXPECT_EQ(run(&context), status);
    std::array<char, 200> text = {};
    summaFormatError(&context.error, text.data(), text.size());
    EXPECT_EQ(text.data(), expected.str());
  }
  void expectResults() {
    ASSERT_EQ(run(&context), SUMMA_OK);
    EXPECT_EQ(y, (std::array{3.0F, 3.0F}));
    EXPECT_EQ(z, (std::array{3.0F * kRows, 3.0F * kRows}));
  }
  static DLTensor describe(float *data, int rank, int64_t *extents) {
    return {data, {kDLCPU, 0}, rank, {kDLFloat, 32, 1}, extents, nullptr, 0};
  }

  std::vector<float> x = std::vector<float>(2 * kRows + 1, 3);
  std::array<float, 2> y = {}, z = {};
  std::array<int64_t, 2> shape = {kRows, 2};
  int64_t yExtent = 0, zExtent = 0;
  DLTensor input = describe(x.data(), 2, shape.data());
  std::array<DLTensor, 2> outputs = {describe(y.data(), 1, &yExtent),
                                     describe(z.data(), 1, &zExtent)};
  std::vector<char> workspace;
  SummaContext context = summaMakeContext(nullptr);
};

TEST_F(CallingConvention, AQueryNeedsNoData) {
  input.data = nullptr;
  yExtent = 0;
  EXPECT_EQ(query(), SUMMA_OK);
  EXPECT_EQ(yExtent, 2);
  EXPECT_GT(context.workspaceBytes, 0U);
  expectError(SUMMA_BAD_TENSOR, "x {0}%s: expected data, found a null pointer");
}

TEST_F(CallingConvention, TakesOffsetsCompactStridesAndAnyWorkspaceAlignment) {
  std::array<int64_t, 2> strides = {2, 1};
  input.strides = strides.data();
  x.front() = 1e9;
  input.byte_offset = sizeof(float);
  context.workspace = workspace.data() + 1;
  context.size += sizeof(void *);
  expectResults();
}

TEST_F(CallingConvention, TakesPinnedMemory) {
  input.device.device_type = kDLCUDAHost;
  outputs[0].device.device_type = kDLROCMHost;
  expectResults();
}

[[clang::no_sanitize("function")]] void
runBackwards(void *tasks, SummaTask task, void *closure, size_t count) {
  *static_cast<size_t *>(tasks) += count;
  while (count > 0)
    task(closure, --count);
}

TEST_F(CallingConvention, TasksMayRunInAnyOrder) {
  size_t tasks = 0;
  context.pool = &tasks;
  context.parallelFor = runBackwards;
  expectResults();
  EXPECT_GT(tasks, 1U);
}

TEST_F(CallingConvention, RefusesABadContext) {
  EXPECT_EQ(run(nullptr), SUMMA_BAD_CONTEXT);
  // A context of the first release ends here.
  context.size = offsetof(SummaContext, gpu) - 1;
  EXPECT_EQ(run(&context), SUMMA_BAD_CONTEXT);
}

TEST_F(CallingConvention, RefusesAShortWorkspace) {
  const size_t needed = context.workspaceBytes--;
  expectError(SUMMA_BAD_WORKSPACE,
              "expected a workspace of " + std::to_string(needed) +
                  " bytes, found " + std::to_string(needed - 1));
}

TEST_F(CallingConvention, RefusesAWrongType) {
  outputs[0].dtype = {kDLBfloat, 16, 1};
  expectError(SUMMA_BAD_TENSOR, "y: expected elements of type f32, found bf16");
}

TEST_F(CallingConvention, RefusesAWrongShape) {
  zExtent = 3;
  expectError(SUMMA_BAD_TENSOR, "z: expected extent 2 in dimension 0, found 3");
  shape[0] = -1;
  expectError(
      SUMMA_BAD_TENSOR,
      "x {0}%s: expected an extent of 0 or more in dimension 0, found -1");
  shape[0] = INT64_MAX;
  expectError(SUMMA_BAD_TENSOR,
              "x {0}%s: expected fewer than 2^56 elements, found more");
  input.ndim = 1;
  expectError(SUMMA_BAD_TENSOR, "x {0}%s: expected rank 2, found 1");
}

TEST_F(CallingConvention, RefusesAWrongLayout) {
  int64_t stride = 2;
  outputs[1].strides = &stride;
  expectError(SUMMA_BAD_TENSOR, "z: expected a compact tensor, with stride 1 "
                                "in dimension 0, found stride 2");
  outputs[0].byte_offset = 2;
  expectError(
      SUMMA_BAD_TENSOR,
      "y: expected an address that is a multiple of 4, found one 2 past it");
  outputs[0].device.device_type = kDLCUDA;
  expectError(SUMMA_BAD_TENSOR, "y: expected a tensor on the CPU (DLPack "
                                "device type 1), found device type 2");
}

TEST_F(CallingConvention, RefusesOverlaps) {
  const std::string prefix =
      "z: expected memory of its own, found that it overlaps ";
  outputs[1].data = &x[5];
  expectError(SUMMA_BAD_TENSOR, prefix + "input 0");
  outputs[1].data = y.data();
  expectError(SUMMA_BAD_TENSOR, prefix + "output 0");
  outputs[1].data = workspace.data();
  expectError(SUMMA_BAD_TENSOR, prefix + "the workspace");
}

} // namespace
} // namespace summa
