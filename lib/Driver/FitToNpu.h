//===- FitToNpu.h - From a loaded program to one that fits a chip -*- C++
//-*-===//

#ifndef SUMMA_DRIVER_FITTONPU_H
#define SUMMA_DRIVER_FITTONPU_H

#include "Driver/Program.h"

namespace summa {

/// The flags --npu, --shape and --max-length.
struct NpuOptions {
  /// A built-in chip or a JSON file. If empty, shapes are only pinned.
  std::string npu;
  std::vector<std::string> shapes;
  std::optional<int64_t> maxLength;
  /// Whether a remark reports each rewrite.
  bool remarks = false;

  /// These options, with `chip` if they name none.
  NpuOptions orChip(llvm::StringRef chip) const {
    return {npu.empty() ? chip.str() : npu, shapes, maxLength, remarks};
  }
};

/// Pins the shapes of `program`, lowers it to snpu, legalizes it and checks the
/// result. Pinning comes first, so that the lowering sees static counts. After
/// an error the program is of no further use.
llvm::Error fitToNpu(Program &program, const NpuOptions &options);

} // namespace summa

#endif // SUMMA_DRIVER_FITTONPU_H
