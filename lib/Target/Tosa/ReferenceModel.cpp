//===- ReferenceModel.cpp - Arm's TOSA reference model --------------------===//

#include "Target/Tosa/ReferenceModel.h"

#include "Support/Error.h"
#include "Support/Subprocess.h"
#include "TensorIO/Npy.h"
#include "TensorIO/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace summa;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace sys = llvm::sys;

constexpr llvm::StringLiteral kProgram = "tosa_reference_model";

Expected<std::string> summa::findReferenceModel() {
  // The tools are in build/bin, and ./dev installs the model beside build.
  llvm::SmallString<128> folder(sys::fs::getMainExecutable(nullptr, nullptr));
  sys::path::remove_filename(folder);
  sys::path::append(folder, "..", "..", ".venv-tosa", "bin");
  if (auto path = sys::findProgramByName(kProgram, {folder}))
    return *path;
  if (auto path = sys::findProgramByName(kProgram))
    return *path;
  return makeError("cannot find Arm's {0}: run './dev tosa-tools' in Summa's "
                   "source folder, or 'pip install tosa-tools' and put the "
                   "program on PATH",
                   kProgram);
}

static std::string inputName(size_t i) { return llvm::formatv("in{0}.npy", i); }
static std::string outputName(size_t i) {
  return llvm::formatv("out{0}.npy", i);
}

/// The model's "test descriptor", which names the files beside it.
static llvm::json::Value describe(const Signature &graph) {
  const auto namesOf = [](ArrayRef<Port> ports) {
    return llvm::json::Array(
        llvm::map_range(ports, [](const Port &port) { return port.name; }));
  };
  const auto filesOf = [](ArrayRef<Port> ports, auto nameFile) {
    return llvm::json::Array(
        llvm::map_range(llvm::seq(ports.size()), nameFile));
  };
  return llvm::json::Object{{"tosa_file", "graph.tosa"},
                            {"ifm_name", namesOf(graph.inputs)},
                            {"ifm_file", filesOf(graph.inputs, inputName)},
                            {"ofm_name", namesOf(graph.outputs)},
                            {"ofm_file", filesOf(graph.outputs, outputName)}};
}

/// The lines of the model's log that give a cause.
static std::string summarize(StringRef logPath) {
  constexpr size_t mostLines = 4;
  auto log = llvm::MemoryBuffer::getFile(logPath);
  if (!log)
    return "";
  llvm::SmallVector<StringRef> lines;
  (*log)->getBuffer().split(lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  llvm::erase_if(lines, [](StringRef line) {
    return line.starts_with("WARNING: Different TOSA spec");
  });
  std::string text;
  for (StringRef line : ArrayRef(lines).take_front(mostLines))
    text += "\n  " + line.str();
  return text;
}

Expected<std::vector<Tensor>>
summa::runReferenceModel(StringRef model, const TosaFile &file,
                         ArrayRef<Tensor> inputs) {
  // An interrupt stops the model, and waits for the folder's removal.
  const DeferredSignals deferred;
  llvm::SmallString<128> folder;
  if (std::error_code code =
          sys::fs::createUniqueDirectory("summa-tosa", folder))
    return makeError("cannot make a temporary folder: {0}", code.message());
  const llvm::scope_exit cleanUp(
      [&] { std::ignore = sys::fs::remove_directories(folder); });
  const auto pathOf = [&](StringRef name) {
    return (folder + "/" + name).str();
  };
  const auto printer = [](const auto &content) {
    return [&](llvm::raw_ostream &stream) {
      stream << content;
      return Error::success();
    };
  };

  const llvm::json::Value descriptor = describe(file.graph);
  if (Error error = replaceFiles({{pathOf("graph.tosa"), printer(file.bytes)},
                                  {pathOf("desc.json"), printer(descriptor)}}))
    return error;
  for (auto [position, input] : llvm::enumerate(inputs))
    if (Error error = writeNpy(pathOf(inputName(position)), input))
      return error;

  const std::string log = pathOf("log");
  if (Error error = runSubprocess(
          model.str(), {model.str(), "--test_desc=" + pathOf("desc.json")}, log,
          deferred))
    return makeError("{0} failed: {1}{2}", model, toString(std::move(error)),
                     summarize(log));

  std::vector<Tensor> outputs;
  for (auto [position, port] : llvm::enumerate(file.graph.outputs)) {
    Expected<Tensor> output = readNpy(pathOf(outputName(position)));
    if (!output)
      return withContext(model, output.takeError());
    if (!port.accepts(*output))
      return makeError("{0}: expected {1} for '{2}', found {3}", model,
                       port.typeString(), port.name, output->typeString());
    outputs.push_back(*output);
  }
  return outputs;
}
