//===- Measure.cpp - Checking and timing one workload ---------------------===//

#include "Measure.h"

#include "CodeGen/CodeGen.h"
#include "Driver/Program.h"
#include "Interpreter/Interpreter.h"
#include "Limit.h"
#include "Support/Error.h"
#include "Target/CPU/Lowering.h"
#include "Target/CPU/Processor.h"
#include "TensorIO/Npy.h"
#include "Values.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>
#include <cstring>

using namespace summa;
using namespace summa::bench;

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

namespace {
/// A compiled program that has run once.
struct ReadyCall {
  std::unique_ptr<Program> program;
  std::unique_ptr<Executable> executable;
  std::unique_ptr<Call> call;
  double compileSeconds = 0;
};
} // namespace

using Compiler =
    llvm::function_ref<std::unique_ptr<Executable>(mlir::func::FuncOp)>;

static llvm::Expected<ReadyCall> compileAndRun(const std::string &text,
                                               Compiler compile,
                                               llvm::ArrayRef<Tensor> inputs,
                                               const Settings &settings) {
  ReadyCall ready;
  if (llvm::Error error =
          Program::parse(llvm::MemoryBuffer::getMemBufferCopy(text, "workload"),
                         /*entry=*/"", llvm::errs())
              .moveInto(ready.program))
    return error;
  ready.compileSeconds =
      secondsOf([&] { ready.executable = compile(ready.program->function()); });
  if (!ready.executable)
    return makeError("cannot compile the program");
  if (llvm::Error error =
          ready.executable->prepare(inputs, settings.pool).moveInto(ready.call))
    return error;
  if (llvm::Error error = ready.call->run())
    return error;
  return ready;
}

/// Fails unless one thread alone gives the same bits.
static llvm::Error checkRepeats(const ReadyCall &ready,
                                llvm::ArrayRef<Tensor> inputs) {
  std::unique_ptr<Call> alone;
  if (llvm::Error error =
          ready.executable->prepare(inputs, /*pool=*/nullptr).moveInto(alone))
    return error;
  if (llvm::Error error = alone->run())
    return error;
  for (const auto &[first, second] :
       llvm::zip_equal(ready.call->outputs(), alone->outputs()))
    if (std::memcmp(first.data(), second.data(), first.byteCount()) != 0)
      return makeError("one thread gives other bits than the pool of threads");
  return llvm::Error::success();
}

static int64_t workspaceBoundOf(llvm::ArrayRef<Tensor> inputs) {
  int64_t bytes = 0;
  for (const Tensor &input : inputs)
    bytes += input.byteCount();
  return (bytes / 20) + 1'000'000;
}

static llvm::Expected<ReadyCall>
compileAndCheck(const Workload &workload, const std::string &text,
                llvm::ArrayRef<Tensor> inputs, llvm::ArrayRef<Tensor> expected,
                const Settings &settings) {
  llvm::Expected<ReadyCall> ready = compileAndRun(
      text,
      [&](mlir::func::FuncOp function) {
        return compileForCpu(function, settings.cpu);
      },
      inputs, settings);
  if (!ready)
    return ready;
  if (const int64_t passes = ready->executable->kernelCount();
      workload.isGraph() && passes != 1)
    return makeError("expected the graph to be one kernel, found {0}", passes);
  if (ready->call->workspaceBytes() > workspaceBoundOf(inputs))
    return makeError("expected a workspace of at most {0} bytes, which is 5% "
                     "of the input and 1 MB, found {1}",
                     workspaceBoundOf(inputs), ready->call->workspaceBytes());
  if (!settings.checks)
    return ready;
  if (llvm::Error error = checkRepeats(*ready, inputs))
    return error;
  for (const auto &[wanted, found] :
       llvm::zip_equal(expected, ready->call->outputs()))
    if (llvm::Error error =
            checkValues(found, wanted, errorBound(workload, wanted.type())))
      return error;
  return ready;
}

/// Of a function that has been compiled with these options.
static std::vector<std::string> scheduleOf(mlir::func::FuncOp function,
                                           const CpuOptions &options) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (const std::optional<KernelProgram> kernels =
          lowerToKernels(function, /*trace=*/nullptr))
    codegen::printSchedules(
        kernels->function,
        llvm::cantFail(cpu::describeHost(options.isa)).machine, stream);
  std::vector<std::string> lines;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (line.consume_front("// "))
      lines.push_back(line.str());
  return lines;
}

