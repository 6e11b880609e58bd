//===- Manifest.cpp - What a TOSA graph cannot say of itself --------------===//

#include "Target/Tosa/Manifest.h"

#include "Execution/PortJson.h"
#include "Support/Error.h"
#include "Support/Nesting.h"

#include "llvm/ADT/StringExtras.h"

using namespace summa;
using llvm::StringRef;
namespace json = llvm::json;

constexpr llvm::StringLiteral kPrefix = "loc(\"summa ";
constexpr llvm::StringLiteral kSuffix = "\")";
constexpr int64_t kVersion = 1;

namespace summa {

static bool isTosaTensor(const Port &port) {
  return port.type != ElementType::F64 && countElements(port.shape);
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
  Signature &signature = manifest.signature;
  if (!object.map("inputs", signature.inputs) ||
      !object.map("outputs", signature.outputs) ||
      !object.map("checks", manifest.checks))
    return false;
  if (llvm::all_of(llvm::concat<Port>(signature.inputs, signature.outputs),
                   isTosaTensor))
    return true;
  path.report("expected static shapes, and no f64");
  return false;
}

} // namespace summa

std::string summa::printManifest(const Manifest &manifest) {
  json::Object object{{"version", kVersion},
                      {"inputs", json::Array(manifest.signature.inputs)},
                      {"outputs", json::Array(manifest.signature.outputs)}};
  if (manifest.checks)
    object["checks"] =
        json::Array(llvm::map_range(*manifest.checks, toJsonText));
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
