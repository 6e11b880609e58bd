//===- ModelFile.cpp - Telling MLIR, Paddle and ONNX apart ----------------===//

#include "Import/Model/ModelFile.h"

#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace summa;

StringRef summa::toString(ModelFormat format) {
  if (format == ModelFormat::Mlir)
    return "MLIR";
  return format == ModelFormat::Paddle ? "Paddle" : "ONNX";
}

static ModelFormat recogniseName(StringRef path) {
  const StringRef name = sys::path::filename(path);
  if (name == "__model__" || name.ends_with_insensitive(".pdmodel"))
    return ModelFormat::Paddle;
  return name.ends_with_insensitive(".onnx") ? ModelFormat::Onnx
                                             : ModelFormat::Mlir;
}

/// A ProgramDesc opens with its first block, and that with its index, 0.
static bool startsAsProgramDesc(StringRef bytes) {
  if (!bytes.consume_front("\x0A"))
    return false;
  const StringRef afterLength =
      bytes.drop_while([](char byte) { return (byte & 0x80) != 0; }).substr(1);
  return afterLength.starts_with(StringRef("\x08\x00", 2));
}

bool summa::startsAsJsonObject(StringRef bytes) {
  bytes = bytes.ltrim();
  return bytes.consume_front("{") && bytes.ltrim().starts_with("\"");
}

ModelFormat summa::recogniseFormat(MemoryBufferRef source) {
  const StringRef bytes = source.getBuffer();
  if (startsAsProgramDesc(bytes) || startsAsJsonObject(bytes))
    return ModelFormat::Paddle;
  // A ModelProto opens with its field 1, the version of the format.
  if (bytes.starts_with("\x08"))
    return ModelFormat::Onnx;
  return recogniseName(source.getBufferIdentifier());
}

std::string summa::getFolder(MemoryBufferRef source) {
  const StringRef folder = sys::path::parent_path(source.getBufferIdentifier());
  return folder.empty() ? "." : folder.str();
}

Expected<std::vector<std::string>> summa::listFiles(StringRef folder) {
  std::vector<std::string> files;
  std::error_code cause;
  for (sys::fs::directory_iterator entry(folder, cause), end;
       !cause && entry != end; entry.increment(cause))
    if (sys::fs::is_regular_file(entry->path()))
      files.push_back(entry->path());
  if (cause)
    return makeError("{0}: cannot read: {1}", folder, cause.message());
  sort(files);
  return files;
}

Error summa::checkGraphSize(uint64_t bytes) {
  // protobuf counts bytes in an int.
  if (bytes <= INT32_MAX)
    return Error::success();
  return makeError(
      "expected a graph file below the limit of 2 GiB, found {0} bytes", bytes);
}

/// 0 for what has none, such as a pipe.
static uint64_t getFileSize(StringRef path) {
  uint64_t size = 0;
  return sys::fs::file_size(path, size) ? 0 : size;
}

/// Enough of a file to tell its format. Reading it takes nothing from a pipe.
static std::string readHead(StringRef path) {
  const uint64_t size = std::min<uint64_t>(getFileSize(path), 256);
  if (size == 0)
    return "";
  const auto head = MemoryBuffer::getFileSlice(path, size, 0);
  return head ? (*head)->getBuffer().str() : "";
}

/// For the names that other files have too, such as a tokenizer's JSON.
static bool holdsPaddleProgram(StringRef path) {
  if (path.ends_with_insensitive(".json"))
    return StringRef(readHead(path)).contains("\"base_code\"");
  return sys::path::filename(path) == "model" &&
         startsAsProgramDesc(readHead(path));
}

Expected<std::vector<std::string>> summa::findModels(StringRef folder) {
  Expected<std::vector<std::string>> files = listFiles(folder);
  if (files)
    erase_if(*files, [](StringRef path) {
      return recogniseName(path) == ModelFormat::Mlir &&
             !holdsPaddleProgram(path);
    });
  return files;
}

Expected<std::unique_ptr<MemoryBuffer>> summa::readSource(StringRef path) {
  if (path != "-" && sys::fs::is_directory(path)) {
    Expected<std::vector<std::string>> models = findModels(path);
    if (!models)
      return models.takeError();
    if (models->size() != 1)
      return makeError("{0}: cannot read: Is a directory, which must hold one "
                       "model (__model__, .pdmodel, Paddle's .json or .onnx), "
                       "but holds {1}",
                       path, quoteEach(*models));
    return readSource(models->front());
  }
  if (path != "-" &&
      recogniseFormat({readHead(path), path}) != ModelFormat::Mlir)
    if (Error error = checkGraphSize(getFileSize(path)))
      return withContext(path, std::move(error));
  auto source = MemoryBuffer::getFileOrSTDIN(path);
  if (!source)
    return makeError("{0}: cannot read: {1}", path,
                     source.getError().message());
  return std::move(*source);
}
