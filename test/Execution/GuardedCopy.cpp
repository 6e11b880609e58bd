//===- GuardedCopy.cpp - An input between inaccessible pages --------------===//

#include "GuardedCopy.h"

#include "llvm/Support/Process.h"

#include <cstring>

using namespace summa::test;
using llvm::sys::Memory;
using llvm::sys::MemoryBlock;

static void check(std::error_code code) {
  llvm::ExitOnError("cannot map guard pages: ")(llvm::errorCodeToError(code));
}

GuardedCopy::GuardedCopy(const Tensor &original, Placement placement)
    : copy(original) {
  const size_t page = llvm::sys::Process::getPageSizeEstimate();
  const size_t bytes = original.byteCount();
  const size_t width = byteWidth(original.type());
  const size_t room = llvm::alignTo(bytes + width, page);
  std::error_code code;
  pages = llvm::sys::OwningMemoryBlock(
      Memory::allocateMappedMemory(room + (2 * page), nullptr, 0, code));
  check(code);

  std::byte *start = static_cast<std::byte *>(pages.base()) + page;
  const MemoryBlock inner(start, room);
  check(Memory::protectMappedMemory(inner, Memory::MF_READ | Memory::MF_WRITE));
  // All ones are NaN, so slack that reaches a result spoils it.
  std::memset(start, 0xff, room);
  if (placement == Placement::BeforeGuard)
    start += room - bytes;
  else if (placement == Placement::Misaligned)
    start += width;
  std::memcpy(start, original.data(), bytes);
  check(Memory::protectMappedMemory(inner, Memory::MF_READ));
  copy = Tensor::view(original.type(), original.shape(), start);
}
