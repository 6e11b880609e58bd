//===- Harness.cpp - Running a program on every target --------------------===//

#include "Harness.h"

#include "Execution/Compare.h"
#include "Execution/Print.h"
#include "Support/Error.h"
#include "summa/Conversion/SummaToSnpu/SummaToSnpu.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"

#include <cstring>
#include <map>

namespace summa::test {

using llvm::Error;
using llvm::Expected;

Backend reference() { return {.name = "reference", .target = "reference"}; }

Backend lowered() {
  return {.name = "lowered", .target = "reference", .lowered = true};
}

Number Backend::relativeBound(ElementType type, int64_t length) const {
  constexpr int64_t mostRoundings = 64;
  return (lowered ? length + 2 : mostRoundings) *
         unitRoundoff(accumulatorOf(type));
}

int64_t Backend::affordable(int64_t count, int64_t divisor) const {
  return slow && !runsLongTests() ? llvm::divideCeilSigned(count, divisor)
                                  : count;
}

bool runsLongTests() {
  return llvm::sys::Process::GetEnv("SUMMA_LONG_TESTS") == "1";
}

static Error checkTypes(ArrayRef<Tensor> actual, ArrayRef<Tensor> expected) {
  if (actual.size() != expected.size())
    return makeError("{0} results, not {1}", actual.size(), expected.size());
  for (auto [result, found, wanted] : llvm::enumerate(actual, expected))
    if (found.typeString() != wanted.typeString())
      return makeError("result {0} is {1}, not {2}", result, found.typeString(),
                       wanted.typeString());
  return Error::success();
}

Error checkClose(ArrayRef<Tensor> actual, ArrayRef<Tensor> expected,
                 const Allowed &allowed) {
  if (Error error = checkTypes(actual, expected))
    return error;
  for (size_t result = 0; result < actual.size(); ++result) {
    const Comparison comparison =
        compare(actual[result], expected[result], [&](int64_t i) -> Number {
          return allowed && isFloat(actual[result].type()) ? allowed(result, i)
                                                           : 0;
        });
    if (comparison.mismatches > 0)
      return makeError("result {0} is wrong in {1} of {2} elements: {3}",
                       result, comparison.mismatches,
                       actual[result].elementCount(), comparison.worst);
  }
  return Error::success();
}

Error checkSameBits(ArrayRef<Tensor> actual, ArrayRef<Tensor> expected) {
  if (Error error = checkTypes(actual, expected))
    return error;
  for (auto [result, found, wanted] : llvm::enumerate(actual, expected)) {
    if (std::memcmp(found.data(), wanted.data(), found.byteCount()) == 0)
      continue;
    const int64_t width = byteWidth(found.type());
    for (int64_t i = 0, count = found.elementCount(); i < count; ++i)
      if (std::memcmp(found.data() + (i * width), wanted.data() + (i * width),
                      width) != 0 &&
          !(std::isnan(found.getFloat(i)) && std::isnan(wanted.getFloat(i))))
        return makeError("element {0} of result {1} is {2}, not {3}", i, result,
                         formatElement(found, i), formatElement(wanted, i));
  }
  return Error::success();
}

testing::AssertionResult passes(Error error) {
  if (error)
    return testing::AssertionFailure() << llvm::toString(std::move(error));
  return testing::AssertionSuccess();
}

void forEachSeed(uint64_t first, uint64_t count,
                 llvm::function_ref<Error(uint64_t)> check) {
  uint64_t last = first + count - 1;
  if (const auto given = llvm::sys::Process::GetEnv("SUMMA_SEEDS")) {
    const auto [from, to] = StringRef(*given).split('-');
    ASSERT_TRUE(llvm::to_integer(from, first) &&
                llvm::to_integer(to.empty() ? from : to, last) && first <= last)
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

static SummaThreadPool *poolOf(size_t threads) {
  static std::map<size_t, ThreadPool> pools;
  if (!pools.contains(threads))
    pools.emplace(threads, createThreadPool(threads));
  return pools.at(threads).get();
}

Error Runner::compile(const std::string &text) {
  if (executable && text == compiledText)
    return Error::success();
  executable.reset();
  diagnostics.clear();
  compiledText = text;
  ++compilationCount;
  if (Error error =
          Program::parse(llvm::MemoryBuffer::getMemBufferCopy(text, "test"), "",
                         diagnosticStream)
              .moveInto(program))
    return withContext(diagnostics, std::move(error));
  if (backend.lowered) {
    mlir::PassManager passes(program->function().getContext());
    passes.addPass(createSummaToSnpuPass());
    if (failed(passes.run(program->function()->getParentOp())))
      return makeError("cannot lower: {0}", diagnostics);
  }
  const auto compileFunction =
      backend.compile ? backend.compile
                      : llvm::cantFail(findTarget(backend.target)).compile;
  executable = compileFunction(program->function(), {backend.isa});
  if (!executable)
    return makeError("cannot compile: {0}", diagnostics);
  return Error::success();
}

Expected<std::unique_ptr<Call>>
Runner::prepare(const Example &example, size_t threads, Placement placement) {
  if (Error error = compile(example.text))
    return error;
  if (const auto *placing = dynamic_cast<PlacingExecutable *>(executable.get()))
    return placing->prepareAt(placement, example.inputs, poolOf(threads));
  Tensors inputs = example.inputs;
  guardedInputs.clear();
  if (placement != Placement::Anywhere)
    for (Tensor &input : inputs) {
      Expected<GuardedTensor> copy = GuardedTensor::copyOf(input, placement);
      if (!copy)
        return copy.takeError();
      input = guardedInputs.emplace_back(std::move(*copy)).tensor();
    }
  return executable->prepare(inputs, poolOf(threads));
}

Expected<Tensors> Runner::runOnce(const Example &example, size_t threads,
                                  Placement placement) {
  const std::string description = example.describe();
  const llvm::PrettyStackTraceString ifItCrashes(description.c_str());
  Expected<std::unique_ptr<Call>> call = prepare(example, threads, placement);
  if (!call)
    return call.takeError();
  if (Error error = (*call)->run())
    return error;
  // A second call shows an element that is never written, or a workspace that
  // must start out clean. A placed call's poison shows both at once.
  const bool isPoisoned = placement != Placement::Anywhere &&
                          dynamic_cast<PlacingExecutable *>(executable.get());
  if (backend.compiled() && !backend.slow && !isPoisoned) {
    for (const Tensor &output : (*call)->outputs())
      std::memset(output.data(), 0xc5, output.byteCount());
    if (Error error = (*call)->run())
      return withContext("on the second call", std::move(error));
  }
  return (*call)->outputs().vec();
}

Expected<Tensors> Runner::run(const Example &example) {
  if (!backend.compiled())
    return runOnce(example);
  Tensors first;
  std::string firstFailure;
  for (auto [threads, placement] : {std::pair(1, Placement::BeforeGuard),
                                    std::pair(2, Placement::AfterGuard),
                                    std::pair(7, Placement::Misaligned)}) {
    Tensors results;
    const std::string failure =
        llvm::toString(runOnce(example, threads, placement).moveInto(results));
    // A test that expects an error must not take a stray access for it.
    if (StringRef(failure).starts_with("the kernel "))
      ADD_FAILURE() << failure << '\n' << example.describe();
    if (threads == 1) {
      first = results;
      firstFailure = failure;
    } else if (failure != firstFailure) {
      ADD_FAILURE() << "on 1 thread: " << firstFailure << "\non " << threads
                    << " threads: " << failure;
      return makeError("the error depends on the threads or the addresses");
    } else if (Error error = checkSameBits(results, first)) {
      return withContext(llvm::formatv("{0} threads differ from 1", threads),
                         std::move(error));
    }
  }
  if (!firstFailure.empty())
    return llvm::createStringError(firstFailure);
  return first;
}

void BackendTest::expectResults(const Example &example,
                                ArrayRef<Tensor> expected,
                                const Allowed &allowed) {
  Expected<Tensors> results = runner.run(example);
  EXPECT_TRUE(passes(results ? checkClose(*results, expected, allowed)
                             : results.takeError()))
      << example.describe();
}

void BackendTest::expectBits(const Example &example,
                             ArrayRef<Tensor> expected) {
  Expected<Tensors> results = runner.run(example);
  EXPECT_TRUE(
      passes(results ? checkSameBits(*results, expected) : results.takeError()))
      << example.describe();
}

void BackendTest::expectFailure(const Example &example, StringRef message) {
  const std::string failure = llvm::toString(runner.run(example).takeError());
  EXPECT_TRUE(StringRef(failure).contains(message))
      << "expected the error: " << message.str()
      << "\nfound: " << (failure.empty() ? "success" : failure) << '\n'
      << example.describe();
}

Example singleOp(StringRef name, ArrayRef<Tensor> operands,
                 StringRef attributes, ArrayRef<Tensor> results, bool dynamic) {
  Builder builder;
  std::vector<Value> arguments, returned;
  for (const Tensor &operand : operands)
    arguments.push_back(builder.argument(operand, dynamic));
  for (const Tensor &result : results)
    returned.push_back({"", result.type(), extentsOf(result.shape(), dynamic)});
  return builder.finish(builder.op(name, arguments, attributes, returned));
}

} // namespace summa::test
