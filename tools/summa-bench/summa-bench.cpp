//===- summa-bench.cpp - Summa, the memory limit and the peers ------------===//

#include "Chart.h"
#include "Report.h"
#include "ScaleReport.h"
#include "SweepReport.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace summa;
using namespace summa::bench;
namespace cl = llvm::cl;

namespace {
struct Options {
  cl::OptionCategory general{"Benchmark options"};
  cl::opt<std::string> filter{
      "filter", cl::desc("Run the workloads or cases that match this"),
      cl::value_desc("regex"), cl::cat(general)};
  cl::opt<uint64_t> sweep{
      "sweep",
      cl::desc("Time 200 cases drawn from this seed, without the peers"),
      cl::value_desc("seed"), cl::cat(general)};
  cl::opt<bool> list{"list",
                     cl::desc("Print the cases of the sweep, and run none"),
                     cl::cat(general)};
  cl::opt<int64_t> scale{
      "scale",
      cl::desc("Compare each workload with one so many times as large"),
      cl::init(1), cl::cat(general)};
  cl::opt<std::string> chart{"chart",
                             cl::desc("Also draw the table as an SVG image"),
                             cl::value_desc("file"), cl::cat(general)};
  cl::opt<bool> noCheck{
      "no-check",
      cl::desc("For tuning: no check of values, no peers, and brief timing"),
      cl::cat(general)};
  cl::opt<bool> thorough{
      "thorough",
      cl::desc("Time at full length, even with --sweep, --scale or --no-check"),
      cl::cat(general)};
  cl::opt<bool> noPeers{"no-peers", cl::desc("Leave out the other libraries"),
                        cl::cat(general)};
  cl::list<std::string> peers{"peers",
                              cl::desc("Only these peers, such as torch,jax"),
                              cl::CommaSeparated, cl::cat(general)};
  cl::opt<std::string> python{
      "python", cl::desc("The Python that has the peers (default: python3)"),
      cl::init("python3"), cl::value_desc("program"), cl::cat(general)};
  cl::opt<unsigned> threads{
      "threads", cl::desc("Threads for everyone (default: one per processor)"),
      cl::cat(general)};
  cl::opt<std::string> isa{
      "isa", cl::desc("What Summa schedules for: host, sse2, avx2 or avx512"),
      cl::init("host"), cl::cat(general)};
  cl::opt<bool> allDynamic{
      "all-dynamic",
      cl::desc("Make every extent dynamic, rather than the first"),
      cl::cat(general)};
  cl::opt<bool> markdown{"markdown", cl::desc("Print the table as Markdown"),
                         cl::cat(general)};
  cl::opt<bool> verbose{
      "verbose",
      cl::desc("Print schedules, and how the limit and each peer were fastest"),
      cl::cat(general)};

  cl::OptionCategory adHoc{"One case instead of the standard workloads"};
  cl::opt<std::string> op{"op", cl::desc("A summa op, such as reduce_mean"),
                          cl::cat(adHoc)};
  cl::opt<std::string> type{"type", cl::desc("The element type (default: f32)"),
                            cl::init("f32"), cl::cat(adHoc)};
  cl::opt<std::string> shape{
      "shape", cl::desc("The shape of x, such as 64x7x33"), cl::cat(adHoc)};
  cl::list<int64_t> axes{"axes", cl::desc("The reduced axes, such as 0,2"),
                         cl::CommaSeparated, cl::cat(adHoc)};
  cl::opt<std::string> poolType{
      "pooltype", cl::desc("The pool type (default: AVERAGE)"), cl::cat(adHoc)};
  cl::opt<int64_t> sequences{"sequences",
                             cl::desc("Cut the rows into this many sequences"),
                             cl::cat(adHoc)};
  cl::opt<std::string> lengths{
      "lengths",
      cl::desc(
          "Their lengths: geometric (default), lognormal, skewed or equal"),
      cl::cat(adHoc)};
  cl::opt<bool> index{"index", cl::desc("Return the index of MAX too"),
                      cl::cat(adHoc)};

