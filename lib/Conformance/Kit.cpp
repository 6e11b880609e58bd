//===- Kit.cpp - Writing a conformance kit --------------------------------===//

#include "Conformance/Kit.h"

#include "Conformance/Realize.h"
#include "Support/Error.h"
#include "TensorIO/Npy.h"
#include "TensorIO/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace summa::conformance {
namespace {

constexpr int64_t manifestVersion = 1;

/// Gathers the files of a kit. Each `add` gives a path within the kit.
class KitFiles {
public:
  explicit KitFiles(StringRef folder) : folder(folder) {}

  std::string add(const std::string &path, std::string text) {
    files.push_back(
        {folder + "/" + path, [text = std::move(text)](raw_ostream &stream) {
           stream << text;
           return Error::success();
         }});
    return path;
  }

  std::string add(const std::string &path, const Tensor &tensor) {
    files.push_back({folder + "/" + path, [tensor](raw_ostream &stream) {
                       writeNpy(stream, tensor);
                       return Error::success();
                     }});
    return path;
  }

  /// A failure leaves none of the folders that were made for the files.
  Error write() const {
    // Each is listed after those that it lies in.
    std::vector<StringRef> made;
    scope_exit undo([&] {
      for (StringRef path : reverse(made))
        ::rmdir(path.str().c_str());
    });
    for (const OutputFile &file : files) {
      StringRef parent = sys::path::parent_path(file.path);
      const size_t known = made.size();
      for (StringRef path = parent; !path.empty() && !sys::fs::exists(path);
           path = sys::path::parent_path(path))
        made.insert(made.begin() + known, path);
      if (std::error_code code = sys::fs::create_directories(parent))
        return makeError("cannot make the folder {0}: {1}", parent,
                         code.message());
    }
    Error error = replaceFiles(files);
    if (!error)
      undo.release();
    return error;
  }

private:
  std::string folder;
  std::vector<OutputFile> files;
};

/// Gives the case's entry in the manifest.
json::Object addCase(const Case &original, const Realized &realized,
                     KitFiles &files) {
  const std::string &name = original.name;
  json::Array inputs, outputs;
  for (auto [i, input] : enumerate(realized.inputs))
    inputs.push_back(json::Object{
        {"file", files.add(formatv("{0}/input{1}.npy", name, i), input)},
        {"type", input.typeString()}});
  for (auto [i, expected, tolerance] :
       enumerate(realized.expected, realized.tolerances))
    outputs.push_back(json::Object{
        {"file", files.add(formatv("{0}/expected{1}.npy", name, i), expected)},
        {"type", expected.typeString()},
        {"rtol", tolerance.relative},
        {"atol", tolerance.absolute}});
  json::Object entry{
      {"name", name},
      {"purpose", original.purpose},
      {"program", files.add(name + "/program.mlir", realized.program)},
      {"ops", json::Array(realized.ops)},
      {"inputs", std::move(inputs)},
      {"outputs", std::move(outputs)},
      {"fails", original.accuracy == Accuracy::Fails}};
  if (realized.rewritten)
    entry["source"] = files.add(name + "/source.mlir", realized.source);
  return entry;
}

} // namespace

Expected<KitSize> writeKit(const npu::Description &chip, StringRef folder) {
  if (folder.empty())
    return makeError("expected the name of a folder, found none");
  KitFiles files(folder);
  json::Array cases, omitted;
  for (const Case &original : casesFor(chip)) {
    Expected<Realized> realized = realize(original, chip);
    if (!realized)
      return realized.takeError();
    if (realized->refusal.empty())
      cases.push_back(addCase(original, *realized, files));
    else
      omitted.push_back(
          json::Object{{"name", original.name}, {"reason", realized->refusal}});
  }
  KitSize size = {cases.size(), omitted.size()};
  json::Value manifest =
      json::Object{{"version", manifestVersion},
                   {"npu", files.add("npu.json", npu::printDescription(chip))},
                   {"cases", std::move(cases)},
                   {"omitted", std::move(omitted)}};
  files.add("manifest.json", formatv("{0:2}\n", manifest).str());
  if (Error error = files.write())
    return error;
  return size;
}

} // namespace summa::conformance
