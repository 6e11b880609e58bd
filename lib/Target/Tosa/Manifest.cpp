//===- Manifest.cpp - What a TOSA graph cannot say of itself --------------===//

#include "Target/Tosa/Manifest.h"

#include "Execution/Error.h"
#include "Support/Nesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace summa;
using llvm::StringRef;
namespace json = llvm::json;

constexpr llvm::StringLiteral kPrefix = "loc(\"summa ";
constexpr llvm::StringLiteral kSuffix = "\")";
constexpr int64_t kVersion = 1;

namespace summa {

static bool fromJSON(const json::Value &value, ElementType &type,
                     json::Path path) {
  using enum ElementType;
  for (ElementType known : {I1, I8, U8, I16, I32, I64, F16, BF16, F32})
    if (value.getAsString() == toString(known))
      return type = known, true;
  path.report("expected an element type");
  return false;
}

static bool fromJSON(const json::Value &value, Port &port, json::Path path) {
  json::ObjectMapper object(value, path);
  std::vector<int64_t> shape;
  if (!object || !object.map("name", port.name) ||
      !object.map("type", port.type) || !object.map("shape", shape))
    return false;
  port.shape.assign(shape.begin(), shape.end());
  if (shape.size() <= kMaxRank && countElements(shape))
    return true;
  path.field("shape").report("expected the shape of a tensor");
  return false;
}

static bool fromJSON(const json::Value &value, Manifest &manifest,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  int64_t version = 0;
  if (!object || !object.map("version", version))
    return false;
  if (version != kVersion) {
    path.field("version").report("expected version 1");
    return false;
  }
  return object.map("inputs", manifest.signature.inputs) &&
         object.map("outputs", manifest.signature.outputs) &&
         object.map("checks", manifest.checks);
}

} // namespace summa

/// MLIR's strings may hold any bytes, and those of JSON may not.
static json::Value toText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static json::Array toJson(llvm::ArrayRef<Port> ports) {
  json::Array array;
  for (const Port &port : ports)
    array.push_back(json::Object{{"name", toText(port.name)},
                                 {"type", toString(port.type)},
                                 {"shape", json::Array(port.shape)}});
  return array;
}

std::string summa::printManifest(const Manifest &manifest) {
  json::Object object{{"version", kVersion},
                      {"inputs", toJson(manifest.signature.inputs)},
                      {"outputs", toJson(manifest.signature.outputs)}};
  if (manifest.checks)
    object["checks"] = json::Array(llvm::map_range(*manifest.checks, toText));
  std::string location = kPrefix.str();
  llvm::raw_string_ostream stream(location);
  llvm::printEscapedString(
      llvm::formatv("{0}", json::Value(std::move(object))).str(), stream);
  return location + kSuffix.str();
}

/// Undoes printEscapedString.
static std::string unescape(StringRef text) {
  std::string bytes;
  while (!text.empty()) {
    uint8_t byte = text.front();
    if (text.size() >= 3 && byte == '\\' &&
        llvm::tryGetHexFromNibbles(text[1], text[2], byte))
      text = text.drop_front(3);
    else if (!text.consume_front("\\\\"))
      text = text.drop_front();
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

llvm::Expected<Manifest> summa::parseManifest(StringRef location) {
  if (!location.consume_front(kPrefix) || !location.consume_back(kSuffix))
    return makeError("expected a TOSA file that summa-compile made, found one "
                     "without its manifest");
  const std::string text = unescape(location);
  if (llvm::Error error = checkNesting({text, "manifest"}))
    return error;
  return withContext("damaged manifest",
                     json::parse<Manifest>(text, "manifest"));
}
