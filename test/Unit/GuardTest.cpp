//===- GuardTest.cpp - The guards catch a kernel that strays --------------===//

#include "Target/Emulated/Emulated.h"
#include "Target/Library/Link.h"

#include <gtest/gtest.h>

#include <csignal>

namespace summa {
namespace {

using llvm::StringRef;

constexpr char kX86[] = {
#include "Stray-x86_64.o.inc"
};
constexpr char kAArch64[] = {
#include "Stray-aarch64.o.inc"
};
constexpr char kHexagon[] = {
#include "Stray-hexagon.o.inc"
};

struct Object {
  const char *name;
  StringRef bytes;
};

void PrintTo(const Object &object, std::ostream *stream) {
  *stream << object.name;
}

enum Buffer { Input, Output, Workspace };
enum Access { Read, Write };
/// Of each buffer.
constexpr int64_t kBytes = 24;

class Guards : public testing::TestWithParam<Object> {
protected:
  void SetUp() override {
    const llvm::ExitOnError must;
    const auto file = must(library::LibraryFile::parse(
        must(library::linkShared(GetParam().bytes))));
    isNative = file.isNative();
    code = must(loadOrEmulate(file, file.functions.front()));
  }

  /// Returns the error's text.
  std::string touch(Placement placement, Buffer buffer, int64_t byte,
                    Access access) {
    std::array<int64_t, 3> order = {buffer, byte, access};
    auto call = dynamic_cast<PlacingExecutable &>(*code).prepareAt(
        placement, Tensor::view(ElementType::I64, {3}, order.data()), nullptr);
    if (!call)
      return llvm::toString(call.takeError());
    llvm::Error error = (*call)->run();
    result = (*call)->outputs().front();
    return llvm::toString(std::move(error));
  }

  void expectCrash(Placement placement, Buffer buffer, int64_t byte,
                   Access access) {
    SCOPED_TRACE(testing::Message()
                 << "buffer " << buffer << ", byte " << byte);
    const auto crash = [&] {
      // AddressSanitizer's handler would exit instead.
      std::signal(SIGSEGV, SIG_DFL);
      touch(placement, buffer, byte, access);
    };
    if (isNative)
      EXPECT_EXIT(crash(), testing::KilledBySignal(SIGSEGV), "");
    else
      EXPECT_TRUE(StringRef(touch(placement, buffer, byte, access))
                      .starts_with("the kernel crashed"));
  }

  std::unique_ptr<Executable> code;
  bool isNative = false;
  std::optional<Tensor> result;
};

TEST_P(Guards, OneByteBeyondEitherEndCrashes) {
  for (const Buffer buffer : {Input, Output, Workspace}) {
    expectCrash(Placement::BeforeGuard, buffer, kBytes, Read);
    EXPECT_EQ(touch(Placement::BeforeGuard, buffer, kBytes - 1, Read), "");
    expectCrash(Placement::AfterGuard, buffer, -1, Read);
    EXPECT_EQ(touch(Placement::AfterGuard, buffer, 0, Read), "");
  }
}

TEST_P(Guards, InputsCannotBeWritten) {
  expectCrash(Placement::Misaligned, Input, 8, Write);
}

TEST_P(Guards, AWriteBesideABufferIsFound) {
  for (const Buffer buffer : {Output, Workspace}) {
    for (const int64_t byte : {int64_t{-1}, kBytes})
      EXPECT_EQ(touch(Placement::Misaligned, buffer, byte, Write),
                "the kernel wrote outside its buffers");
    EXPECT_EQ(touch(Placement::Misaligned, buffer, kBytes - 1, Write), "");
  }
}

TEST_P(Guards, MisalignedMeansByOneElementAndUnwrittenMeansPoison) {
  ASSERT_EQ(touch(Placement::Misaligned, Input, 0, Read), "");
  EXPECT_EQ(result->getInt(Input), 8);
  EXPECT_EQ(result->getInt(Output), 4);
  EXPECT_EQ(result->getInt(Workspace), 1);
  EXPECT_EQ(result->getInt(5) & 0xff, poisonOf(Placement::Misaligned));
}

INSTANTIATE_TEST_SUITE_P(
    , Guards,
    testing::Values(Object{"x86_64", {kX86, sizeof kX86 - 1}},
                    Object{"aarch64", {kAArch64, sizeof kAArch64 - 1}},
                    Object{"hexagon", {kHexagon, sizeof kHexagon - 1}}),
    testing::PrintToStringParamName());

} // namespace
} // namespace summa
