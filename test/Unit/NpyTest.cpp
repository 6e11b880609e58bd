//===- NpyTest.cpp - Reading .npy streams that are damaged ----------------===//

#include "TensorIO/Npy.h"

#include <gtest/gtest.h>

using namespace summa;

/// Hands over a few bytes at a time, as a pipe may.
static llvm::Expected<Tensor> decode(llvm::StringRef bytes) {
  const uint64_t size = bytes.size();
  const auto read = [&](llvm::MutableArrayRef<char> buffer) {
    const llvm::StringRef part =
        bytes.take_front(std::min<size_t>(buffer.size(), 3));
    llvm::copy(part, buffer.begin());
    bytes = bytes.drop_front(part.size());
    return llvm::Expected<size_t>(part.size());
  };
  return decodeNpy(read, size);
}

static std::string sample() {
  std::array<int32_t, 6> values = {1, 2, 3, 4, 5, 6};
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  writeNpy(stream, Tensor::view(ElementType::I32, {2, 3}, values.data()));
  return bytes;
}

TEST(Npy, ReadsWhatItWrote) {
  llvm::Expected<Tensor> tensor = decode(sample());
  ASSERT_TRUE(!!tensor) << llvm::toString(tensor.takeError());
  EXPECT_EQ(tensor->typeString(), "tensor<2x3xi32>");
  EXPECT_EQ(tensor->getInt(5), 6);
}

TEST(Npy, RefusesEveryTruncation) {
  const std::string bytes = sample();
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(llvm::errorToBool(decode(bytes.substr(0, size)).takeError()))
        << size << " bytes";
}

TEST(Npy, AChangedByteGivesAnErrorOrATensorOfTheSameSize) {
  const std::string bytes = sample();
  for (size_t at = 0; at < bytes.size(); ++at)
    for (int value = 0; value <= UINT8_MAX; ++value) {
      std::string changed = bytes;
      changed[at] = static_cast<char>(value);
      if (llvm::Expected<Tensor> tensor = decode(changed))
        ASSERT_EQ(tensor->byteCount(), 24) << "byte " << at << " is " << value;
      else
        ASSERT_NE(llvm::toString(tensor.takeError()), "");
    }
}
