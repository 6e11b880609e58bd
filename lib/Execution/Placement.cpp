//===- Placement.cpp - Tensors beside inaccessible pages ------------------===//

#include "Execution/Placement.h"

#include "Support/Error.h"

#include "llvm/Support/Process.h"

#include <cstring>

using namespace summa;
using llvm::Expected;
using llvm::sys::Memory;
using llvm::sys::MemoryBlock;

/// All ones are NaN, so slack that reaches a result spoils it.
constexpr uint8_t kSlack = 0xff;

static llvm::Error cannotMap(std::error_code code) {
  return makeError("cannot map guard pages: {0}", code.message());
}

uint8_t summa::poisonOf(Placement placement) {
  constexpr std::array<uint8_t, 4> kPoisons = {0, 0xff, 0xc5, 0x3a};
  return kPoisons[llvm::to_underlying(placement)];
}

Expected<GuardedTensor> GuardedTensor::allocate(ElementType type,
                                                llvm::ArrayRef<int64_t> shape,
                                                Placement placement) {
  const size_t page = llvm::sys::Process::getPageSizeEstimate();
  const size_t width = byteWidth(type);
  const size_t bytes = Tensor::view(type, shape, nullptr).byteCount();
  const size_t size = llvm::alignTo(bytes + width, page);
  std::error_code code;
  llvm::sys::OwningMemoryBlock pages(
      Memory::allocateMappedMemory(size + (2 * page), nullptr, 0, code));
  if (code)
    return cannotMap(code);

  std::byte *start = static_cast<std::byte *>(pages.base()) + page;
  const MemoryBlock room(start, size);
  code = Memory::protectMappedMemory(room, Memory::MF_READ | Memory::MF_WRITE);
  if (code)
    return cannotMap(code);
  size_t before = 0;
  if (placement == Placement::BeforeGuard)
    before = size - bytes;
  else if (placement == Placement::Misaligned)
    before = width;
  std::memset(start, kSlack, before);
  std::memset(start + before + bytes, kSlack, size - before - bytes);
  return GuardedTensor(std::move(pages), room,
                       Tensor::view(type, shape, start + before));
}

Expected<GuardedTensor> GuardedTensor::copyOf(const Tensor &original,
                                              Placement placement) {
  Expected<GuardedTensor> copy =
      allocate(original.type(), original.shape(), placement);
  if (!copy)
    return copy;
  std::copy_n(original.data(), original.byteCount(), copy->view.data());
  if (const auto code =
          Memory::protectMappedMemory(copy->room, Memory::MF_READ))
    return cannotMap(code);
  return copy;
}

bool GuardedTensor::isSlackIntact() const {
  auto *start = static_cast<std::byte *>(room.base());
  const auto isSlack = [](std::byte byte) { return byte == std::byte{kSlack}; };
  return std::all_of(start, view.data(), isSlack) &&
         std::all_of(view.data() + view.byteCount(),
                     start + room.allocatedSize(), isSlack);
}
