//===- Record.cpp - What a library says of a function ---------------------===//

#include "Target/Library/Record.h"

#include "Execution/PortJson.h"
#include "Support/Error.h"
#include "Support/Nesting.h"
#include "summa/Runtime/Abi.h"

namespace json = llvm::json;

namespace summa::library {

constexpr int64_t kVersion = 1;

static llvm::Error checkVersion(const json::Value &value, llvm::StringRef key,
                                llvm::StringRef what, int64_t newest) {
  const json::Object *object = value.getAsObject();
  const std::optional<int64_t> found =
      object ? object->getInteger(key) : std::nullopt;
  if (!found || *found < 1)
    return makeError("damaged signature: expected a version in '{0}'", key);
  if (*found > newest)
    return makeError("expected {0} version {1} at most, found version {2}: the "
                     "library needs a later release of Summa",
                     what, newest, *found);
  return llvm::Error::success();
}

std::string printRecord(const Record &record) {
  return llvm::formatv(
      "{0}", json::Value(json::Object{
                 {"version", kVersion},
                 {"abi", SUMMA_ABI_VERSION},
                 {"name", toJsonText(record.name)},
                 {"processor", record.processor},
                 {"run", record.run},
                 {"shapes", record.shapes},
                 {"kernels", record.facts.kernelCount},
                 {"inputs", json::Array(record.facts.signature.inputs)},
                 {"outputs", json::Array(record.facts.signature.outputs)}}));
}

llvm::Expected<Record> parseRecord(llvm::StringRef text) {
  if (llvm::Error error = checkNesting({text, "signature"}))
    return error;
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return withContext("damaged signature", value.takeError());
  if (llvm::Error error =
          checkVersion(*value, "version", "library format", kVersion))
    return error;
  if (llvm::Error error =
          checkVersion(*value, "abi", "calling convention", SUMMA_ABI_VERSION))
    return error;

  Record record;
  json::Path::Root root("signature");
  json::ObjectMapper object(*value, root);
  if (object.map("name", record.name) &&
      object.map("processor", record.processor) &&
      object.map("run", record.run) && object.map("shapes", record.shapes) &&
      object.map("kernels", record.facts.kernelCount) &&
      object.map("inputs", record.facts.signature.inputs) &&
      object.map("outputs", record.facts.signature.outputs))
    return record;
  return withContext("damaged signature", root.getError());
}

} // namespace summa::library
