//===- LibraryFile.cpp - Reading and checking a shared library ------------===//

#include "Target/Library/LibraryFile.h"

#include "Support/Error.h"
#include "Target/Library/Link.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace summa::library {
namespace {

/// A build ID that starts with this goes on with the checksum.
constexpr StringLiteral kSeal = "summa-v1";
/// What alignment and zeroed data may add to the size of a file, in memory.
constexpr uint64_t kMostPadding = 16 << 20;

/// Covers all that decides what runs, and nothing that `strip` changes.
std::string checksumOf(const LibraryFile &file) {
  std::string summary;
  raw_string_ostream stream(summary);
  stream << Triple::getArchTypeName(file.architecture);
  for (const LibraryFile::Section &section : file.sections)
    stream << ' ' << section.address << ' ' << section.size << ' '
           << section.isCode << ' ' << xxh3_64bits(section.bytes);
  for (const LibraryFile::Relocation &relocation : file.relocations)
    stream << ' ' << relocation.address << ' ' << relocation.target;
  for (const LibraryFile::Function &function : file.functions)
    stream << ' ' << function.run << ' ' << function.shapes;
  std::string checksum(sizeof(uint64_t), '\0');
  support::endian::write64le(checksum.data(), xxh3_64bits(summary));
  return checksum;
}

template <typename Elf>
class Reader {
public:
  explicit Reader(object::ELFFile<Elf> elf) : elf(std::move(elf)) {}

  Error read();

  LibraryFile file;
  /// Where the file holds its checksum, if it has one.
  StringRef checksum;

private:
  using Header = Elf::Shdr;

  Error readArchitecture();
  Error readSection(const Header &header);
  Error readSymbols(const Header &header);
  Error readRelocations(const Header &header);
  Error readRecords();
  Expected<uint64_t> findCode(StringRef symbol) const;

