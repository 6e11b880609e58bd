//===- Npz.cpp - NumPy's zip archive of named arrays ----------------------===//

#include "TensorIO/Npz.h"

#include "Support/Error.h"
#include "TensorIO/Npy.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <array>
#include <zip.h>

using namespace llvm;
using namespace summa;

static constexpr StringLiteral kSuffix = ".npy";
/// The end record, which is all that an archive of nothing holds.
static constexpr std::array<char, 22> kEmptyArchive = {'P', 'K', 5, 6};

static Error zipError(zip_error_t *error) {
  return makeError("{0}", zip_error_strerror(error));
}

bool summa::isNpz(StringRef path) {
  if (!sys::fs::is_regular_file(path))
    return false;
  const auto start = MemoryBuffer::getFileSlice(path, 2, 0);
  return start && (*start)->getBuffer() == "PK";
}

Expected<NpzReader> NpzReader::open(StringRef path) {
  NpzReader reader;
  reader.path = path.str();
  int code = 0;
  zip_t *archive = zip_open(reader.path.c_str(), ZIP_RDONLY, &code);
  if (!archive) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const scope_exit finish([&] { zip_error_fini(&error); });
    return withContext(path + ": truncated or damaged .npz file",
                       zipError(&error));
  }
  reader.archive.reset(archive, zip_discard);

  for (zip_int64_t i = 0, n = zip_get_num_entries(archive, 0); i < n; ++i) {
    const char *member = zip_get_name(archive, i, ZIP_FL_ENC_GUESS);
    if (!member)
      return withContext(path, zipError(zip_get_error(archive)));
    StringRef name = member;
    name.consume_back(kSuffix);
    if (!reader.indices.try_emplace(name, i).second)
      return makeError("{0}: it holds two arrays named '{1}'", path, name);
    reader.arrayNames.push_back(name.str());
  }
  return reader;
}

std::string NpzReader::describe(StringRef name) const {
  return (path + "[" + name + "]").str();
}

static Expected<Tensor> readMember(zip_t *archive, zip_uint64_t index) {
  zip_stat_t status;
  if (zip_stat_index(archive, index, 0, &status) != 0)
    return zipError(zip_get_error(archive));
  zip_file_t *file = zip_fopen_index(archive, index, 0);
  if (!file)
    return zipError(zip_get_error(archive));
  const scope_exit close([&] { zip_fclose(file); });
  const auto read = [&](MutableArrayRef<char> buffer) -> Expected<size_t> {
    // zlib counts in 32 bits.
    const zip_int64_t count = zip_fread(
        file, buffer.data(), std::min(buffer.size(), size_t{1} << 30));
    if (count < 0)
      return withContext("damaged", zipError(zip_file_get_error(file)));
    return count;
  };
  return decodeNpy(read, status.size);
}

Expected<Tensor> NpzReader::read(StringRef name) const {
  const auto found = indices.find(name);
  if (found == indices.end())
    return makeError("{0}: it holds no array named '{1}'", path, name);
  return withContext(describe(name), readMember(archive.get(), found->second));
}

/// `prefix` and the tensor must last until the archive is closed.
static bool addMember(zip_t *archive, const NamedTensor &array,
                      std::string &prefix) {
  const std::array<zip_buffer_fragment_t, 2> fragments = {
      {{reinterpret_cast<zip_uint8_t *>(prefix.data()), prefix.size()},
       {reinterpret_cast<zip_uint8_t *>(array.tensor.data()),
        static_cast<zip_uint64_t>(array.tensor.byteCount())}}};
  zip_source_t *source = zip_source_buffer_fragment(archive, fragments.data(),
                                                    fragments.size(), 0);
  if (!source)
    return false;
  const zip_int64_t index = zip_file_add(
      archive, (array.name + kSuffix.str()).c_str(), source, ZIP_FL_ENC_GUESS);
  if (index < 0) {
    zip_source_free(source);
    return false;
  }
  constexpr zip_uint16_t firstOfJanuary1980 = (1 << 5) | 1;
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, firstOfJanuary1980, 0) == 0;
}

static Error buildArchive(zip_source_t *memory, ArrayRef<NamedTensor> arrays,
                          zip_error_t *error) {
  zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, error);
  if (!archive)
    return zipError(error);
  zip_source_keep(memory);
  scope_exit discard([&] { zip_discard(archive); });
  std::vector<std::string> prefixes(arrays.size());
  for (auto [array, prefix] : zip_equal(arrays, prefixes)) {
    prefix = encodeNpyPrefix(array.tensor);
    if (!addMember(archive, array, prefix))
      return zipError(zip_get_error(archive));
  }
  if (zip_close(archive) != 0)
    return zipError(zip_get_error(archive));
  discard.release();
  return Error::success();
}

Error summa::writeNpz(raw_ostream &stream, ArrayRef<NamedTensor> arrays) {
  // libzip deletes an archive that has no members.
  if (arrays.empty()) {
    stream.write(kEmptyArchive.data(), kEmptyArchive.size());
    return Error::success();
  }
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t *memory = zip_source_buffer_create(nullptr, 0, 0, &error);
  const scope_exit release([&] {
    zip_source_free(memory);
    zip_error_fini(&error);
  });
  if (!memory)
    return zipError(&error);
  if (Error failure = buildArchive(memory, arrays, &error))
    return failure;

  if (zip_source_open(memory) != 0)
    return zipError(zip_source_error(memory));
  std::vector<char> chunk(size_t{1} << 16);
  while (const zip_int64_t count =
             zip_source_read(memory, chunk.data(), chunk.size())) {
    if (count < 0)
      return zipError(zip_source_error(memory));
    stream.write(chunk.data(), count);
  }
  return Error::success();
}
