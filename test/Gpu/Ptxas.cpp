//===- Ptxas.cpp - NVIDIA's assembler, as the judge of PTX ----------------===//

#include "Ptxas.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace summa::test {
namespace {

/// A toolkit's, or else that of NVIDIA's Python package.
Expected<std::string> findPtxas() {
  if (const ErrorOr<std::string> found = sys::findProgramByName("ptxas"))
    return *found;
  const char *packaged =
      SUMMA_VENV "/lib/python3.11/site-packages/nvidia/cu13/bin/ptxas";
  if (sys::fs::can_execute(packaged))
    return packaged;
  return makeError("expected ptxas on the PATH or at {0}, found none: run "
                   "./dev test",
                   packaged);
}

/// Without the numbers that tell one kernel of a module from another.
std::string withoutNumbering(StringRef kernel) {
  std::string text;
  while (!kernel.empty()) {
    if (kernel.consume_front("summa_kernel_") || kernel.consume_front("$L__BB"))
      kernel = kernel.drop_while(isDigit);
    else if (kernel.consume_front("//"))
      kernel = kernel.drop_until([](char c) { return c == '\n'; });
    else
      text += std::exchange(kernel, kernel.drop_front()).front();
  }
  return text;
}

/// Refuses what the host's run of the same kernels would not show.
Error checkInstructions(StringRef ptx) {
  static const std::pair<Regex, const char *> kForbidden[] = {
      {Regex(R"(^(atom|red)\..*f(16|32|64))"), "an atomic on floats"},
      {Regex(R"(\.(approx|ftz|full))"), "inexact arithmetic"},
      {Regex(R"(^(add|sub|mul)\.b?f(16|32|64))"),
       "arithmetic that the assembler may fuse"},
      {Regex("^call"), "a call"}};
  static StringSet<> allowed;
  for (const StringRef line : split(ptx, '\n')) {
    const StringRef opcode = getToken(line).first;
    if (opcode.empty() || !isLower(opcode.front()) || allowed.contains(opcode))
      continue;
    for (const auto &[pattern, what] : kForbidden)
      if (pattern.match(opcode))
        return makeError("the PTX has {0}: {1}", what, line);
    allowed.insert(opcode);
  }
  return Error::success();
}

StringSet<> passed;

/// The module without the kernels that have passed; empty if that is all. Adds
/// what `passed` is to know its kernels by to `names`.
std::string newKernelsOf(StringRef ptx, std::vector<std::string> &names) {
  constexpr StringRef kStart = ".visible .entry ";
  constexpr StringRef kEnd = "\n}\n";

  std::string text;
  bool hasKernel = false;
  for (size_t start = 0; (start = ptx.find(kStart)) != StringRef::npos;) {
    const size_t end = ptx.find(kEnd, start) + kEnd.size();
    const bool isNew = !passed.contains(
        names.emplace_back(withoutNumbering(ptx.slice(start, end))));
    text += ptx.take_front(isNew ? end : start);
    hasKernel |= isNew;
    ptx = ptx.drop_front(end);
  }
  return hasKernel ? text + ptx.str() : "";
}

} // namespace

Error assemble(StringRef ptx) {
  Expected<std::string> ptxas = findPtxas();
  if (!ptxas)
    return ptxas.takeError();
  std::vector<std::string> names;
  const std::string text = newKernelsOf(ptx, names);
  if (text.empty())
    return Error::success();

  if (Error error = checkInstructions(text))
    return error;

  SmallString<128> source, log;
  int file = 0;
  if (const std::error_code code =
          sys::fs::createTemporaryFile("summa", "ptx", file, source))
    return errorCodeToError(code);
  const FileRemover removesSource(source);
  raw_fd_ostream(file, /*shouldClose=*/true) << text;
  log = {source, ".log"};
  const FileRemover removesLog(log);
  for (const StringRef gpu : {"sm_80", "sm_90"}) {
    if (sys::ExecuteAndWait(*ptxas,
                            {*ptxas, "--gpu-name", gpu, "--warn-on-spills",
                             "--warn-on-local-memory-usage",
                             "--warning-as-error", "--output-file", "/dev/null",
                             source},
                            std::nullopt, {std::nullopt, log, log}) == 0)
      continue;
    const auto said = MemoryBuffer::getFile(log);
    return makeError("ptxas failed for {0}: {1}", gpu,
                     said ? (*said)->getBuffer() : "");
  }
  passed.insert_range(names);
  return Error::success();
}

} // namespace summa::test