  bool sweeps() const { return sweep.getNumOccurrences() > 0; }
  bool scales() const { return scale.getNumOccurrences() > 0; }
  bool runsPeers() const {
    return !noPeers && !noCheck && !sweeps() && !scales();
  }
  bool hasOwnCase() const {
    const cl::Option *flags[] = {
        &op,       &type,      &shape,   std::addressof(axes),
        &poolType, &sequences, &lengths, &index};
    return llvm::any_of(flags, [](const cl::Option *flag) {
      return flag->getNumOccurrences() > 0;
    });
  }
};
} // namespace

static llvm::Error checkFlags(const Options &options) {
  if (options.hasOwnCase() && !options.filter.empty())
    return makeError("--filter chooses among the standard workloads, so it "
                     "does not go with a case of your own");
  if (options.sweeps() &&
      (options.hasOwnCase() || options.allDynamic || options.markdown))
    return makeError("--sweep does not go with a case of your own, "
                     "--all-dynamic or --markdown");
  if (options.sweeps() + options.scales() + !options.chart.empty() > 1)
    return makeError("expected only one of --sweep, --scale and --chart");
  constexpr int64_t mostScale = 100;
  if (options.scales() && (options.scale < 2 || options.scale > mostScale))
    return makeError("expected --scale from 2 to {0}, found {1}", mostScale,
                     options.scale.getValue());
  if (!options.peers.empty() && !options.runsPeers())
    return makeError(
        "--peers does not go with --no-peers, --no-check, --sweep or --scale");
  for (const std::string &name : options.peers)
    if (!llvm::is_contained(kPeerNames, name))
      return makeError("expected --peers to be among {0}, found '{1}'",
                       llvm::make_range(kPeerNames.begin(), kPeerNames.end()),
                       name);
  // Now, rather than after minutes of timing.
  if (const llvm::StringRef folder =
          llvm::sys::path::parent_path(options.chart);
      !folder.empty() && !llvm::sys::fs::is_directory(folder))
    return makeError(
        "expected --chart to be in a folder that exists, found '{0}'",
        options.chart.getValue());
  if (options.list && !options.sweeps())
    return makeError("--list needs --sweep");
  std::string problem;
  if (!options.filter.empty() && !llvm::Regex(options.filter).isValid(problem))
    return makeError("expected --filter to be a regular expression: {0}",
                     problem);
  return llvm::Error::success();
}

static bool isChosen(const Options &options, llvm::StringRef name) {
  return options.filter.empty() || llvm::Regex(options.filter).match(name);
}

static llvm::Expected<std::vector<Workload>>
chooseWorkloads(const Options &options, int64_t scale) {
  if (options.hasOwnCase()) {
    llvm::Expected<Workload> workload = makeWorkload(
        {options.op, options.type, options.shape, options.poolType,
         options.lengths, std::vector(options.axes.begin(), options.axes.end()),
         options.sequences, options.index},
        scale);
    if (!workload)
      return workload.takeError();
    return std::vector{std::move(*workload)};
  }

  std::vector<Workload> workloads = standardWorkloads(scale);
  const std::string names = llvm::join(
      llvm::map_range(workloads, std::mem_fn(&Workload::name)), ", ");
  std::erase_if(workloads, [&](const Workload &workload) {
    return !isChosen(options, workload.name);
  });
  if (workloads.empty())
    return makeError("'{0}' matches none of {1}", options.filter.getValue(),
                     names);
  return workloads;
}

static std::string processorName() {
  if (const auto file = llvm::MemoryBuffer::getFileAsStream("/proc/cpuinfo"))
    for (const llvm::StringRef line : llvm::split((*file)->getBuffer(), '\n'))
      if (line.starts_with("model name"))
        return line.split(':').second.trim().str();
  return "An unknown processor";
}

/// The build puts the script beside this program.
static std::string peersScript(const char *programName) {
  static int anchor;
  llvm::SmallString<128> path(
      llvm::sys::fs::getMainExecutable(programName, &anchor));
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, "summa-bench-peers", "worker.py");
  return std::string(path);
}

static std::string describeMachine(const Settings &settings) {
  return llvm::formatv("{0}; threads: {1}; instruction set: {2}",
                       processorName(), summaThreadPoolSize(settings.pool),
                       settings.cpu.isa);
}

static void printHeading(const Settings &settings) {
  llvm::outs() << describeMachine(settings)
               << (settings.peers ? "; " + settings.peers->versions().str()
                                  : "")
               << "\n\n";
}

