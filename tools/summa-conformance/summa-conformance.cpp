//===- summa-conformance.cpp - Writes a conformance kit for a chip --------===//

#include "Conformance/Kit.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"

namespace cl = llvm::cl;

static llvm::Error run(int argc, char **argv) {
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

  auto chip = summa::npu::loadDescription(chipName);
  if (!chip)
    return chip.takeError();
  auto size = summa::conformance::writeKit(*chip, folder);
  if (!size)
    return size.takeError();
  llvm::outs() << size->cases << " cases for " << chip->name << ", and "
               << size->omitted << " omitted, are listed in " << folder
               << "/manifest.json\n";
  return summa::flushStandardOutput();
}

int main(int argc, char **argv) {
  return summa::runTool("summa-conformance", [&] { return run(argc, argv); });
}
