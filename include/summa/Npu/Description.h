//===- Description.h - The limits of a chip ---------------------*- C++ -*-===//

#ifndef SUMMA_NPU_DESCRIPTION_H
#define SUMMA_NPU_DESCRIPTION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace summa::npu {

enum class ReduceAlong { Any, Last, NotLast };

/// One member for each key of the JSON form, which docs/npu.md defines. The
/// defaults set no limit.
struct Description {
  std::string name;
  /// Input type to accumulator, in MLIR's spelling ("f16", "i8"). If absent,
  /// the chip takes every type, in any accumulator.
  std::optional<std::map<std::string, std::string>> accumulators;
  std::optional<int64_t> maxRank, maxExtent, maxReduced, axesPerOp;
  ReduceAlong reduceAlong = ReduceAlong::Any;
  int64_t align = 1;
  bool segments = true, staticShapes = false, doubleRounding = false;
};

/// Gives the built-in description of that name, or else reads that JSON file.
llvm::Expected<Description> loadDescription(llvm::StringRef nameOrFile);

/// Reads the JSON form. An error gives the buffer's name, the key and the
/// reason.
llvm::Expected<Description> parseDescription(llvm::MemoryBufferRef source);

/// Gives the JSON form.
std::string printDescription(const Description &description);

} // namespace summa::npu

#endif // SUMMA_NPU_DESCRIPTION_H
