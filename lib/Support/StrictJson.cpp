//===- StrictJson.cpp - JSON with bounded depth and unique keys -----------===//

#include "Support/StrictJson.h"

#include "Support/ByteOrderMark.h"
#include "Support/Error.h"
#include "Support/Nesting.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace summa {
namespace {

/// Consumes a whole string literal, or else one character.
StringRef takeToken(StringRef &rest) {
  size_t end = 1;
  if (rest.front() == '"') {
    while (end < rest.size() && rest[end] != '"')
      end += rest[end] == '\\' ? 2 : 1;
    ++end;
  }
  StringRef token = rest.take_front(end);
  rest = rest.substr(end);
  return token;
}

Error checkDepth(StringRef text) {
  unsigned depth = 0;
  while (!text.empty()) {
    StringRef token = takeToken(text);
    if ((token == "]" || token == "}") && depth > 0)
      --depth;
    else if ((token == "[" || token == "{") && ++depth > maxNesting)
      return makeError("expected at most {0} levels of nesting, found more",
                       maxNesting);
  }
  return Error::success();
}

/// `text` is well-formed.
Error checkKeysAreUnique(StringRef text) {
  struct OpenObject {
    StringSet<> keys;
    std::string lastKey;
  };
  std::vector<OpenObject> objects;
  while (!text.empty()) {
    StringRef token = takeToken(text);
    if (token == "{") {
      objects.emplace_back();
    } else if (token == "}") {
      objects.pop_back();
    } else if (token.front() == '"' && text.ltrim().starts_with(":")) {
      OpenObject &object = objects.back();
      object.lastKey = *cantFail(json::parse(token)).getAsString();
      if (object.keys.insert(object.lastKey).second)
        continue;
      std::string path;
      for (const OpenObject &open : objects)
        path += "key " + showJson(open.lastKey) + ": ";
      return makeError("{0}expected each key once, found it again", path);
    }
  }
  return Error::success();
}

} // namespace

Expected<json::Value> parseStrictJson(StringRef text) {
  text.consume_front(kByteOrderMark);
  if (Error error = checkDepth(text))
    return error;
  Expected<json::Value> value = json::parse(text);
  if (!value)
    return withContext("expected JSON, found a syntax error",
                       value.takeError());
  if (Error error = checkKeysAreUnique(text))
    return error;
  return value;
}

Expected<JsonOutline> outlineStrictJson(StringRef text, unsigned depth) {
  if (Error error = checkDepth(text))
    return error;
  std::string outline;
  std::vector<StringRef> pieces;
  const char *pieceStart = nullptr;
  unsigned level = 0;
  for (StringRef rest = text; !rest.empty();) {
    const StringRef token = takeToken(rest);
    if (token == "{" && level == depth)
      pieceStart = token.begin();
    if (token == "[" || token == "{")
      ++level;
    else if ((token == "]" || token == "}") && level > 0)
      --level;
    if (!pieceStart) {
      outline += token;
    } else if (level == depth) {
      outline += " " + std::to_string(pieces.size()) + " ";
      pieces.emplace_back(pieceStart, token.end() - pieceStart);
      pieceStart = nullptr;
    }
  }
  Expected<json::Value> document = parseStrictJson(outline);
  if (document)
    return JsonOutline{std::move(*document), std::move(pieces)};
  // The outline's lines and columns are not those of the text.
  consumeError(document.takeError());
  Expected<json::Value> whole = parseStrictJson(text);
  if (!whole)
    return whole.takeError();
  return JsonOutline{std::move(*whole), {}};
}

std::string showJson(const json::Value &value) {
  constexpr size_t longest = 60;
  std::string text = formatv("{0}", value);
  if (text.size() <= longest)
    return text;
  return json::fixUTF8(text.substr(0, longest)) + "...";
}

} // namespace summa
