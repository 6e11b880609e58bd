//===- Fuzz.h - The fuzzers, and what they share ----------------*- C++ -*-===//

#ifndef SUMMA_TEST_FUZZ_FUZZ_H
#define SUMMA_TEST_FUZZ_FUZZ_H

#include "../Execution/Data.h"

#include "llvm/Support/MemoryBuffer.h"

namespace summa::test {

/// Each takes any bytes. An error is a clean refusal; a fault ends the process.
llvm::Error fuzzNpy(StringRef bytes);
llvm::Error fuzzNpz(StringRef bytes);
llvm::Error fuzzChip(StringRef bytes);
llvm::Error fuzzPaddleGraph(StringRef bytes);
llvm::Error fuzzPaddleWeights(StringRef bytes);
llvm::Error fuzzOnnx(StringRef bytes);
llvm::Error fuzzProgram(StringRef bytes);

/// Changes a value in JSON or in a protobuf message, and keeps the rest well
/// formed, as changing bytes seldom does. Gives nothing for other bytes.
std::optional<std::string> mutateTree(StringRef bytes, Random &random);
/// Draws a new program, changes a type or a number of this one, or changes its
/// route.
std::optional<std::string> mutateProgram(StringRef text, Random &random);

/// A number at the edge of some range.
int64_t awkwardNumber(Random &random);

/// Ends the process unless `holds`.
void require(bool holds, const llvm::Twine &claim);

/// Writes the one file of a folder that lasts as long as the process, and
/// returns its path.
std::string writeScratchFile(StringRef bytes);

} // namespace summa::test

#endif // SUMMA_TEST_FUZZ_FUZZ_H
