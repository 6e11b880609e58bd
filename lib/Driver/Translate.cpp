//===- Translate.cpp - What summa-translate does --------------------------===//

#include "Driver/Translate.h"

#include "Driver/Bindings.h"
#include "Driver/Program.h"
#include "Export/Onnx/Export.h"
#include "Partition/Subgraphs.h"
#include "Support/Constraint.h"
#include "Support/Error.h"
#include "Support/Inline.h"
#include "Support/Tool.h"
#include "TensorIO/OutputFiles.h"

using namespace summa;
using llvm::Error;

static std::optional<ModelFormat> getInputFormat(Translation translation) {
  if (translation == Translation::ImportPaddle)
    return ModelFormat::Paddle;
  if (translation == Translation::ImportOnnx)
    return ModelFormat::Onnx;
  return std::nullopt;
}

static Error writeOutput(const OutputFile &file) {
  if (file.path != "-")
    return replaceFiles(file);
  Error error = file.write(llvm::outs());
  return llvm::joinErrors(std::move(error), flushStandardOutput());
}

#if SUMMA_BUILD_IMPORTERS
/// @main, or else the one public function that is not a subgraph.
static llvm::StringRef findDefaultEntry(mlir::ModuleOp module) {
  llvm::SmallVector<llvm::StringRef> names;
  for (auto function : module.getOps<mlir::func::FuncOp>())
    if (function.isPublic() && !partition::isSubgraphName(function.getName()))
      names.push_back(function.getName());
  if (llvm::is_contained(names, "main"))
    return "main";
  return names.size() == 1 ? names.front() : "";
}

static Error exportModel(const Model &model, const TranslateOptions &options) {
  auto entries =
      findEntries(*model.module,
                  options.entry.empty() ? findDefaultEntry(*model.module)
                                        : llvm::StringRef(options.entry),
                  /*everyFunction=*/false);
  if (!entries)
    return entries.takeError();
  mlir::func::FuncOp function = entries->front();
  if (!function.getBody().hasOneBlock())
    return makeError("expected @{0} to have one block, found {1}",
                     function.getName(), function.getBody().getBlocks().size());
  if (options.remainder)
    if (Error error = cutOutSubgraphs(function))
      return error;
  if (failed(inlineCalls(function)) || !verifySizeLimits(function.getBody()))
    return makeError("cannot export @{0}", function.getName());
  auto files =
      exportOnnx(function, model.weights, {options.output, options.remainder});
  if (!files)
    return files.takeError();
  return files->size() == 1 ? writeOutput(files->front())
                            : replaceFiles(*files);
}
#else
static Error exportModel(const Model &, const TranslateOptions &) {
  return makeError("--export-onnx needs a build with SUMMA_BUILD_IMPORTERS");
}
#endif

Error summa::translateModel(const TranslateOptions &options) {
  const bool isExport = options.translation == Translation::ExportOnnx;
  if (!isExport && (options.remainder || !options.entry.empty()))
    return makeError("expected --export-onnx beside {0}, found an import",
                     options.remainder ? "--remainder" : "--entry");
  auto source = readSource(options.input);
  if (!source)
    return source.takeError();
  Session session(llvm::errs());
  llvm::Expected<Model> model =
      session.load(std::move(*source),
                   {getInputFormat(options.translation),
                    options.weights,
                    {Purpose::Translate, boundInputReader(options.inputs)}});
  if (!model)
    return model.takeError();
  if (isExport)
    return exportModel(*model, options);

  return writeOutput(
      {options.output, [&](llvm::raw_ostream &stream) {
         // Locations hold the names of the model's variables.
         model->module->print(
             stream, mlir::OpPrintingFlags().enableDebugInfo().useLocalScope());
         stream << '\n';
         return Error::success();
       }});
}
