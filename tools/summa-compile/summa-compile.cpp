//===- summa-compile.cpp - Compiles a program to a file -------------------===//

#include "Driver/Compile.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"

namespace cl = llvm::cl;

static summa::CompileOptions parseFlags(int argc, char **argv) {
  cl::OptionCategory category("summa-compile options");
  const cl::cat ours(category);
  cl::opt<std::string> program(cl::Positional, cl::Required, ours,
                               cl::desc("<MLIR text or bytecode, or ->"));
  cl::opt<std::string> output("o", cl::Required, ours, cl::value_desc("FILE"),
                              cl::desc("The file to write, or -"));
  cl::opt<std::string> target("target", cl::Required, ours,
                              cl::value_desc("NAME"),
                              cl::desc("tosa, for a TOSA 1.0 flatbuffer"));
  cl::opt<std::string> entry(
      "entry", ours, cl::value_desc("NAME"),
      cl::desc("The function to compile (default: the only public one)"));
  cl::opt<std::string> npu("npu", ours, cl::value_desc("NAME|FILE.json"),
                           cl::desc("The chip to fit (default: tosa)"));
  cl::list<std::string> shapes("shape", ours,
                               cl::value_desc("NAME=1x3x224x224"),
                               cl::desc("Pin the shape of an argument"));
  cl::opt<int64_t> maxLength("max-length", ours, cl::value_desc("N"),
                             cl::desc("The most rows in a sequence"));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles a summa or snpu function to a file\n");
  summa::CompileOptions options{program, entry, target, output, {}};
  options.npu.npu = npu;
  options.npu.shapes = shapes;
  if (maxLength.getNumOccurrences() > 0)
    options.npu.maxLength = maxLength;
  return options;
}

int main(int argc, char **argv) {
  return summa::runTool("summa-compile", [&] {
    return summa::compileProgram(parseFlags(argc, argv));
  });
}
