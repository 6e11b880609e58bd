//===- RuntimeTest.cpp - What a call asks of the GPU's driver -------------===//

#include "../Execution/Harness.h"
#include "MockDriver.h"
#include "Runtime/CudaDriver.h"
#include "Target/CPU/LoadedCode.h"
#include "Target/Cuda/CudaTarget.h"
#include "summa/Runtime/Cuda.h"

namespace summa::test {
namespace {

/// One function, called as a user's program would.
class GpuRuntime : public testing::Test {
protected:
  void SetUp() override {
    before = mock::counts();
    ASSERT_EQ(summaCudaOpen(&context, 0), SUMMA_OK) << errorText();
    ASSERT_EQ(cuStreamCreate(&context.stream, 0), 0);
  }

  void TearDown() override {
    for (const uint64_t address : allocations)
      summaCudaFree(&context, address);
    summaCudaClose(&context);
    EXPECT_EQ(context.gpu, nullptr);
    EXPECT_EQ(mock::counts().liveAllocations, before.liveAllocations);
    EXPECT_EQ(mock::counts().liveModules, before.liveModules);
    EXPECT_EQ(mock::counts().retains, before.retains);
    EXPECT_EQ(mock::counts().pushedContexts, 0);
  }

  /// Compiles an op, and puts its operands and its one result on the GPU.
  void load(StringRef op, const Tensors &operands, const Tensor &result) {
    loadText(singleOp(op, operands, "", result, true).text, operands, result);
  }
  void loadText(StringRef text, const Tensors &operands, const Tensor &result) {
    const auto program = llvm::cantFail(Program::parse(
        llvm::MemoryBuffer::getMemBufferCopy(text), "", llvm::errs()));
    cuda::DeviceCode kernels;
    code = cpu::compileAndLoad(program->function(),
                               llvm::cantFail(cuda::describe(&kernels)), {});
    mock::setKernels(kernels.ptx, kernels.llvmIr);

    tensors = operands;
    tensors.push_back(result);
    for (const Tensor &tensor : tensors) {
      DLTensor &placed = described.emplace_back(tensor.toDLPack());
      placed.device = {kDLCUDA, 0};
      placed.data = allocate(tensor.byteCount());
      upload(described.size() - 1, tensor);
    }
    Shape shape(result.rank());
    int64_t *extents = shape.data();
    ASSERT_EQ(code->shapeFunction(&context, described.data(), &extents,
                                  &context.workspaceBytes),
              SUMMA_OK);
    context.workspace = allocate(context.workspaceBytes + 1);
  }
  void loadPool() {
    load("summa.sequence_pool SUM",
         {filled(F32, {5000, 2}, 1), offsetsOf(I64, {4990, 10})},
         filled(F32, {2, 2}, -1));
  }

  void *allocate(size_t bytes) {
    EXPECT_EQ(summaCudaAllocate(&context, bytes, &allocations.emplace_back()),
              SUMMA_OK);
    return llvm::bit_cast<void *>(allocations.back());
  }
  void upload(size_t index, const Tensor &tensor) {
    EXPECT_EQ(summaCudaUpload(&context, allocations[index], tensor.data(),
                              tensor.byteCount()),
              SUMMA_OK);
  }
  SummaStatus call(SummaContext *given) {
    return code->function(given, described.data(), &described.back());
  }
  void expectResult(ArrayRef<Number> values) {
    const Tensor found = filled(F32, tensors.back().shape(), 0);
    EXPECT_EQ(summaCudaDownload(&context, found.data(),
                                allocations[tensors.size() - 1],
                                found.byteCount()),
              SUMMA_OK);
    EXPECT_TRUE(
        passes(checkSameBits(found, tensor(F32, found.shape(), values))));
  }
  std::string errorText() const {
    return llvm::toString(cpu::toError(context.error));
  }