//===----------------------------------------------------------------------===//
// Times
//===----------------------------------------------------------------------===//

/// The seconds that one side took in each round.
using Series = std::vector<double>;

static constexpr int kBriefRounds = 5, kRounds = 9, kRoundsIfFarBehind = 3;

namespace {
/// A method of a peer that gave the right values.
struct Contender {
  PeerMethod method;
  /// Its best turn in the trials, which decide how many rounds it gets.
  double trialSeconds = INFINITY;
  int rounds = 0;
  Series times = {};
};
} // namespace

/// Adds a round to the series of each of the limit's finalists.
static void timeLimit(const Limit &limit, std::vector<Series> &series,
                      double turnSeconds) {
  series.resize(limit.finalists().size());
  for (auto [variant, times] : llvm::zip_equal(limit.finalists(), series))
    times.push_back(limit.warmSeconds(variant, turnSeconds));
}

/// Compares round by round, with the finalist that gives the worst ratio.
static Speed speedOf(const Series &times, llvm::ArrayRef<Series> limits) {
  Speed speed = {median(times)};
  for (const Series &limit : limits) {
    Series ratios;
    for (const auto [time, floor] : llvm::zip_first(times, limit))
      ratios.push_back(time / floor);
    if (median(ratios) <= speed.ratio)
      continue;
    speed.ratio = median(ratios);
    speed.beatsLimit = quantile(ratios, 0.75) * 1.15 < 1;
  }
  return speed;
}

/// Gives every round to the methods that might be the best of all, a few to the
/// best of each other peer, and none to the rest.
static llvm::Error holdTrials(Peers &peers,
                              llvm::MutableArrayRef<Contender> contenders) {
  double best = INFINITY;
  std::vector<double> bestOfPeer(peers.names().size(), INFINITY);
  waitUntilIdle();
  for (const bool isFirst : {true, false}) {
    for (Contender &contender : contenders) {
      if (!isFirst && contender.trialSeconds > 8 * best)
        continue;
      llvm::Expected<double> seconds = peers.warmSeconds(contender.method);
      if (!seconds)
        return seconds.takeError();
      for (double *least :
           {&contender.trialSeconds, &bestOfPeer[contender.method.peer], &best})
        *least = std::min(*least, *seconds);
    }
  }
  for (Contender &contender : contenders) {
    if (contender.trialSeconds <= 2 * best)
      contender.rounds = kRounds;
    else if (contender.trialSeconds == bestOfPeer[contender.method.peer])
      contender.rounds = kRoundsIfFarBehind;
  }
  return llvm::Error::success();
}

static llvm::Expected<std::vector<Contender>>
enterPeers(Peers &peers, const Workload &workload,
           llvm::ArrayRef<Tensor> inputs, const Tensor &expected,
           Measurement &measurement) {
  std::vector<PeerMethod> methods;
  if (llvm::Error error = peers.load(workload, inputs).moveInto(methods))
    return error;
  for (const std::string &name : peers.names())
    measurement.peers.emplace_back().name = name;
  std::vector<Contender> contenders;
  for (const PeerMethod &method : methods) {
    std::string fault = method.failure;
    if (fault.empty()) {
      llvm::Expected<Tensor> result = readNpy(method.resultFile);
      fault = llvm::toString(
          result ? checkValues(*result,
                               expected.reshaped({expected.elementCount()}),
                               peerTolerance(workload, expected.type()))
                 : result.takeError());
    }
    if (fault.empty())
      contenders.push_back({method});
    else
      measurement.peers[method.peer].rejections.push_back(method.name + ": " +
                                                          fault);
  }
  if (llvm::Error error = holdTrials(peers, contenders))
    return error;
  return contenders;
}

static llvm::Error timePeers(Peers &peers, int round,
                             llvm::MutableArrayRef<Contender> contenders) {
  waitUntilIdle();
  for (Contender &contender : contenders)
    if (round < contender.rounds)
      if (llvm::Error error = peers.warmSeconds(contender.method)
                                  .moveInto(contender.times.emplace_back()))
        return error;
  return llvm::Error::success();
}

