//===- Npz.h - NumPy's zip archive of named arrays --------------*- C++ -*-===//

#ifndef SUMMA_TENSORIO_NPZ_H
#define SUMMA_TENSORIO_NPZ_H

#include "Execution/Tensor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

#include <vector>

struct zip;

namespace summa {

/// Whether `path` is a regular file that begins as a zip archive does.
bool isNpz(llvm::StringRef path);

/// An open archive, stored or deflated. An array is read only when asked for,
/// so the others may be of any type. An error begins with the path.
class NpzReader {
public:
  static llvm::Expected<NpzReader> open(llvm::StringRef path);

  /// The arrays' names, without ".npy".
  llvm::ArrayRef<std::string> names() const { return arrayNames; }
  llvm::Expected<Tensor> read(llvm::StringRef name) const;
  /// How messages refer to an array: "path[name]".
  std::string describe(llvm::StringRef name) const;

private:
  NpzReader() = default;

  std::string path;
  std::shared_ptr<zip> archive;
  std::vector<std::string> arrayNames;
  llvm::StringMap<uint64_t> indices;
};

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

/// Stores the arrays uncompressed, as numpy.savez does. The same arrays give
/// the same bytes.
llvm::Error writeNpz(llvm::raw_ostream &stream,
                     llvm::ArrayRef<NamedTensor> arrays);

} // namespace summa

#endif // SUMMA_TENSORIO_NPZ_H
