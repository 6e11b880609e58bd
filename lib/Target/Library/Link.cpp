//===- Link.cpp - From an object to a shared library ----------------------===//

#include "Target/Library/Link.h"

#include "Support/Error.h"
#include "Support/Subprocess.h"
#include "TensorIO/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace summa::library {

static Expected<std::string> findLinker() {
  for (const StringRef name : {SUMMA_LLD, "ld.lld-22", "ld.lld"})
    if (auto path = sys::findProgramByName(name);
        path && sys::fs::can_execute(*path))
      return *path;
  return makeError("cannot find the linker ld.lld: install Debian's lld-22, or "
                   "link the output of --emit=object yourself");
}

Expected<std::string> linkShared(StringRef object, StringRef buildId) {
  Expected<std::string> linker = findLinker();
  if (!linker)
    return linker;
  // An interrupt stops the linker, and waits for the folder's removal.
  const DeferredSignals deferred;
  SmallString<128> folder;
  if (const auto code = sys::fs::createUniqueDirectory("summa-link", folder))
    return makeError("cannot make a temporary folder; see TMPDIR: {0}",
                     code.message());
  const scope_exit cleanUp(
      [&] { std::ignore = sys::fs::remove_directories(folder); });
  const std::string input = (folder + "/kernels.o").str();
  const std::string output = (folder + "/kernels.so").str();
  const std::string log = (folder + "/log").str();
  if (Error error = replaceFiles({{input, [&](raw_ostream &stream) {
                                     stream << object;
                                     return Error::success();
                                   }}}))
    return error;

  const std::string idFlag =
      "--build-id=" + (buildId.empty() ? "none" : "0x" + toHex(buildId));
  if (Error error = runSubprocess(*linker,
                                  {"ld.lld", "-shared", "-Bsymbolic",
                                   "--no-undefined", "--hash-style=both",
                                   "--threads=1", idFlag, input, "-o", output},
                                  log, deferred)) {
    const auto said = MemoryBuffer::getFile(log);
    return makeError("{0} failed: {1}\n{2}", *linker,
                     toString(std::move(error)),
                     said ? (*said)->getBuffer().rtrim() : "");
  }
  const auto file = MemoryBuffer::getFile(output);
  if (!file)
    return makeError("cannot read what {0} linked: {1}", *linker,
                     file.getError().message());
  return (*file)->getBuffer().str();
}

} // namespace summa::library
