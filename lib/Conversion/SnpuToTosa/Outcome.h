//===- Outcome.h - How an export reports its checks -------------*- C++ -*-===//

#ifndef SUMMA_CONVERSION_SNPUTOTOSA_OUTCOME_H
#define SUMMA_CONVERSION_SNPUTOTOSA_OUTCOME_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace summa {

/// Marks the result that holds the outcome of a function's checks. Its value is
/// the array of their messages.
inline constexpr llvm::StringLiteral kTosaChecksAttribute = "snpu.checks";

/// That result is this many i32: 0, or the number of the first check that
/// failed, counted from 1; then the values for {0} to {3} in its message.
inline constexpr int64_t kTosaChecksSize = 5;

/// `message` with `value` wherever it has `number` in braces.
std::string fillCheckMessage(llvm::StringRef message, size_t number,
                             int64_t value);

} // namespace summa

#endif // SUMMA_CONVERSION_SNPUTOTOSA_OUTCOME_H
