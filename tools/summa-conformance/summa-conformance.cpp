//===- summa-conformance.cpp - Writes a conformance kit for a chip --------===//

#include "Conformance/Kit.h"

#include "llvm/Support/CommandLine.h"

#include <csignal>

namespace cl = llvm::cl;

int main(int argc, char **argv) {
  // A file size limit then shows as a write that fails.
  std::signal(SIGXFSZ, SIG_IGN);
  cl::OptionCategory category("summa-conformance options");
  cl::opt<std::string> chipName(
      "npu", cl::cat(category), cl::Required, cl::value_desc("NAME|FILE.json"),
      cl::desc("A built-in chip, or a JSON file that describes one"));
  cl::opt<std::string> folder("o", cl::cat(category), cl::Required,
                              cl::value_desc("FOLDER"),
                              cl::desc("Where to write the kit"));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "Writes programs that fit a chip, with inputs and expected outputs\n");

  llvm::ExitOnError orExit("summa-conformance: error: ");
  summa::npu::Description chip = orExit(summa::npu::loadDescription(chipName));
  summa::conformance::KitSize size =
      orExit(summa::conformance::writeKit(chip, folder));
  llvm::outs() << size.cases << " cases for " << chip.name << ", and "
               << size.omitted << " omitted, are listed in " << folder
               << "/manifest.json\n";
  return 0;
}
