//===- Main.cpp - The execution suite -------------------------------------===//

#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"

#include <gtest/gtest.h>

int main(int argc, char **argv) {
  // A kernel that hits a guard page then prints its program and seed.
  llvm::setBugReportMsg("");
  llvm::EnablePrettyStackTrace();
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
