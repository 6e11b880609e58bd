//===- summa-opt.cpp - Runs passes on summa and snpu programs -------------===//

// MlirOptMain's own file handling is not used: it empties the output before it
// knows whether the passes succeed, and parses input of any depth.

#include "Dialect/Kernel/IR/KernelOps.h"
#include "Support/ByteOrderMark.h"
#include "Support/Nesting.h"
#include "Support/Tool.h"
#include "TensorIO/OutputFiles.h"
#include "summa/InitAll.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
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
  input = summa::dropByteOrderMark(std::move(input));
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

static bool isHelpFlag(StringRef argument) {
  return argument.starts_with("-") &&
         llvm::is_contained({"h", "help", "help-list"}, argument.ltrim('-'));
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  summa::exitWhenOutOfMemory("summa-opt");
  // A reader that went away, as `head` does, wants no message.
  std::signal(SIGPIPE, [](int) { std::_Exit(EXIT_FAILURE); });
  // A file size limit then shows as a write that fails, and not as a crash.
  std::signal(SIGXFSZ, SIG_IGN);

  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  summa::registerDialects(registry);
  registry.insert<summa::kernel::KernelDialect>();
  summa::registerPasses();
  // MLIR's help names every registered pass, and upstream has hundreds. Without
  // them, the other arguments may not parse.
  if (char **help = std::find_if(argv + 1, argv + argc, isHelpFlag);
      help != argv + argc) {
    argv[1] = *help;
    argc = 2;
  } else {
    registerAllPasses();
  }

  summa::hideRegisteredOptions();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv,
      "Runs passes on summa and snpu programs. It also takes all passes and "
      "flags of\nmlir-opt, which --list-passes and --help-hidden show.\n",
      registry);
  LogicalResult result = run(inputPath, outputPath, registry);
  return asMainReturnCode(success(
      succeeded(report(summa::flushStandardOutput())) && succeeded(result)));
}
