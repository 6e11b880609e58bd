//===- OutputFiles.cpp - Replacing several files or none ------------------===//

#include "TensorIO/OutputFiles.h"

#include "Support/DeferredSignals.h"
#include "Support/Error.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <deque>
#include <fcntl.h>
#include <filesystem>
#include <tuple>
#include <unistd.h>

using namespace llvm;
using namespace summa;

namespace {
/// The new content of a file, in the same folder. Where the system allows, it
/// has no name until it is whole, so that not even SIGKILL leaves it behind.
class StagedFile {
public:
  explicit StagedFile(std::string destination)
      : destination(std::move(destination)) {}
  StagedFile(const StagedFile &) = delete;
  StagedFile &operator=(const StagedFile &) = delete;
  ~StagedFile();

  /// Creates the file. The caller writes to the descriptor, and closes it.
  Expected<int> open();
  Error giveName();
  Error replaceDestination() {
    return errorCodeToError(sys::fs::rename(temporary, destination));
  }

  const std::string destination;

private:
  std::string makeName() const;

  /// Empty until the file has a name.
  std::string temporary;
  /// Keeps a file without a name in being; -1 for any other.
  int unnamed = -1;
};
} // namespace

static std::string pathOfDescriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// -1 if such a file cannot be made, or could not be named later. Each holds a
/// descriptor, and together they take at most half of the process's.
static int openUnnamed(const std::string &folder) {
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC,
                              sys::fs::all_read | sys::fs::all_write);
  if (descriptor < 0 || (descriptor < sysconf(_SC_OPEN_MAX) / 2 &&
                         sys::fs::exists(pathOfDescriptor(descriptor))))
    return descriptor;
  close(descriptor);
  return -1;
}

StagedFile::~StagedFile() {
  if (!temporary.empty())
    std::ignore = sys::fs::remove(temporary);
  if (unnamed >= 0)
    close(unnamed);
  else if (!temporary.empty())
    sys::DontRemoveFileOnSignal(temporary);
}

std::string StagedFile::makeName() const {
  // Not sys::fs::TempFile, which would rewrite a '%' in the folder's name.
  SmallString<32> name;
  sys::fs::createUniquePath(".summa-%%%%%%%%%%%%.tmp", name,
                            /*MakeAbsolute=*/false);
  return std::filesystem::path(destination).replace_filename(name.c_str());
}

Expected<int> StagedFile::open() {
  unnamed = openUnnamed(sys::path::parent_path(destination).str());
  if (unnamed >= 0) {
    const int copy = fcntl(unnamed, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
      return errorCodeToError(errnoAsErrorCode());
    return copy;
  }
  const DeferredSignals deferred;
  const std::string name = makeName();
  int descriptor = -1;
  if (const std::error_code code =
          sys::fs::openFileForWrite(name, descriptor, sys::fs::CD_CreateNew))
    return errorCodeToError(code);
  temporary = name;
  sys::RemoveFileOnSignal(temporary);
  return descriptor;
}

Error StagedFile::giveName() {
  if (!temporary.empty())
    return Error::success();
  temporary = makeName();
  const std::string source = pathOfDescriptor(unnamed);
  std::error_code code;
  // Some sandboxes and file systems allow no links.
  if (linkat(AT_FDCWD, source.c_str(), AT_FDCWD, temporary.c_str(),
             AT_SYMLINK_FOLLOW) != 0)
    std::filesystem::copy_file(source, temporary, code);
  return errorCodeToError(code);
}

static Error cannotWrite(StringRef path, Error cause) {
  return withContext("cannot write " + path, std::move(cause));
}

static Error writeAndClose(const OutputFile &file, int descriptor) {
  raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  Error error = file.write(stream);
  stream.close();
  const std::error_code code = stream.error();
  stream.clear_error();
  return joinErrors(std::move(error), errorCodeToError(code));
}

static bool isDeviceOrPipe(StringRef path) {
  bool result = false;
  return !sys::fs::is_other(path, result) && result;
}

static Error writeInPlace(const OutputFile &file) {
  int descriptor = -1;
  if (const std::error_code code = sys::fs::openFileForWrite(
          file.path, descriptor, sys::fs::CD_OpenExisting))
    return errorCodeToError(code);
  return writeAndClose(file, descriptor);
}

/// The file that writing to `path` would reach, which need not exist yet.
static Expected<std::filesystem::path> resolve(const std::string &path) {
  std::error_code code;
  std::filesystem::path resolved = std::filesystem::absolute(path, code);
  if (!code)
    resolved = std::filesystem::weakly_canonical(resolved, code);
  // Only a link to a missing file survives that.
  while (!code && sys::fs::is_symlink_file(resolved.string())) {
    resolved =
        resolved.parent_path() / std::filesystem::read_symlink(resolved, code);
  }
  if (code)
    return errorCodeToError(code);
  return resolved;
}

static Error stage(const OutputFile &file, std::deque<StagedFile> &staged) {
  Expected<std::filesystem::path> resolved = resolve(file.path);
  if (!resolved)
    return resolved.takeError();
  const std::string destination = resolved->string();
  if (sys::fs::is_directory(destination))
    return makeError("it is a directory");
  if (any_of(staged, [&](const StagedFile &other) {
        return other.destination == destination;
      }))
    return makeError("it is named as an output twice");
  const ErrorOr<sys::fs::perms> permissions =
      sys::fs::getPermissions(destination);
  if (permissions && !sys::fs::can_write(destination))
    return errorCodeToError(std::make_error_code(std::errc::permission_denied));

  StagedFile &added = staged.emplace_back(destination);
  Expected<int> descriptor = added.open();
  if (!descriptor)
    return descriptor.takeError();
  if (permissions)
    std::ignore = sys::fs::setPermissions(*descriptor, *permissions);
  return writeAndClose(file, *descriptor);
}

/// Naming a file can fail for want of space, so all are named before any
/// destination is replaced.
static Error commit(std::deque<StagedFile> &staged) {
  for (StagedFile &file : staged)
    if (Error error = file.giveName())
      return cannotWrite(file.destination, std::move(error));
  for (StagedFile &file : staged)
    if (Error error = file.replaceDestination())
      return cannotWrite(file.destination, std::move(error));
  return Error::success();
}

Error summa::replaceFiles(ArrayRef<OutputFile> files) {
  std::deque<StagedFile> staged;
  for (const OutputFile &file : files)
    if (!isDeviceOrPipe(file.path))
      if (Error error = stage(file, staged))
        return cannotWrite(file.path, std::move(error));
  for (const OutputFile &file : files)
    if (isDeviceOrPipe(file.path))
      if (Error error = writeInPlace(file))
        return cannotWrite(file.path, std::move(error));
  const DeferredSignals deferred;
  Error error = commit(staged);
  staged.clear();
  return error;
}
