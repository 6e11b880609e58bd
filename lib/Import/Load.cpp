//===- Load.cpp - A model from a file of any format -----------------------===//

#include "Import/Load.h"

#include "Import/Onnx/Import.h"
#include "Import/Paddle/ImportPaddle.h"
#include "Support/ByteOrderMark.h"
#include "Support/Error.h"
#include "Support/Nesting.h"
#include "Support/Reshape.h"
#include "TensorIO/Npz.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace summa;
using llvm::Error;
using llvm::Expected;
using llvm::MemoryBufferRef;

static Expected<Model> importGraph(MemoryBufferRef source, ModelFormat format,
                                   const LoadOptions &options,
                                   MLIRContext &context) {
  if (Error error = checkGraphSize(source.getBufferSize()))
    return error;
#if SUMMA_BUILD_IMPORTERS
  if (format == ModelFormat::Paddle)
    return importPaddle(source, context);
  if (format == ModelFormat::Onnx) {
    Expected<Weights> given = findWeights(options.weights);
    if (!given)
      return given.takeError();
    return importOnnx(source, options.purpose, *given, context);
  }
#endif
  return makeError("cannot read {0} models: Summa was built with "
                   "SUMMA_BUILD_IMPORTERS off",
                   toString(format));
}

static Expected<Model> parseMlir(std::unique_ptr<llvm::MemoryBuffer> source,
                                 llvm::SourceMgr &sources,
                                 MLIRContext &context) {
  if (Error error = checkNesting(*source))
    return error;
  const StringRef name = source->getBufferIdentifier();
  sources.AddNewSourceBuffer(std::move(source), llvm::SMLoc());
  Model model{parseSourceFile<ModuleOp>(sources, &context), {}};
  if (!model.module || failed(verifyReshapes(*model.module)))
    return makeError("{0}: not a valid program", name);
  return model;
}

/// The weights of all functions, each once.
static std::vector<WeightArgument> getDeclaredWeights(ModuleOp module) {
  std::vector<WeightArgument> declared;
  DenseSet<StringRef> names;
  for (auto function : module.getOps<func::FuncOp>())
    for (const WeightArgument &weight : getWeightArguments(function))
      if (names.insert(weight.name).second)
        declared.push_back(weight);
  return declared;
}

static Expected<Weights> findInArchive(StringRef path) {
  Expected<NpzReader> opened = NpzReader::open(path);
  if (!opened)
    return opened.takeError();
  const auto reader = std::make_shared<NpzReader>(std::move(*opened));
  Weights weights;
  for (const std::string &name : reader->names())
    weights.add(name, reader->describe(name),
                [reader, name] { return reader->read(name); });
  return weights;
}

/// What a folder or a file holds in Paddle's formats. `stem` picks among a
/// folder's combined files.
static Expected<Weights> findInPaddleFiles(StringRef path, StringRef stem,
                                           ArrayRef<WeightArgument> declared) {
#if SUMMA_BUILD_IMPORTERS
  return findPaddleWeights(path, stem, declared);
#else
  return makeError("{0}: expected a .npz file, since Summa was built with "
                   "SUMMA_BUILD_IMPORTERS off",
                   path);
#endif
}

static Expected<Weights> findInModel(StringRef path) {
  auto source = readSource(path);
  if (!source)
    return source.takeError();
  llvm::SourceMgr sources;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  Expected<Model> model = loadModel(std::move(*source), {}, sources, context);
  if (!model)
    return model.takeError();
  return std::move(model->weights);
}

static Expected<Weights> findGiven(StringRef path,
                                   ArrayRef<WeightArgument> declared) {
  if (isNpz(path))
    return findInArchive(path);
  if (llvm::sys::fs::is_directory(path)) {
    Expected<std::vector<std::string>> models = findModels(path);
    if (!models)
      return models.takeError();
    if (models->size() == 1)
      return findInModel(models->front());
  } else {
    auto source = readSource(path);
    if (!source)
      return source.takeError();
    if (recogniseFormat(**source) != ModelFormat::Mlir)
      return findInModel(path);
  }
  if (declared.empty())
    return makeError("{0}: expected a .npz file or a model as --weights, since "
                     "the program declares no weights to read in its order",
                     path);
  return findInPaddleFiles(path, /*stem=*/"", declared);
}

/// Adds what `weights` lacks from the files beside the model at `path`.
static Error fillFromBeside(StringRef path, StringRef folder,
                            ArrayRef<WeightArgument> declared,
                            Weights &weights) {
  if (llvm::all_of(declared, [&](const WeightArgument &weight) {
        return weights.contains(weight.name);
      }))
    return Error::success();
  Expected<Weights> found =
      findInPaddleFiles(folder, llvm::sys::path::stem(path), declared);
  if (found)
    weights.fillFrom(*found);
  return found.takeError();
}

Expected<Model> summa::loadModel(std::unique_ptr<llvm::MemoryBuffer> source,
                                 const LoadOptions &options,
                                 llvm::SourceMgr &sources,
                                 MLIRContext &context) {
  source = dropByteOrderMark(std::move(source));
  const std::string path = source->getBufferIdentifier().str();
  const std::string folder = getFolder(*source);
  const ModelFormat recognised = recogniseFormat(*source);
  const ModelFormat format = options.format.value_or(recognised);
  if (recognised != format && recognised != ModelFormat::Mlir)
    return makeError("{0}: expected a model of {1}, found one of {2}", path,
                     toString(format), toString(recognised));
  // A record of Paddle's starts with its version, 0.
  if (source->getBuffer().starts_with(StringRef("\0\0\0\0", 4)))
    return makeError("{0}: expected a program or a model's graph, found what "
                     "looks like Paddle's weights. Give the model's folder or "
                     "graph, and this file as --weights",
                     path);
  if (format != ModelFormat::Onnx)
    if (Error error = options.purpose.bind({}, 0, {}).takeError())
      return error;
  Expected<Model> model =
      format == ModelFormat::Mlir
          ? parseMlir(std::move(source), sources, context)
          : withContext(path, importGraph(*source, format, options, context));
  if (!model)
    return model;

  const std::vector<WeightArgument> declared =
      getDeclaredWeights(*model->module);
  if (!options.weights.empty()) {
    Expected<Weights> given = findGiven(options.weights, declared);
    if (!given)
      return given.takeError();
    const auto names = llvm::map_to_vector(
        declared, [](const WeightArgument &weight) { return weight.name; });
    if (!names.empty() && llvm::none_of(names, [&](StringRef name) {
          return given->contains(name);
        }))
      return makeError(
          "{0}: expected some of the weights {1}, found none of them",
          options.weights, quoteEach(names));
    given->fillFrom(model->weights);
    model->weights = std::move(*given);
  }
  if (format == ModelFormat::Paddle)
    if (Error error = fillFromBeside(path, folder, declared, model->weights))
      return error;
  return model;
}

Expected<Weights> summa::findWeights(StringRef path) {
  return path.empty() ? Weights() : findGiven(path, /*declared=*/{});
}
