//===- SweepReport.cpp - The results of a sweep ---------------------------===//

#include "SweepReport.h"

#include "Support/Error.h"
#include "Table.h"

#include "llvm/ADT/StringExtras.h"

using namespace summa;
using namespace summa::bench;

namespace {
struct Outcome {
  const SweepCase *drawn;
  Measurement measurement;

  const SummaResult &result() const { return measurement.summa.front(); }
  double ratio() const { return result().speed.ratio; }
  std::string describe() const {
    return llvm::formatv(
        "{0,6}{1} {2,5} MB {3,4} ms  {4}", fixed(ratio(), 2),
        measurement.contended ? '?' : ' ', megabytes(measurement.bytes),
        fixed(result().compileSeconds * 1e3, 0), drawn->describe());
  }
};
} // namespace

static void printSummary(std::vector<Outcome> outcomes,
                         llvm::raw_ostream &stream) {
  constexpr size_t worstCount = 10;
  llvm::sort(outcomes, [](const Outcome &a, const Outcome &b) {
    return a.ratio() > b.ratio();
  });
  stream << "\nThe worst cases:\n";
  for (const Outcome &outcome :
       llvm::ArrayRef(outcomes).take_front(worstCount)) {
    stream << outcome.describe() << '\n';
    for (const std::string &line : outcome.result().schedule)
      stream.indent(10) << line << '\n';
  }

  std::vector<double> ratios, compileMs[2];
  int contended = 0;
  for (const Outcome &outcome : outcomes) {
    ratios.push_back(outcome.ratio());
    compileMs[outcome.drawn->dynamic != DynamicExtents::None].push_back(
        outcome.result().compileSeconds * 1e3);
    contended += outcome.measurement.contended;
  }
  const auto medianOf = [](const std::vector<double> &values) {
    return values.empty() ? "-" : fixed(median(values), 0);
  };
  stream << llvm::formatv(
      "\nTime / limit over {0} cases: median {1}, 95th percentile {2}, worst "
      "{3}\n"
      "Median compile ms: static {4}, dynamic {5}\n",
      ratios.size(), fixed(median(ratios), 2), fixed(quantile(ratios, 0.95), 2),
      fixed(ratios.front(), 2), medianOf(compileMs[0]), medianOf(compileMs[1]));
  if (contended != 0)
    stream << "The processors were shared with other work in the " << contended
           << " cases marked ?\n";
}

static llvm::Expected<Measurement> measureCase(const SweepCase &drawn,
                                               Settings settings) {
  llvm::Expected<Workload> workload = makeWorkload(drawn.request);
  if (!workload)
    return workload.takeError();
  settings.programs = {drawn.dynamic};
  return measure(*workload, settings);
}

llvm::Error bench::runSweep(llvm::ArrayRef<SweepCase> cases,
                            const Settings &settings,
                            llvm::raw_ostream &stream) {
  stream << "Time / limit, bytes moved, compile time, case | schedule\n";
  std::vector<Outcome> outcomes;
  for (const SweepCase &drawn : cases) {
    if (llvm::Expected<Measurement> measurement =
            measureCase(drawn, settings)) {
      const Outcome &outcome =
          outcomes.emplace_back(&drawn, std::move(*measurement));
      stream << outcome.describe() << " | "
             << llvm::join(outcome.result().schedule, " | ") << '\n';
    } else {
      stream << "FAILED " << drawn.describe() << ": "
             << llvm::toString(measurement.takeError()) << '\n';
    }
    stream.flush();
  }
  const size_t failures = cases.size() - outcomes.size();
  if (!outcomes.empty())
    printSummary(std::move(outcomes), stream);
  if (failures != 0)
    return makeError("{0} of {1} cases failed", failures, cases.size());
  stream << (settings.checks ? "All" : "No") << " values were checked.\n";
  return llvm::Error::success();
}
