//===- Parameters.cpp - Paddle's files of weights -------------------------===//
//
// A file is one record, or the records of all weights in the order of their
// names. A record holds no name. All numbers are little-endian:
//
//   u32 0, u64 levels of LoD, for each a u64 size and that many bytes,
//   u32 0, i32 size, a TensorType message of that size, the elements.
//
//===----------------------------------------------------------------------===//

#include "Import/Model/Constants.h"
#include "Import/Model/ModelFile.h"
#include "Import/Paddle/Graph.h"
#include "Import/Paddle/ImportPaddle.h"
#include "Support/Error.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <Framework.pb.h>

using namespace mlir;
using namespace summa;
using llvm::Error;
using llvm::Expected;
namespace fs = llvm::sys::fs;

namespace {
struct Record {
  ElementType element;
  Shape shape;
  StringRef bytes;
};
} // namespace

/// Takes the record's TensorType message off the front of `rest`.
static Expected<paddle::proto::TensorType> takeHeader(StringRef &rest) {
  llvm::DataExtractor data(rest, /*IsLittleEndian=*/true, 0);
  llvm::DataExtractor::Cursor cursor(0);
  uint32_t version = data.getU32(cursor);
  for (uint64_t levels = data.getU64(cursor);
       version == 0 && cursor && levels > 0; --levels)
    data.skip(cursor, data.getU64(cursor));
  version |= data.getU32(cursor);
  const StringRef message = data.getBytes(cursor, data.getU32(cursor));
  const bool isTruncated = llvm::errorToBool(cursor.takeError());

  if (version != 0 && rest.starts_with("\x80"))
    return makeError("expected Paddle's tensor format, found a Python pickle; "
                     "save the arrays with numpy.savez instead");
  if (version == 0 && isTruncated)
    return makeError("the file is truncated");
  paddle::proto::TensorType header;
  if (version != 0 ||
      !header.ParseFromArray(message.data(), static_cast<int>(message.size())))
    return makeError("expected Paddle's tensor format, found other bytes");
  rest = rest.drop_front(cursor.tell());
  return header;
}

static Expected<Record> takeRecord(StringRef &rest, MLIRContext *context) {
  Expected<paddle::proto::TensorType> header = takeHeader(rest);
  if (!header)
    return header.takeError();
  const Type type = paddle::getElementType(Builder(context), header->element());
  const auto element = type ? toStoredType(type) : std::nullopt;
  if (!element)
    return makeError(
        "expected integers or real floats, found Paddle's type {0}",
        header->element());
  const Shape shape(header->extents().begin(), header->extents().end());
  const std::optional<int64_t> count = countElements(shape);
  if (!count || *count > std::ssize(rest) / byteWidth(*element))
    return makeError("the file is truncated: expected the elements of {0}, "
                     "found {1} bytes",
                     typeString(*element, shape), rest.size());
  const StringRef bytes = rest.take_front(*count * byteWidth(*element));
  rest = rest.drop_front(bytes.size());
  return Record{*element, shape, bytes};
}

static Expected<Tensor> copyElements(const Record &record) {
  Expected<Tensor> tensor = Tensor::allocate(record.element, record.shape);
  if (!tensor)
    return tensor;
  char *data = reinterpret_cast<char *>(tensor->data());
  if (record.element == ElementType::I1)
    llvm::transform(record.bytes, data, [](char byte) { return byte != 0; });
  else
    llvm::copy(record.bytes, data);
  return tensor;
}

/// Adds `expected`, which the file holds in that order.
static Error addFile(StringRef path, ArrayRef<WeightArgument> expected,
                     Weights &weights) {
  auto opened = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!opened)
    return makeError("{0}: cannot read: {1}", path,
                     opened.getError().message());
  const std::shared_ptr<llvm::MemoryBuffer> file = std::move(*opened);
  StringRef rest = file->getBuffer();
  for (const WeightArgument &weight : expected) {
    Expected<Record> record = takeRecord(rest, weight.type.getContext());
    if (!record)
      return withContext(path + ": the weight '" + weight.name + "'",
                         record.takeError());
    if (Error error = checkWeight(weight, record->element, record->shape))
      return withContext(path, std::move(error));
    weights.add(weight.name, path,
                [file, found = *record] { return copyElements(found); });
  }
  if (!rest.empty())
    return makeError("{0}: expected the file to end after {1} weight{2}, found "
                     "{3} more bytes",
                     path, expected.size(), expected.size() == 1 ? "" : "s",
                     rest.size());
  return Error::success();
}

static Expected<Weights> findInCombined(StringRef path,
                                        ArrayRef<WeightArgument> declared) {
  std::vector<WeightArgument> sorted = declared;
  llvm::sort(sorted,
             [](const WeightArgument &left, const WeightArgument &right) {
               return left.name < right.name;
             });
  Weights weights;
  if (Error error = addFile(path, sorted, weights))
    return error;
  return weights;
}

static bool isCombined(StringRef path, StringRef stem,
                       ArrayRef<WeightArgument> declared) {
  StringRef name = llvm::sys::path::filename(path);
  if (name.consume_back(".pdiparams"))
    return stem.empty() || name == stem;
  return (name == "__params__" || name == "params") &&
         llvm::none_of(declared, [&](const WeightArgument &weight) {
           return weight.name == name;
         });
}

Expected<Weights> summa::findPaddleWeights(StringRef path, StringRef stem,
                                           ArrayRef<WeightArgument> declared) {
  if (!fs::is_directory(path))
    return findInCombined(path, declared);
  Expected<std::vector<std::string>> combined = listFiles(path);
  if (!combined)
    return combined.takeError();
  llvm::erase_if(*combined, [&](StringRef file) {
    return !isCombined(file, stem, declared);
  });
  if (combined->size() > 1)
    return makeError("{0}: expected one file of combined weights, found {1}; "
                     "name one with --weights",
                     path, quoteEach(*combined));
  if (!combined->empty()) {
    Expected<std::string> file =
        resolveInside(path, llvm::sys::path::filename(combined->front()));
    if (!file)
      return file.takeError();
    return findInCombined(*file, declared);
  }

  Weights weights;
  for (const WeightArgument &weight : declared) {
    Expected<std::string> file = resolveInside(path, weight.name);
    if (!file)
      return file.takeError();
    if (fs::is_regular_file(*file))
      if (Error error = addFile(*file, weight, weights))
        return error;
  }
  return weights;
}
