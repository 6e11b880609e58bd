//===- Image.cpp - A shared library in memory -----------------------------===//

#include "Support/Error.h"
#include "Target/CPU/LoadedCode.h"
#include "Target/Library/LibraryFile.h"

#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using sys::Memory;

namespace summa::library {

uint64_t LibraryFile::imageBytes() const {
  uint64_t end = 0;
  for (const Section &section : sections)
    end = std::max(end, section.address + section.size);
  return end;
}

void LibraryFile::writeImage(char *image, uint64_t base) const {
  for (const Section &section : sections)
    copy(section.bytes, image + section.address);
  for (const auto [address, target] : relocations)
    if (Triple::getArchPointerBitWidth(architecture) == 32)
      support::endian::write32le(image + address, base + target);
    else
      support::endian::write64le(image + address, base + target);
}

bool LibraryFile::isNative() const {
  return Triple(sys::getProcessTriple()).getArch() == architecture;
}

Expected<std::unique_ptr<cpu::LoadedCode>>
LibraryFile::load(const Function &function) const {
  std::error_code code;
  auto memory =
      std::make_shared<sys::OwningMemoryBlock>(Memory::allocateMappedMemory(
          imageBytes(), nullptr, Memory::MF_READ | Memory::MF_WRITE, code));
  char *image = static_cast<char *>(memory->base());
  if (!code)
    writeImage(image, reinterpret_cast<uintptr_t>(image));
  for (const Section &section : sections)
    if (section.isCode && !code)
      code =
          Memory::protectMappedMemory({image + section.address, section.size},
                                      Memory::MF_READ | Memory::MF_EXEC);
  if (code)
    return makeError("cannot map the library: {0}", code.message());

  auto loaded = std::make_unique<cpu::LoadedCode>();
  loaded->function = reinterpret_cast<SummaFunction>(image + function.run);
  loaded->shapeFunction =
      reinterpret_cast<SummaShapeFunction>(image + function.shapes);
  loaded->facts = function.record.facts;
  loaded->owner = std::move(memory);
  return loaded;
}

} // namespace summa::library
