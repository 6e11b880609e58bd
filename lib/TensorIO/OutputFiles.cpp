//===- OutputFiles.cpp - Replacing several files or none ------------------===//

#include "TensorIO/OutputFiles.h"

#include "Execution/Error.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

#include <filesystem>
#include <tuple>
#include <vector>

using namespace llvm;
using namespace summa;

namespace {
struct StagedFile {
  std::string temporary, destination;
};
} // namespace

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

static Error stage(const OutputFile &file, std::vector<StagedFile> &staged) {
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

  // Not sys::fs::TempFile, which would rewrite a '%' in the folder's name.
  SmallString<32> name;
  sys::fs::createUniquePath(".summa-%%%%%%%%%%%%.tmp", name,
                            /*MakeAbsolute=*/false);
  const std::string temporary =
      (resolved->parent_path() / name.c_str()).string();
  int descriptor = -1;
  if (const std::error_code code = sys::fs::openFileForWrite(
          temporary, descriptor, sys::fs::CD_CreateNew))
    return errorCodeToError(code);
  staged.push_back({temporary, destination});
  sys::RemoveFileOnSignal(temporary);
  if (permissions)
    std::ignore = sys::fs::setPermissions(descriptor, *permissions);
  return writeAndClose(file, descriptor);
}

Error summa::replaceFiles(ArrayRef<OutputFile> files) {
  std::vector<StagedFile> staged;
  const scope_exit discard([&] {
    for (const StagedFile &file : staged) {
      std::ignore = sys::fs::remove(file.temporary);
      sys::DontRemoveFileOnSignal(file.temporary);
    }
  });
  for (const OutputFile &file : files)
    if (!isDeviceOrPipe(file.path))
      if (Error error = stage(file, staged))
        return cannotWrite(file.path, std::move(error));
  for (const OutputFile &file : files)
    if (isDeviceOrPipe(file.path))
      if (Error error = writeInPlace(file))
        return cannotWrite(file.path, std::move(error));
  for (const StagedFile &file : staged)
    if (const std::error_code code =
            sys::fs::rename(file.temporary, file.destination))
      return cannotWrite(file.destination, errorCodeToError(code));
  return Error::success();
}
