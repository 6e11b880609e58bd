//===- Link.cpp - From an object to a shared library ----------------------===//

#include "Target/Library/Link.h"

#include "Support/DeferredSignals.h"
#include "Support/Error.h"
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
  // Linking is brief, so an interrupt can wait for the folder's removal.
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
  std::string failure;
  const int status = sys::ExecuteAndWait(
      *linker,
      {"ld.lld", "-shared", "-Bsymbolic", "--no-undefined", "--hash-style=both",
       "--threads=1", idFlag, input, "-o", output},
      std::nullopt, {StringRef(), StringRef(log), StringRef(log)},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure);
  auto file = MemoryBuffer::getFile(status == 0 ? output : log);
  if (status == 0 && file)
    return (*file)->getBuffer().str();
  return makeError("{0} failed: {1}{2}", *linker, failure,
                   file ? (*file)->getBuffer().rtrim() : "");
}

} // namespace summa::library
