//===- Tool.cpp - Failures that every tool turns into status 1 ------------===//

#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>

void summa::exitWhenOutOfMemory(const char *toolName) {
  const auto report = [](void *name, const char *, bool) {
    std::fputs(static_cast<const char *>(name), stderr);
    std::fputs(": error: a buffer cannot be allocated: the input is damaged, "
               "or too large for this machine\n",
               stderr);
    // Removes the temporary files.
    llvm::sys::RunInterruptHandlers();
    std::_Exit(EXIT_FAILURE);
  };
  llvm::install_bad_alloc_error_handler(report, const_cast<char *>(toolName));
  std::set_new_handler([] { llvm::report_bad_alloc_error("new failed"); });
}

void summa::hideRegisteredOptions() {
  for (const auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (option->getOptionHiddenFlag() == llvm::cl::NotHidden &&
        !llvm::is_contained({"help", "help-list", "version"}, name))
      option->setHiddenFlag(llvm::cl::Hidden);
}

llvm::Error summa::flushStandardOutput() {
  llvm::outs().flush();
  const std::error_code cause = llvm::outs().error();
  llvm::outs().clear_error();
  if (!cause)
    return llvm::Error::success();
  return llvm::createStringError("cannot write standard output: " +
                                 cause.message());
}

int summa::runTool(const char *toolName,
                   llvm::function_ref<llvm::Error()> work) {
  exitWhenOutOfMemory(toolName);
  // A closed pipe or a file size limit then shows as a write that fails.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::Error error = work();
  if (!error)
    return 0;
  llvm::handleAllErrors(std::move(error), [&](const llvm::ErrorInfoBase &info) {
    llvm::WithColor::error(llvm::errs(), toolName) << info.message() << '\n';
  });
  return 1;
}