  object::ELFFile<Elf> elf;
  StringMap<uint64_t> symbols;
  StringRef records;
  /// Why the library cannot be loaded alone, if it cannot.
  std::string dependence;
};

template <typename Elf>
Error Reader<Elf>::readArchitecture() {
  const auto &header = elf.getHeader();
  if (header.e_type != ELF::ET_DYN)
    return makeError("expected a shared library from summa-compile "
                     "--emit=shared, found {0}",
                     header.e_type == ELF::ET_REL ? "an object file"
                                                  : "another kind of ELF file");
  if (header.e_machine == ELF::EM_X86_64 && Elf::Is64Bits)
    file.architecture = Triple::x86_64;
  else if (header.e_machine == ELF::EM_AARCH64 && Elf::Is64Bits)
    file.architecture = Triple::aarch64;
  else if (header.e_machine == ELF::EM_HEXAGON && !Elf::Is64Bits)
    file.architecture = Triple::hexagon;
  else
    return makeError("expected a library for x86-64, AArch64 or Hexagon, found "
                     "one for ELF machine {0}",
                     static_cast<unsigned>(header.e_machine));
  return Error::success();
}

template <typename Elf>
Error Reader<Elf>::readSymbols(const Header &header) {
  auto names = elf.getStringTableForSymtab(header);
  if (!names)
    return names.takeError();
  auto table = elf.symbols(&header);
  if (!table)
    return table.takeError();
  for (const auto &symbol : *table) {
    Expected<StringRef> name = symbol.getName(*names);
    if (!name)
      return name.takeError();
    if (symbol.isDefined())
      symbols[*name] = symbol.st_value;
    else if (symbol.getBinding() == ELF::STB_GLOBAL)
      dependence = formatv("needs the symbol '{0}'", *name);
  }
  return Error::success();
}

/// The other kinds serve the start-up code that a C compiler adds to a library,
/// which is never run here.
template <typename Elf>
Error Reader<Elf>::readRelocations(const Header &header) {
  auto table = elf.relas(header);
  if (!table)
    return table.takeError();
  const uint32_t relative = file.architecture == Triple::hexagon
                                ? ELF::R_HEX_RELATIVE
                                : elf.getRelativeRelocationType();
  for (const auto &entry : *table)
    if (entry.getType(/*isMips64EL=*/false) == relative)
      file.relocations.push_back(
          {entry.r_offset, static_cast<uint64_t>(entry.r_addend)});
  return Error::success();
}

template <typename Elf>
Error Reader<Elf>::readSection(const Header &header) {
  if (!(header.sh_flags & ELF::SHF_ALLOC))
    return Error::success();
  const uint64_t limit = elf.getBufSize() + kMostPadding;
  if (header.sh_addr > limit || header.sh_size > limit)
    return makeError("a section lies far beyond the end of the file");
  if (header.sh_type == ELF::SHT_DYNSYM)
    return readSymbols(header);
  if (header.sh_type == ELF::SHT_RELA)
    return readRelocations(header);

  StringRef bytes;
  if (header.sh_type != ELF::SHT_NOBITS) {
    auto contents = elf.getSectionContents(header);
    if (!contents)
      return contents.takeError();
    bytes = toStringRef(*contents);
  }
  Expected<StringRef> name = elf.getSectionName(header);
  if (!name)
    return name.takeError();
  if (*name == kRecordSection)
    records = bytes;
  if (header.sh_type == ELF::SHT_NOTE && bytes.contains(kSeal))
    checksum = bytes.split(kSeal).second;
  if (header.sh_type == ELF::SHT_PROGBITS || header.sh_type == ELF::SHT_NOBITS)
    file.sections.push_back({header.sh_addr, bytes.str(), header.sh_size,
                             (header.sh_flags & ELF::SHF_EXECINSTR) != 0});
  return Error::success();
}

template <typename Elf>
Expected<uint64_t> Reader<Elf>::findCode(StringRef symbol) const {
  if (const auto found = symbols.find(symbol); found != symbols.end())
    for (const LibraryFile::Section &section : file.sections)
      if (section.isCode && found->second - section.address < section.size)
        return found->second;
  return makeError("expected the library to export the function '{0}'", symbol);
}

template <typename Elf>
Error Reader<Elf>::readRecords() {
  for (const StringRef text : split(records, '\0')) {
    if (text.empty())
      continue;
    LibraryFile::Function &function = file.functions.emplace_back();
    if (Error error = parseRecord(text).moveInto(function.record))
      return error;
    if (Error error = findCode(function.record.run).moveInto(function.run))
      return error;
    if (Error error =
            findCode(function.record.shapes).moveInto(function.shapes))
      return error;
  }
  return Error::success();
}

template <typename Elf>
Error Reader<Elf>::read() {
  if (Error error = readArchitecture())
    return error;
  auto headers = elf.sections();
  if (!headers)
    return withContext("damaged library", headers.takeError());
  for (const Header &header : *headers)
    if (Error error = readSection(header))
      return withContext("damaged library", std::move(error));
  if (Error error = readRecords())
    return error;
  if (file.functions.empty())
    return makeError("expected a library that summa-compile made, found one "
                     "without its signatures");
  if (!dependence.empty())
    return makeError("expected a library of kernels alone, found one that {0}",
                     dependence);
  const uint64_t end = file.imageBytes();
  erase_if(file.relocations, [&](const LibraryFile::Relocation &relocation) {
    return relocation.address > end ||
           end - relocation.address < sizeof(typename Elf::uint);
  });
  return Error::success();
}

struct Contents {
  LibraryFile file;
  StringRef checksum;
};

/// `bytes` must be aligned as an allocation is.
template <typename Elf>
Expected<Contents> readAs(StringRef bytes) {
  auto elf = object::ELFFile<Elf>::create(bytes);
  if (!elf)
    return withContext("damaged library", elf.takeError());
  Reader<Elf> reader(std::move(*elf));
  if (Error error = reader.read())
    return error;
  return Contents{std::move(reader.file), reader.checksum};
}

Expected<Contents> read(const std::string &bytes) {
  if (object::getElfArchType(bytes).first == ELF::ELFCLASS32)
    return readAs<object::ELF32LE>(bytes);
  return readAs<object::ELF64LE>(bytes);
}

} // namespace

Expected<std::string> LibraryFile::link(StringRef object) {
  Expected<std::string> bytes =
      linkShared(object, kSeal.str() + std::string(sizeof(uint64_t), '\0'));
  if (!bytes)
    return bytes;
  Expected<Contents> contents = read(*bytes);
  if (!contents)
    return contents.takeError();
  bytes->replace(contents->checksum.data() - bytes->data(), sizeof(uint64_t),
                 checksumOf(contents->file));
  return bytes;
}

bool LibraryFile::isElf(StringRef bytes) {
  return bytes.starts_with(ELF::ElfMagic);
}

Expected<LibraryFile> LibraryFile::parse(StringRef bytes) {
  const std::string aligned = bytes.str();
  Expected<Contents> contents = read(aligned);
  if (!contents)
    return contents.takeError();
  if (!contents->checksum.empty() &&
      contents->checksum != checksumOf(contents->file))
    return makeError("damaged library: its code does not match its checksum");
  return std::move(contents->file);
}

Expected<const LibraryFile::Function &>
LibraryFile::findFunction(StringRef name) const {
  for (const Function &function : functions)
    if (name.empty() ? functions.size() == 1 : function.record.name == name)
      return function;
  const std::string names =
      quoteEach(map_range(functions, [](const Function &function) -> StringRef {
        return function.record.name;
      }));
  if (name.empty())
    return makeError("expected one function, or --entry to name one, found {0}",
                     names);
  return makeError("no function is named '{0}'; the library has: {1}", name,
                   names);
}

} // namespace summa::library
