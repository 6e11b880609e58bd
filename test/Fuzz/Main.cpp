//===- Main.cpp - summa-fuzz: one fuzzer, on files or under libFuzzer -----===//
//
// `summa-fuzz NAME [--changes=N] FILE...` tries each file, and prints how that
// ended. It then tries N seeded changes of the file. In the build with
// libFuzzer, the arguments after the name are that library's.
//
//===----------------------------------------------------------------------===//

#include "Fuzz.h"
#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <fstream>

namespace summa::test {
namespace {

struct Fuzzer {
  llvm::StringLiteral name;
  llvm::Error (*run)(StringRef);
  std::optional<std::string> (*mutate)(StringRef, Random &) = nullptr;
  /// Whether bytes are changed too. MLIR's parser is not under test.
  bool changesBytes = true;
};

constexpr Fuzzer kFuzzers[] = {
    {"npy", fuzzNpy},
    {"npz", fuzzNpz},
    {"chip", fuzzChip, mutateTree},
#if SUMMA_BUILD_IMPORTERS
    {"paddle-graph", fuzzPaddleGraph, mutateTree},
    {"paddle-weights", fuzzPaddleWeights},
    {"onnx", fuzzOnnx, mutateTree},
#endif
    {"program", fuzzProgram, mutateProgram, /*changesBytes=*/false}};

const Fuzzer &findFuzzer(int argc, char **argv) {
  for (const Fuzzer &fuzzer : kFuzzers)
    if (argc > 1 && fuzzer.name == argv[1])
      return fuzzer;
  llvm::errs() << "expected the name of a fuzzer first: "
               << quoteEach(llvm::map_range(
                      kFuzzers, [](const Fuzzer &f) { return f.name; }))
               << '\n';
  std::exit(1);
}

struct ScratchFolder {
  ScratchFolder() {
    require(!llvm::sys::fs::createUniqueDirectory("summa-fuzz", path),
            "a temporary folder can be made");
  }
  ~ScratchFolder() { std::filesystem::remove_all(path.c_str()); }

  llvm::SmallString<64> path;
};

} // namespace

void require(bool holds, const llvm::Twine &claim) {
  if (holds)
    return;
  llvm::errs() << "expected that " << claim << '\n';
  std::abort();
}

std::string writeScratchFile(StringRef bytes) {
  static const ScratchFolder folder;
  const std::string path = (folder.path + "/input").str();
  // Truncating a file makes some file systems flush it.
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << std::string_view(bytes);
  return path;
}

} // namespace summa::test

using namespace summa::test;

#if SUMMA_FUZZ

static const Fuzzer *chosen;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

size_t LLVMFuzzerMutate(char *data, size_t size, size_t capacity);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  chosen = &findFuzzer(*argc, *argv);
  std::copy(*argv + 2, *argv + *argc + 1, *argv + 1);
  --*argc;
  return 0;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::consumeError(chosen->run({data, size}));
  return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity,
                               unsigned seed) {
  Random random(seed);
  if (chosen->mutate && !(chosen->changesBytes && random.oneIn(8)))
    if (const auto changed = chosen->mutate({data, size}, random);
        changed && changed->size() <= capacity)
      return llvm::copy(*changed, data) - data;
  return chosen->changesBytes ? LLVMFuzzerMutate(data, size, capacity) : size;
}
}
// NOLINTEND(readability-identifier-naming)

#else

static std::string change(const Fuzzer &fuzzer, std::string bytes,
                          Random &random) {
  if (fuzzer.mutate)
    if (std::optional<std::string> changed = fuzzer.mutate(bytes, random))
      return *changed;
  if (!bytes.empty())
    bytes[random.bits() % bytes.size()] = static_cast<char>(random.bits());
  return bytes;
}

/// Each change is made to the last input that was accepted.
static int countAccepted(const Fuzzer &fuzzer, std::string bytes, int changes) {
  int accepted = 0;
  for (int seed = 0; seed < changes; ++seed) {
    Random random(seed);
    std::string changed = change(fuzzer, bytes, random);
    if (llvm::errorToBool(fuzzer.run(changed)))
      continue;
    bytes = std::move(changed);
    ++accepted;
  }
  return accepted;
}

int main(int argc, char **argv) {
  const Fuzzer &fuzzer = findFuzzer(argc, argv);
  int changes = 0;
  for (llvm::StringRef argument : llvm::ArrayRef(argv + 2, argv + argc)) {
    if (argument.consume_front("--changes=")) {
      require(!argument.getAsInteger(10, changes), "--changes is a number");
      continue;
    }
    const auto file = llvm::MemoryBuffer::getFile(argument);
    require(bool(file), argument + " can be read");
    const llvm::StringRef bytes = (*file)->getBuffer();
    const std::string refusal = llvm::toString(fuzzer.run(bytes));
    llvm::outs() << argument << ": " << (refusal.empty() ? "accepted" : refusal)
                 << '\n';
    if (changes > 0)
      llvm::outs() << countAccepted(fuzzer, bytes.str(), changes) << " of "
                   << changes << " changes accepted\n";
  }
}

#endif