static llvm::Error sweep(const Options &options, const Settings &settings) {
  std::vector<SweepCase> cases = drawSweep(options.sweep);
  std::erase_if(cases, [&](const SweepCase &drawn) {
    return !isChosen(options, drawn.describe());
  });
  if (cases.empty())
    return makeError("'{0}' matches none of the cases; --list prints them",
                     options.filter.getValue());
  if (options.list) {
    for (const SweepCase &drawn : cases)
      llvm::outs() << drawn.describe() << '\n';
    return llvm::Error::success();
  }
  printHeading(settings);
  return runSweep(cases, settings, llvm::outs());
}

static llvm::Error printTable(llvm::ArrayRef<Workload> workloads,
                              const Options &options,
                              const Settings &settings) {
  printHeading(settings);
  Report report(llvm::outs(), settings, {options.markdown, options.verbose});
  std::vector<Measurement> measurements;
  for (const Workload &workload : workloads) {
    if (llvm::Error error =
            measure(workload, settings).moveInto(measurements.emplace_back()))
      return withContext(workload.name, std::move(error));
    report.add(measurements.back());
  }
  if (settings.peers) {
    Workload tiny;
    tiny.shape = {1, 4};
    tiny.axes = {1};
    llvm::Expected<Measurement> overheads = measure(tiny, settings);
    if (!overheads)
      return overheads.takeError();
    report.addOverheads(*overheads);
  }
  report.finish();
  if (options.chart.empty())
    return llvm::Error::success();
  return llvm::writeToOutput(options.chart, [&](llvm::raw_ostream &stream) {
    stream << drawChart(measurements, describeMachine(settings));
    return llvm::Error::success();
  });
}

static llvm::Error runBenchmark(const Options &options,
                                const char *programName) {
  if (llvm::Error error = checkFlags(options))
    return error;
  const ThreadPool pool = createThreadPool(options.threads);
  if (!pool)
    return makeError("cannot start {0} threads; the most is {1}",
                     options.threads.getValue(), SUMMA_MAX_THREADS);
  const bool brief = !options.thorough &&
                     (options.sweeps() || options.scales() || options.noCheck);
  Settings settings = {pool.get(),
                       CpuOptions{.isa = options.isa},
                       {DynamicExtents::None, options.allDynamic
                                                  ? DynamicExtents::All
                                                  : DynamicExtents::First},
                       brief ? Effort::Brief : Effort::Thorough,
                       !options.noCheck};
  if (options.sweeps())
    return sweep(options, settings);

  std::vector<Workload> workloads;
  if (llvm::Error error = chooseWorkloads(options, 1).moveInto(workloads))
    return error;
  if (options.scales()) {
    std::vector<Workload> scaled;
    if (llvm::Error error =
            chooseWorkloads(options, options.scale).moveInto(scaled))
      return error;
    printHeading(settings);
    return compareSizes(workloads, scaled, settings, options.markdown,
                        llvm::outs());
  }

  std::unique_ptr<Peers> peers;
  if (options.runsPeers()) {
    std::vector<std::string> names;
    for (const char *name : kPeerNames)
      if (options.peers.empty() || llvm::is_contained(options.peers, name))
        names.emplace_back(name);
    if (llvm::Error error =
            Peers::start(names, options.python, peersScript(programName),
                         summaThreadPoolSize(pool.get()))
                .moveInto(peers))
      return error;
  }
  settings.peers = peers.get();
  return printTable(workloads, options, settings);
}

int main(int argc, char **argv) {
  const llvm::InitLLVM llvmState(argc, argv);
  // libLLVM has a flag of this name, for a part of it that Summa does not use.
  if (cl::Option *taken = cl::getRegisteredOptions().lookup("threads"))
    taken->removeArgument();
  Options options;
  cl::HideUnrelatedOptions({&options.general, &options.adHoc});
  cl::ParseCommandLineOptions(
      argc, argv, "Times Summa beside the memory limit and other libraries\n");
  if (llvm::Error error = runBenchmark(options, argv[0])) {
    llvm::WithColor::error(llvm::errs(), "summa-bench")
        << llvm::toString(std::move(error)) << '\n';
    return 1;
  }
  return 0;
}
