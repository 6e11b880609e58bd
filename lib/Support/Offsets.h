//===- Offsets.h - What is wrong with offsets -------------------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_OFFSETS_H
#define SUMMA_SUPPORT_OFFSETS_H

#include "mlir/IR/Value.h"

#include <optional>
#include <string>

namespace summa {

/// Formats the first offset. Lengths in place of offsets are the usual cause.
inline constexpr char kWrongFirstOffset[] =
    "expected offsets that start at 0, found {0}; if these are lengths, give 0 "
    "and then their running sums";
/// Formats the row count and the last offset.
inline constexpr char kWrongLastOffset[] =
    "expected offsets that end at the row count {0}, found {1}";
/// Formats a sequence's index, its start and its end.
inline constexpr char kDecreasingOffsets[] =
    "expected offsets that never decrease, found sequence {0} from {1} to {2}";

/// What is wrong with `offsets`, if they are constant and can be seen to be
/// wrong. `rows` may be dynamic.
std::optional<std::string> findOffsetsFault(mlir::Value offsets, int64_t rows);

/// Whether `offsets` are constant, `rows` is static, and the two agree.
bool areOffsetsKnownValid(mlir::Value offsets, int64_t rows);

} // namespace summa

#endif // SUMMA_SUPPORT_OFFSETS_H