/// In each round Summa, the limit and the peers take a turn.
static llvm::Error timeRounds(const Limit &limit,
                              llvm::ArrayRef<ReadyCall> calls,
                              llvm::MutableArrayRef<Contender> contenders,
                              const Settings &settings,
                              Measurement &measurement) {
  const bool brief = settings.effort == Effort::Brief;
  const double turnSeconds = brief ? kTurnSeconds / 10 : kTurnSeconds;
  std::vector<Series> limits, times(calls.size());
  for (int round = 0; round < (brief ? kBriefRounds : kRounds); ++round) {
    if (!contenders.empty()) {
      if (llvm::Error error = timePeers(*settings.peers, round, contenders))
        return error;
      // Threads that have slept are slow at first. The peers get this long too.
      limit.warmSeconds(limit.finalists().front(), kTurnSeconds);
    }
    for (auto [ready, series] : llvm::zip_equal(calls, times)) {
      Call &call = *ready.call;
      series.push_back(
          warmSeconds([&] { llvm::cantFail(call.run()); }, turnSeconds));
      // The limit's turn is next to those of both programs.
      if (&ready == calls.begin())
        timeLimit(limit, limits, turnSeconds);
    }
  }

  for (const auto [ready, series] : llvm::zip_equal(calls, times))
    measurement.summa.push_back(
        {speedOf(series, limits), ready.compileSeconds,
         ready.call->workspaceBytes(),
         scheduleOf(ready.program->function(), settings.cpu)});
  for (const Contender &contender : contenders) {
    if (contender.times.empty())
      continue;
    const Speed speed = speedOf(contender.times, limits);
    PeerResult &best = measurement.peers[contender.method.peer];
    if (!best.speed || speed.ratio < best.speed->ratio) {
      best.speed = speed;
      best.method = contender.method.name;
    }
  }
  const auto fastest = std::ranges::min_element(limits, {}, median);
  measurement.limitSeconds = median(*fastest);
  measurement.limitVariant =
      limit.finalists()[fastest - limits.begin()].describe();
  return llvm::Error::success();
}

std::optional<Measurement::BestPeer> Measurement::bestPeer() const {
  std::optional<BestPeer> best;
  for (const PeerResult &peer : peers)
    if (peer.speed && (!best || peer.speed->ratio < best->ratio))
      best = {peer.name, peer.speed->ratio,
              peer.speed->ratio / summa.front().speed.ratio};
  return best;
}

llvm::Expected<Measurement> bench::measure(const Workload &workload,
                                           const Settings &settings) {
  std::vector<Tensor> inputs;
  if (llvm::Error error = workload.makeInputs().moveInto(inputs))
    return error;

  ReadyCall reference;
  llvm::ArrayRef<Tensor> expected;
  if (settings.checks) {
    if (llvm::Error error =
            compileAndRun(programText(workload, DynamicExtents::None),
                          createInterpreter, inputs, settings)
                .moveInto(reference))
      return error;
    expected = reference.call->outputs();
  }
  std::vector<ReadyCall> calls;
  for (const DynamicExtents dynamic : settings.programs)
    if (llvm::Error error =
            compileAndCheck(workload, programText(workload, dynamic), inputs,
                            expected, settings)
                .moveInto(calls.emplace_back()))
      return withContext(dynamic == DynamicExtents::None ? "static" : "dynamic",
                         std::move(error));

  Measurement measurement;
  std::vector<Contender> contenders;
  if (settings.peers)
    if (llvm::Error error = enterPeers(*settings.peers, workload, inputs,
                                       expected.front(), measurement)
                                .moveInto(contenders))
      return error;

  const ContentionWatch watch;
  llvm::Expected<Limit> limit =
      Limit::search(workload, inputs, settings.pool, settings.effort);
  if (!limit)
    return limit.takeError();
  if (settings.checks)
    if (llvm::Error error = limit->check())
      return error;
  measurement.name = workload.name;
  measurement.bytes = limit->bytes();
  measurement.workspaceBound = workspaceBoundOf(inputs);
  if (llvm::Error error =
          timeRounds(*limit, calls, contenders, settings, measurement))
    return error;
  measurement.contended = watch.sawContention();
  return measurement;
}
