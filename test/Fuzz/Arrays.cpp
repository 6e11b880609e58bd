//===- Arrays.cpp - The fuzzers of .npy and .npz files --------------------===//

#include "Fuzz.h"
#include "TensorIO/Npy.h"
#include "TensorIO/Npz.h"

namespace summa::test {

static llvm::Expected<Tensor> decode(StringRef bytes) {
  return decodeNpy(
      [&](llvm::MutableArrayRef<char> buffer) {
        const StringRef part = bytes.take_front(buffer.size());
        llvm::copy(part, buffer.data());
        bytes = bytes.drop_front(part.size());
        return part.size();
      },
      bytes.size());
}

static std::string encode(const Tensor &tensor) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  writeNpy(stream, tensor);
  return bytes;
}

static llvm::Error checkRoundTrip(llvm::Expected<Tensor> tensor) {
  if (!tensor)
    return tensor.takeError();
  const std::string bytes = encode(*tensor);
  const auto again = llvm::expectedToOptional(decode(bytes));
  require(again && encode(*again) == bytes, "what was read can be stored");
  return llvm::Error::success();
}

llvm::Error fuzzNpy(StringRef bytes) { return checkRoundTrip(decode(bytes)); }

llvm::Error fuzzNpz(StringRef bytes) {
  llvm::Expected<NpzReader> reader = NpzReader::open(writeScratchFile(bytes));
  if (!reader)
    return reader.takeError();
  llvm::Error errors = llvm::Error::success();
  for (const std::string &name : reader->names())
    errors =
        llvm::joinErrors(std::move(errors), checkRoundTrip(reader->read(name)));
  return errors;
}

} // namespace summa::test
