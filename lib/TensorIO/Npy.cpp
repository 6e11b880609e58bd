//===- Npy.cpp - NumPy's file of one array --------------------------------===//

#include "TensorIO/Npy.h"

#include "Execution/Strides.h"
#include "Support/Error.h"
#include "TensorIO/NpyHeader.h"
#include "TensorIO/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

#include <array>
#include <tuple>

using namespace llvm;
using namespace summa;

static constexpr StringLiteral kMagic = "\x93NUMPY";
/// NumPy pads the header so that the data starts at a multiple of this.
static constexpr size_t kDataAlignment = 64;
/// Far beyond what the limit on rank needs.
static constexpr uint32_t kMaxHeaderBytes = 1 << 20;

/// Returns less than the buffer's size only at the end of the stream.
static Expected<size_t> readUpTo(ReadSome read, MutableArrayRef<char> buffer) {
  size_t done = 0;
  while (done < buffer.size()) {
    Expected<size_t> count = read(buffer.drop_front(done));
    if (!count)
      return count;
    if (*count == 0)
      break;
    done += *count;
  }
  return done;
}

static Error truncated(StringRef part, uint64_t expected, uint64_t found) {
  return makeError("truncated: expected {0} bytes of {1}, but found {2}",
                   expected, part, found);
}

static Error readPart(ReadSome read, MutableArrayRef<char> buffer,
                      StringRef part) {
  Expected<size_t> count = readUpTo(read, buffer);
  if (!count)
    return count.takeError();
  if (*count < buffer.size())
    return truncated(part, buffer.size(), *count);
  return Error::success();
}

static Error readMagic(ReadSome read) {
  std::array<char, kMagic.size()> magic = {};
  Expected<size_t> count = readUpTo(read, magic);
  if (!count)
    return count.takeError();
  if (*count == 0)
    return makeError("not a .npy file: it is empty");
  if (StringRef(magic.data(), *count) != kMagic)
    return makeError(
        "not a .npy file: it lacks the magic bytes that numpy.save writes");
  return Error::success();
}

/// Reads everything before the data, and sets `consumed` to its size.
static Expected<NpyHeader> readHeader(ReadSome read, uint64_t &consumed) {
  if (Error error = readMagic(read))
    return error;
  std::array<char, 2> version = {};
  if (Error error = readPart(read, version, "version"))
    return error;
  const unsigned major = static_cast<uint8_t>(version[0]);
  const unsigned minor = static_cast<uint8_t>(version[1]);
  if (major < 1 || major > 3 || minor != 0)
    return makeError("expected .npy version 1.0, 2.0 or 3.0, but found {0}.{1}",
                     major, minor);

  std::array<char, 4> lengthField = {};
  const size_t fieldBytes = major == 1 ? 2 : 4;
  if (Error error =
          readPart(read, {lengthField.data(), fieldBytes}, "header length"))
    return error;
  const uint32_t length = support::endian::read32le(lengthField.data());
  if (length > kMaxHeaderBytes)
    return makeError("the header takes {0} bytes, but the limit is {1}", length,
                     kMaxHeaderBytes);
  std::string text(length, '\0');
  if (Error error = readPart(read, {text.data(), text.size()}, "header"))
    return error;
  consumed = kMagic.size() + version.size() + fieldBytes + length;
  return NpyHeader::parse(text);
}

/// Turns the elements as stored into this machine's.
static Expected<Tensor> normalize(const Tensor &stored,
                                  const NpyHeader &header) {
  const int64_t width = byteWidth(header.type);
  std::byte *const end = stored.data() + stored.byteCount();
  if (header.swapped)
    for (std::byte *element = stored.data(); element != end; element += width)
      std::reverse(element, element + width);
  if (header.type == ElementType::I1)
    std::replace_if(
        stored.data(), end, [](std::byte b) { return b != std::byte{0}; },
        std::byte{1});
  if (!header.fortranOrder)
    return stored;
  const Shape strides = rowMajorStrides(Shape(reverse(header.shape)));
  return copyStrided(stored, header.shape, Shape(reverse(strides)));
}

Expected<Tensor> summa::decodeNpy(ReadSome read, std::optional<uint64_t> size) {
  uint64_t consumed = 0;
  Expected<NpyHeader> header = readHeader(read, consumed);
  if (!header)
    return header.takeError();
  const std::string part =
      "data for " + typeString(header->type, header->shape);
  std::optional<int64_t> bytes = countElements(header->shape);
  if (bytes)
    bytes = checkedMul(*bytes, byteWidth(header->type));
  if (bytes && size && *size < consumed + *bytes)
    return truncated(part, *bytes, *size - std::min(*size, consumed));

  Expected<Tensor> tensor = Tensor::allocate(header->type, header->shape);
  if (!tensor)
    return tensor;
  if (Error error = readPart(read,
                             {reinterpret_cast<char *>(tensor->data()),
                              static_cast<size_t>(tensor->byteCount())},
                             part))
    return error;
  char extra = 0;
  Expected<size_t> count = read(extra);
  if (!count)
    return count.takeError();
  if (*count != 0)
    return makeError("too long: expected {0} bytes of {1}, but found more",
                     tensor->byteCount(), part);
  return normalize(*tensor, *header);
}

Expected<Tensor> summa::readNpy(StringRef path) {
  Expected<sys::fs::file_t> file = sys::fs::openNativeFileForRead(path);
  if (!file)
    return withContext(path, file.takeError());
  const scope_exit close([&] { std::ignore = sys::fs::closeFile(*file); });
  std::optional<uint64_t> size;
  if (sys::fs::file_status status;
      !sys::fs::status(*file, status) && sys::fs::is_regular_file(status))
    size = status.getSize();
  const auto read = [&](MutableArrayRef<char> buffer) {
    return sys::fs::readNativeFile(*file, buffer);
  };
  return withContext(path, decodeNpy(read, size));
}

std::string summa::encodeNpyPrefix(const Tensor &tensor) {
  constexpr size_t fixedBytes = kMagic.size() + 4;
  std::string header = printNpyHeader(tensor);
  header.resize(alignTo(fixedBytes + header.size() + 1, kDataAlignment) -
                    fixedBytes,
                ' ');
  header.back() = '\n';
  std::array<char, 4> versionAndLength = {1, 0};
  support::endian::write16le(&versionAndLength[2], header.size());
  return kMagic.str().append(versionAndLength.data(), versionAndLength.size()) +
         header;
}

void summa::writeNpy(raw_ostream &stream, const Tensor &tensor) {
  stream << encodeNpyPrefix(tensor);
  stream.write(reinterpret_cast<const char *>(tensor.data()),
               tensor.byteCount());
}

Error summa::writeNpy(StringRef path, const Tensor &tensor) {
  const auto write = [&](raw_ostream &stream) {
    writeNpy(stream, tensor);
    return Error::success();
  };
  return replaceFiles(OutputFile{path.str(), write});
}
