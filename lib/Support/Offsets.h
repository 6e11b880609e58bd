//===- Offsets.h - Offsets known at compile time ----------------*- C++ -*-===//

#ifndef SUMMA_SUPPORT_OFFSETS_H
#define SUMMA_SUPPORT_OFFSETS_H

#include "mlir/IR/Value.h"

#include <optional>
#include <string>

namespace summa {

/// What is wrong with `offsets`, if they are constant and can be seen to be
/// wrong. `rows` may be dynamic.
std::optional<std::string> findOffsetsFault(mlir::Value offsets, int64_t rows);

/// Whether `offsets` are constant, `rows` is static, and the two agree.
bool areOffsetsKnownValid(mlir::Value offsets, int64_t rows);

} // namespace summa

#endif // SUMMA_SUPPORT_OFFSETS_H
