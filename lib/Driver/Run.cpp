//===- Run.cpp - What summa-run does --------------------------------------===//

#include "Driver/Run.h"

#include "Driver/Bindings.h"
#include "Driver/Program.h"
#include "Driver/Targets.h"
#include "Execution/Compare.h"
#include "Execution/Print.h"
#include "Partition/Subgraphs.h"
#include "Support/DeferredSignals.h"
#include "Support/Error.h"
#include "Support/Tool.h"
#include "Target/Cuda/OnGpu.h"
#include "Target/Emulated/Emulated.h"
#include "Target/Tosa/TosaFile.h"
#include "Target/Tosa/TosaTarget.h"

#include "llvm/Support/Format.h"

#include <chrono>

using namespace summa;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using Clock = std::chrono::steady_clock;

static double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

static Error checkOptions(const RunOptions &options) {
  if (!llvm::is_contained(kInstructionSets, options.isa))
    return makeError("expected --isa among {0}, found '{1}'",
                     quoteEach(kInstructionSets), options.isa);
  if (options.threads > SUMMA_MAX_THREADS)
    return makeError("expected --threads of at most {0}, found {1}",
                     SUMMA_MAX_THREADS, options.threads);
  for (auto [flag, value] : {std::pair("--rtol", options.relativeTolerance),
                             std::pair("--atol", options.absoluteTolerance)})
    if (value && !(*value >= 0 && std::isfinite(*value)))
      return makeError("expected a finite {0} of 0 or more, found {1}", flag,
                       llvm::format("%g", *value));
  return Error::success();
}

static Error compareResult(const RunOptions &options, const Port &port,
                           const Tensor &actual, const LoadedTensor &expected,
                           llvm::raw_ostream &out) {
  if (actual.shape() != expected.tensor.shape())
    return makeError("{0}: expected {1} as in {2}, found {3}", port.name,
                     expected.tensor.typeString(), expected.source,
                     actual.typeString());
  const Tolerance usual = Tolerance::of(actual.type());
  const Comparison comparison =
      compare(actual, expected.tensor,
              Tolerance{options.relativeTolerance.value_or(usual.relative),
                        options.absoluteTolerance.value_or(usual.absolute)});
  if (comparison.mismatches > 0)
    return makeError("{0} differs from {1} in {2} of {3} elements: {4}",
                     port.name, expected.source, comparison.mismatches,
                     actual.elementCount(), comparison.worst);
  out << port.name << " matches " << expected.source
      << (comparison.worst.empty() ? " exactly" : ": ") << comparison.worst
      << '\n';
  return Error::success();
}

/// The median seconds of a call that has already run once.
static Expected<double> timeCall(Call &call) {
  constexpr size_t fewestRuns = 5;
  constexpr size_t mostRuns = 100'000;
  constexpr double budget = 0.5;
  std::vector<double> seconds;
  const Clock::time_point begin = Clock::now();
  while (seconds.size() < fewestRuns ||
         (seconds.size() < mostRuns && secondsSince(begin) < budget)) {
    const Clock::time_point start = Clock::now();
    if (Error error = call.run())
      return error;
    seconds.push_back(secondsSince(start));
  }
  llvm::sort(seconds);
  return seconds[seconds.size() / 2];
}

static Error printBench(const Executable &executable, Call &call,
                        ArrayRef<Tensor> inputs, double compileSeconds,
                        llvm::raw_ostream &out) {
  Expected<double> median = timeCall(call);
  if (!median)
    return median.takeError();
  int64_t bytes = 0;
  for (const Tensor &tensor :
       llvm::concat<const Tensor>(inputs, call.outputs()))
    bytes += tensor.byteCount();
  out << llvm::formatv(
             R"({{"median_us": {0:F3}, "compile_ms": {1:F3}, )"
             R"("kernels": {2}, "bytes": {3}, "workspace_bytes": {4}})",
             *median * 1e6, compileSeconds * 1e3, executable.kernelCount(),
             bytes, call.workspaceBytes())
      << '\n';
  return Error::success();
}

/// Prints the results unless they go to files, and compares them.
static Error report(const RunOptions &options, ArrayRef<Port> ports,
                    ArrayRef<Tensor> results, ArrayRef<LoadedTensor> expected,
                    llvm::raw_ostream &out) {
  if (options.outputs.empty())
    for (auto [port, tensor] : llvm::zip_equal(ports, results)) {
      out << port.name << ": " << tensor.typeString() << '\n';
      printElements(out, tensor);
      out << '\n';
    }
  Error failures = Error::success();
  for (const LoadedTensor &wanted : expected)
    failures = llvm::joinErrors(
        std::move(failures), compareResult(options, ports[wanted.port],
                                           results[wanted.port], wanted, out));
  return failures;
}

/// `program` is null for a compiled file, which does not mark its weights.
static Expected<std::vector<Tensor>> readArguments(const RunOptions &options,
                                                   const Signature &signature,
                                                   const Program *program) {
  if (program)
    return readInputs(signature.inputs, options.inputs, program->weights(),
                      getWeightArguments(program->function()));
  Expected<Weights> weights = findWeights(options.weights);
  if (!weights)
    return weights.takeError();
  return readInputs(signature.inputs, options.inputs, *weights,
                    /*declared=*/{});
}

/// The workers leave signals to this thread, so that it can defer them.
static ThreadPool startThreads(size_t count) {
  const DeferredSignals deferred;
  return createThreadPool(count);
}

