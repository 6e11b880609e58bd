//===- Load.cpp - Finding a description by name or path -------------------===//

#include "summa/Npu/Description.h"

#include "Support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace summa::npu {

constexpr std::pair<StringLiteral, StringLiteral> builtInChips[] = {
#include "Npu/Chips.inc"
};

Expected<Description> loadDescription(StringRef nameOrFile) {
  for (auto [name, text] : builtInChips)
    if (name.equals_insensitive(nameOrFile))
      return parseDescription(MemoryBufferRef(text, name));

  auto file = MemoryBuffer::getFile(nameOrFile);
  if (file)
    return parseDescription(**file);
  auto names = make_first_range(builtInChips);
  return makeError("expected a built-in chip ({0}) or a JSON file, found "
                   "\"{1}\": {2}",
                   make_range(names.begin(), names.end()), nameOrFile,
                   file.getError().message());
}

} // namespace summa::npu
