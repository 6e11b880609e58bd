//===- Nesting.cpp - The limit on nesting in MLIR text --------------------===//

#include "Support/Nesting.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace summa {
namespace {

/// Follows the depth of MLIR text without parsing it. Three things make MLIR
/// recurse: brackets; aliases, which bring the depth of their definitions with
/// them; and the operators of an affine expression.
class NestingScanner {
public:
  explicit NestingScanner(StringRef text) : rest(text) {}

  /// The first token that is too deep, or null.
  const char *findExcess() {
    for (skipBlanksAndComments(); !rest.empty(); skipBlanksAndComments()) {
      const char *token = rest.data();
      size_t reached = scanToken();
      if (reached > maxNesting)
        return token;
      if (aliasDepth)
        *aliasDepth = std::max(*aliasDepth, reached);
    }
    return nullptr;
  }

private:
  struct Level {
    char closer;
    bool isAffine;
    /// The depth just inside the bracket.
    size_t depth;
  };

  void skipBlanksAndComments() {
    auto endsLine = [](char c) { return c == '\n' || c == '\r'; };
    constexpr StringRef blanks(" \t\n\r\0", 5);
    for (rest = rest.ltrim(blanks); rest.starts_with("//");)
      rest = rest.drop_until(endsLine).ltrim(blanks);
  }

  bool isNext(char c) {
    skipBlanksAndComments();
    return rest.starts_with(c);
  }

  /// Consumes a token, and returns the depth that it reaches.
  size_t scanToken() {
    char first = rest.front();
    if (first == '#' || first == '!')
      return scanAlias();
    if (rest.starts_with("->") || (isAffine() && rest.starts_with("<=")))
      rest = rest.drop_front(2);
    else if (first == '"')
      scanString();
    else if (StringRef("%^@").contains(first))
      takeName("$._-");
    else if (isAlpha(first) || first == '_')
      scanKeyword();
    else
      scanPunctuation();
    return depth;
  }

  StringRef takeName(StringRef punctuation) {
    size_t end = rest.find_if_not(
        [&](char c) { return isAlnum(c) || punctuation.contains(c); }, 1);
    StringRef name = rest.take_front(end);
    rest = rest.substr(name.size());
    return name;
  }

  void startOperation(StringRef name) {
    inAffineOp = name.starts_with("affine.");
    if (levels.empty())
      aliasDepth = nullptr;
  }

  void scanString() {
    size_t end = 1;
    while (end < rest.size() && rest[end] != '"' && rest[end] != '\n')
      end += rest[end] == '\\' ? 2 : 1;
    rest = rest.substr(end + 1);
    // The generic form of an operation has no expressions of its own.
    if (isNext('('))
      startOperation("");
  }

  size_t scanAlias() {
    StringRef name = takeName("$._-");
    if (!levels.empty() || !isNext('='))
      return depth + aliasDepths.lookup(name);
    aliasDepth = &aliasDepths[name];
    *aliasDepth = 0;
    return depth;
  }

  void scanKeyword() {
    StringRef word = takeName("$._");
    if (word == "affine_map" || word == "affine_set")
      opensAffine = true;
    else if (word == "floordiv" || word == "ceildiv" || word == "mod")
      depth += isAffine();
    else if (word == "module" || word.contains('.'))
      startOperation(word);
  }

  void scanPunctuation() {
    constexpr StringRef openers = "([{<", closers = ")]}>";
    char c = rest.front();
    rest = rest.drop_front();
    if (size_t kind = openers.find(c); kind != StringRef::npos) {
      bool affine = std::exchange(opensAffine, false) || isAffine() ||
                    (inAffineOp && (c == '(' || c == '['));
      levels.push_back({closers[kind], affine, ++depth});
    } else if (closers.contains(c)) {
      close(c);
    } else if (isAffine() && c == ',') {
      depth = levels.back().depth;
    } else if (isAffine() && StringRef("+-*").contains(c)) {
      ++depth;
    }
  }

  /// Angle brackets need not pair up: some syntax compares with them.
  void close(char closer) {
    while (closer != '>' && !levels.empty() && levels.back().closer == '>')
      depth = levels.pop_back_val().depth - 1;
    if (!levels.empty() && levels.back().closer == closer)
      depth = levels.pop_back_val().depth - 1;
  }

  bool isAffine() const { return !levels.empty() && levels.back().isAffine; }

  StringRef rest;
  SmallVector<Level> levels;
  size_t depth = 0;
  bool opensAffine = false;
  bool inAffineOp = false;
  StringMap<size_t> aliasDepths;
  /// The entry of the alias that is being defined, if one is.
  size_t *aliasDepth = nullptr;
};

} // namespace

Error checkNesting(MemoryBufferRef source, StringRef splitMarker) {
  if (mlir::isBytecode(source))
    return Error::success();
  StringRef text = source.getBuffer();
  const char *excess = nullptr;
  for (StringRef rest = text; !excess && !rest.empty();) {
    StringRef piece = rest;
    if (!splitMarker.empty())
      piece = rest.take_front(rest.find(splitMarker));
    excess = NestingScanner(piece).findExcess();
    rest = rest.substr(piece.size() + splitMarker.size());
  }
  if (!excess)
    return Error::success();
  StringRef before = text.take_front(excess - text.data());
  size_t lineStart = before.rfind('\n') + 1;
  return createStringError(
      formatv("{0}:{1}:{2}: expected at most {3} levels of nesting, found more",
              source.getBufferIdentifier(), before.count('\n') + 1,
              before.size() - lineStart + 1, maxNesting));
}

} // namespace summa