  SummaContext context = summaMakeContext(nullptr);
  std::unique_ptr<cpu::LoadedCode> code;
  Tensors tensors;
  std::vector<DLTensor> described;
  std::vector<uint64_t> allocations;
  mock::Counts before;
};

TEST_F(GpuRuntime, ACallOnlyQueuesKernelsOnTheCallersStream) {
  loadPool();
  const mock::Counts loaded = mock::counts();
  ASSERT_EQ(call(&context), SUMMA_OK) << errorText();
  // The checks, the pool, and the pass that combines its long sequence.
  EXPECT_EQ(mock::counts().queued, 3);
  EXPECT_EQ(mock::counts().stream, context.stream);
  EXPECT_EQ(mock::counts().waits, loaded.waits);
  EXPECT_EQ(mock::counts().allocations, loaded.allocations);
  EXPECT_EQ(mock::counts().loads, loaded.loads);
  EXPECT_EQ(summaCudaFinish(&context), SUMMA_OK);
  expectResult({4990, 4990, 10, 10});
}

TEST_F(GpuRuntime, ACapturedGradientReadsDyOnTheDevice) {
  const Tensor input = filled(F32, {4}, 0);
  load("summa.mean_grad", {input, list(F32, {0})}, input);
  void *graph = nullptr;
  void *executable = nullptr;
  ASSERT_EQ(cuStreamBeginCapture_v2(context.stream, 0), 0);
  EXPECT_EQ(call(&context), SUMMA_OK) << errorText();
  ASSERT_EQ(cuStreamEndCapture(context.stream, &graph), 0);
  ASSERT_EQ(cuGraphInstantiateWithFlags(&executable, graph, 0), 0);
  for (const Number share : {2, 3}) {
    upload(1, list(F32, {4 * share}));
    ASSERT_EQ(cuGraphLaunch(executable, context.stream), 0);
    expectResult({share, share, share, share});
  }
}

TEST_F(GpuRuntime, AFailedCheckSkipsLaterWorkUntilItIsAskedFor) {
  loadPool();
  upload(1, list(I64, {0, 6000, 5000}));
  EXPECT_EQ(call(&context), SUMMA_OK);
  upload(1, tensors[1]);
  EXPECT_EQ(call(&context), SUMMA_OK);
  EXPECT_EQ(summaCudaFinish(&context), SUMMA_CHECK_FAILED);
  EXPECT_EQ(errorText(), "expected offsets that never decrease, found sequence "
                         "1 from 6000 to 5000");
  expectResult({-1, -1, -1, -1});

  EXPECT_EQ(call(&context), SUMMA_OK);
  EXPECT_EQ(summaCudaFinish(&context), SUMMA_OK);
  expectResult({4990, 4990, 10, 10});
}

TEST_F(GpuRuntime, ALaterCallDoesNotReplaceTheFailure) {
  loadPool();
  upload(1, list(I64, {0, 6000, 5000}));
  EXPECT_EQ(call(&context), SUMMA_OK);
  upload(1, list(I64, {7, 10, 5000}));
  EXPECT_EQ(call(&context), SUMMA_OK);
  EXPECT_EQ(summaCudaFinish(&context), SUMMA_CHECK_FAILED);
  EXPECT_TRUE(StringRef(errorText()).contains("from 6000 to 5000"));
}

TEST_F(GpuRuntime, ACheckThatFailedDoesNotRunOnWhatALaterCallSkipped) {
  loadText(
      R"(
    func.func @f(%table: tensor<4xf32>, %ids: tensor<?xi64>,
                 %offsets: tensor<?xi64>) -> tensor<?xf32> {
      %sums = summa.sequence_pool SUM %ids, %offsets
          : (tensor<?xi64>, tensor<?xi64>) -> tensor<?xi64>
      %rows = summa.lookup %table, %sums
          : (tensor<4xf32>, tensor<?xi64>) -> tensor<?xf32>
      return %rows : tensor<?xf32>
    })",
      {filled(F32, {4}, 1), list(I64, {1, 20, 30}), offsetsOf(I64, {1, 2})},
      filled(F32, {2}, -1));
  EXPECT_EQ(call(&context), SUMMA_OK);
  // This waits for the call. Then the sums that it left are no longer there.
  upload(2, list(I64, {0, 1'000'000, 3}));
  const std::vector<uint8_t> other(context.workspaceBytes, 0x55);
  ASSERT_EQ(
      summaCudaUpload(&context, allocations.back(), other.data(), other.size()),
      SUMMA_OK);
  EXPECT_EQ(call(&context), SUMMA_OK);
  EXPECT_EQ(summaCudaFinish(&context), SUMMA_CHECK_FAILED);
  EXPECT_EQ(errorText(), "summa.lookup: expected an id in [0, 4), found 50");
}

TEST_F(GpuRuntime, RefusesAContextWithoutAGpu) {
  loadPool();
  SummaContext older = context;
  older.size = offsetof(SummaContext, gpu);
  EXPECT_EQ(call(&older), SUMMA_GPU_ERROR);
  EXPECT_TRUE(StringRef(older.error.message).contains("summaCudaOpen"));
  EXPECT_EQ(summaCudaOpen(&older, 0), SUMMA_BAD_CONTEXT);
  EXPECT_EQ(summaCudaFinish(&older), SUMMA_BAD_CONTEXT);

  SummaContext closed = summaMakeContext(nullptr);
  EXPECT_EQ(call(&closed), SUMMA_GPU_ERROR);
  EXPECT_EQ(summaCudaFinish(&closed), SUMMA_GPU_ERROR);
}

TEST_F(GpuRuntime, RefusesATensorOnTheHost) {
  loadPool();
  described.front() = tensors.front().toDLPack();
  EXPECT_EQ(call(&context), SUMMA_BAD_TENSOR);
  EXPECT_EQ(errorText(), "arg0: expected a tensor on a CUDA GPU (DLPack device "
                         "type 2), found device type 1");
}

TEST_F(GpuRuntime, RefusesATensorOnAnotherGpu) {
  loadPool();
  described.back().device.device_id = 1;
  EXPECT_EQ(call(&context), SUMMA_BAD_TENSOR);
  EXPECT_EQ(errorText(), "result0: expected a tensor on the context's GPU, 0, "
                         "found one on GPU 1");
}

TEST_F(GpuRuntime, TakesManagedMemoryWhateverItsDevice) {
  loadPool();
  described.front().device = {kDLCUDAManaged, 1};
  EXPECT_EQ(call(&context), SUMMA_OK) << errorText();
  expectResult({4990, 4990, 10, 10});
}

TEST_F(GpuRuntime, RefusesADeviceThatIsNotThere) {
  SummaContext other = summaMakeContext(nullptr);
  EXPECT_EQ(summaCudaOpen(&other, 1), SUMMA_GPU_ERROR);
  EXPECT_EQ(other.gpu, nullptr);
  EXPECT_EQ(llvm::toString(cpu::toError(other.error)),
            "expected a GPU numbered in [0, 1), found 1");
}

TEST_F(GpuRuntime, PassesOnTheDriversError) {
  uint64_t address = 0;
  EXPECT_EQ(summaCudaAllocate(&context, size_t{1} << 50, &address),
            SUMMA_GPU_ERROR);
  EXPECT_EQ(errorText(), "cannot allocate on the GPU: out of memory");
}

} // namespace
} // namespace summa::test
