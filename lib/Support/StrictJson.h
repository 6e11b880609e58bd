//===- StrictJson.h - JSON with bounded depth and unique keys ---*- C++ -*-===//

#ifndef SUMMA_SUPPORT_STRICTJSON_H
#define SUMMA_SUPPORT_STRICTJSON_H

#include "llvm/Support/JSON.h"

namespace summa {

/// llvm::json::parse, but refuses text that nests more than `maxNesting` levels
/// deep, which could exhaust the stack, and an object that repeats a key, of
/// which it would keep the last value without a word.
llvm::Expected<llvm::json::Value> parseStrictJson(llvm::StringRef text);

/// A document whose objects at one depth are left as text, to be parsed one at
/// a time: LLVM takes kilobytes for each object, however small.
struct JsonOutline {
  /// Holds, in place of each of those objects, its index among `pieces`.
  llvm::json::Value document;
  std::vector<llvm::StringRef> pieces;
};

/// `parseStrictJson` for all but the objects that lie within `depth` objects
/// and arrays.
llvm::Expected<JsonOutline> outlineStrictJson(llvm::StringRef text,
                                              unsigned depth);

/// The JSON form of `value` for a message: escaped, and cut short if long.
std::string showJson(const llvm::json::Value &value);

} // namespace summa

#endif // SUMMA_SUPPORT_STRICTJSON_H