static Error execute(const RunOptions &options, const Signature &signature,
                     const Executable &executable, double compileSeconds,
                     const Program *program = nullptr) {
  llvm::raw_ostream &out = llvm::outs();
  auto inputs = readArguments(options, signature, program);
  if (!inputs)
    return inputs.takeError();
  auto expected = readExpected(signature.outputs, options.expected);
  if (!expected)
    return expected.takeError();
  auto destinations = bindOutputs(signature.outputs, options.outputs);
  if (!destinations)
    return destinations.takeError();

  const ThreadPool pool = startThreads(options.threads);
  if (!pool)
    return makeError("cannot start the threads; try fewer with --threads");
  auto call = executable.prepare(*inputs, pool.get());
  if (!call)
    return call.takeError();
  if (Error error = (*call)->run())
    return error;
  if (Error error = report(options, signature.outputs, (*call)->outputs(),
                           *expected, out))
    return error;
  if (options.bench)
    if (Error error =
            printBench(executable, **call, *inputs, compileSeconds, out))
      return error;
  if (Error error = flushStandardOutput())
    return error;
  return writeOutputs(*destinations, signature.outputs, (*call)->outputs());
}

static Error compileAndRun(const RunOptions &options, const Target &target,
                           Program &program) {
  llvm::raw_ostream &out = llvm::outs();
  if (options.printLevels)
    out << "// ----- summa\n" << program.function() << "\n\n";
  const Clock::time_point start = Clock::now();
  const NpuOptions npu = options.npu.orChip(target.npu, target.ownChip);
  if (Error error = fitToNpu(program, npu))
    return error;
  if (options.printLevels && !npu.npu.empty())
    out << "// ----- legalized\n" << program.function() << "\n\n";
  const std::unique_ptr<Executable> executable = target.compile(
      program.function(), {options.isa, options.printLevels ? &out : nullptr});
  const double compileSeconds = secondsSince(start);
  if (!executable)
    return makeError("cannot compile @{0} for the target '{1}'",
                     program.function().getName(), target.name);
  return execute(options, program.signature(), *executable, compileSeconds,
                 &program);
}

static Error runTosaFile(const RunOptions &options, llvm::StringRef bytes) {
  if (options.target.value_or("tosa") != "tosa")
    return makeError("{0}: expected --target=tosa for a TOSA file, found '{1}'",
                     options.program, *options.target);
  if (!options.entry.empty() || !options.npu.npu.empty() ||
      !options.npu.shapes.empty() || options.npu.maxLength)
    return makeError("{0}: a TOSA file is already compiled, so give --entry, "
                     "--npu, --shape and --max-length to summa-compile instead",
                     options.program);
  Expected<LoadedTosa> loaded = withContext(options.program, loadTosa(bytes));
  if (!loaded)
    return loaded.takeError();
  return execute(options, loaded->signature, *loaded->executable,
                 /*compileSeconds=*/0);
}

static bool isForGpu(const library::LibraryFile::Function &function) {
  return function.record.processor == library::kCudaProcessor;
}

static Expected<std::unique_ptr<Executable>>
loadFunction(const library::LibraryFile &file,
             const library::LibraryFile::Function &function) {
  if (!isForGpu(function))
    return loadOrEmulate(file, function);
#ifdef SUMMA_CUDA
  if (file.isNative()) {
    auto code = file.load(function);
    if (!code)
      return code.takeError();
    return cuda::runOnGpu(std::move(*code));
  }
#endif
  return makeError("a library for CUDA needs a Summa built with SUMMA_CUDA, on "
                   "the kind of processor that compiled it");
}

static Error runLibrary(const RunOptions &options, llvm::StringRef bytes) {
  auto file = withContext(options.program, library::LibraryFile::parse(bytes));
  if (!file)
    return file.takeError();
  const llvm::StringRef target =
      llvm::any_of(file->functions, isForGpu) ? "cuda"
      : file->isNative() || file->architecture == llvm::Triple::x86_64
          ? "cpu"
          : llvm::Triple::getArchTypeName(file->architecture);
  if (options.target && *options.target != target &&
      *options.target != llvm::Triple::getArchTypeName(file->architecture))
    return makeError("{0}: expected --target={1} for this library, found '{2}'",
                     options.program, target, *options.target);
  if (options.isa != "host" || !options.npu.npu.empty() ||
      !options.npu.shapes.empty() || options.npu.maxLength)
    return makeError(
        "{0}: a library is already compiled, so give --npu, --shape, "
        "--max-length and --cpu (for --isa) to summa-compile instead",
        options.program);
  auto function = file->findFunction(options.entry);
  if (!function)
    return withContext(options.program, function.takeError());
  auto executable =
      withContext(options.program, loadFunction(*file, *function));
  if (!executable)
    return executable.takeError();
  return execute(options, function->record.facts.signature, **executable,
                 /*compileSeconds=*/0);
}

static Error loadAndRun(RunOptions options) {
  Expected<const Target &> target = findTarget(options.target.value_or("cpu"));
  if (!target)
    return target.takeError();
  auto source = readSource(options.program);
  if (!source)
    return source.takeError();
  if (TosaFile::isTosa((*source)->getBuffer()))
    return runTosaFile(options, (*source)->getBuffer());
  if (library::LibraryFile::isElf((*source)->getBuffer()))
    return runLibrary(options, (*source)->getBuffer());
  auto program = Program::parse(
      std::move(*source), options.entry, llvm::errs(),
      {.weights = options.weights,
       .npu = &options.npu,
       .purpose = {Purpose::Run, partition::isSubgraphName(options.entry)
                                     ? takeBoundInputs(options.inputs)
                                     : boundInputReader(options.inputs)}});
  if (!program)
    return program.takeError();
  return compileAndRun(options, *target, **program);
}

Error summa::runProgram(const RunOptions &options) {
  if (Error error = checkOptions(options))
    return error;
  Error error = loadAndRun(options);
  return llvm::joinErrors(std::move(error), flushStandardOutput());
}
