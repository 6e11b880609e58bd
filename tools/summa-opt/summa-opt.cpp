//===- summa-opt.cpp - Runs passes on summa and snpu programs -------------===//

// MlirOptMain's own file handling is not used: it empties the output before it
// knows whether the passes succeed, and parses input of any depth.

#include "Execution/Error.h"
#include "Support/Nesting.h"
#include "TensorIO/OutputFiles.h"
#include "summa/InitAll.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

using namespace mlir;

static LogicalResult report(llvm::Error error) {
  if (!error)
    return success();
  llvm::WithColor::error(llvm::errs(), "summa-opt")
      << llvm::toString(std::move(error)) << "\n";
  return failure();
}

static LogicalResult run(const std::string &inputPath,
                         const std::string &outputPath,
                         DialectRegistry &registry) {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return MlirOptMain(llvm::outs(), /*buffer=*/nullptr, registry, config);

  if (inputPath == "-" && llvm::sys::Process::StandardInIsUserInput())
    llvm::errs() << "(reading standard input; end it with Ctrl-D)\n";
  std::string message;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputPath, &message);
  if (!input)
    return report(llvm::createStringError(message));
  if (failed(report(summa::checkNesting(*input, config.inputSplitMarker()))))
    return failure();
  if (outputPath == "-")
    return MlirOptMain(llvm::outs(), std::move(input), registry, config);

  std::string output;
  llvm::raw_string_ostream stream(output);
  if (failed(MlirOptMain(stream, std::move(input), registry, config)))
    return failure();
  auto write = [&](llvm::raw_ostream &file) {
    file << output;
    return llvm::Error::success();
  };
  return report(summa::replaceFiles({{outputPath, write}}));
}

static LogicalResult flushStandardOutput() {
  llvm::outs().flush();
  std::error_code code = llvm::outs().error();
  llvm::outs().clear_error();
  return report(summa::withContext("cannot write standard output",
                                   llvm::errorCodeToError(code)));
}

/// LLVM would abort. A damaged count in bytecode is enough to get here.
static void exitOutOfMemory(void *, const char *, bool) {
  std::fputs("summa-opt: error: a buffer cannot be allocated: the input is "
             "damaged, or too large for this machine\n",
             stderr);
  std::_Exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  llvm::install_bad_alloc_error_handler(exitOutOfMemory);
  // A reader that went away, as `head` does, wants no message.
  std::signal(SIGPIPE, [](int) { std::_Exit(EXIT_FAILURE); });

  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  summa::registerDialects(registry);
  registerAllPasses();
  summa::registerPasses();

  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "Runs passes on summa and snpu programs\n", registry);
  LogicalResult result = run(inputPath, outputPath, registry);
  return asMainReturnCode(
      success(succeeded(flushStandardOutput()) && succeeded(result)));
}
