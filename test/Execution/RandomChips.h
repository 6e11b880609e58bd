//===- RandomChips.h - Random chips, and programs fitted to them -*- C++
//-*-===//

#ifndef SUMMA_TEST_EXECUTION_RANDOMCHIPS_H
#define SUMMA_TEST_EXECUTION_RANDOMCHIPS_H

#include "Builder.h"
#include "Driver/Program.h"
#include "summa/Npu/Description.h"

namespace summa::test {

/// A valid description, which owes nothing to the program of the same seed.
npu::Description randomChip(uint64_t seed);

struct Fitted {
  /// Meaningless after a refusal.
  std::unique_ptr<Program> program;
  std::string refusal;

  std::string text() const;
};

/// Lowers and legalizes. If `pinned`, the legalizer is told the inputs' shapes
/// and the longest sequence.
Fitted fitExample(const Example &example, const npu::Description &chip,
                  bool pinned);

std::unique_ptr<Program> parseProgram(StringRef text);

} // namespace summa::test

#endif // SUMMA_TEST_EXECUTION_RANDOMCHIPS_H
