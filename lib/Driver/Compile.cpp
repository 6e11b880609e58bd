//===- Compile.cpp - What summa-compile does ------------------------------===//

#include "Driver/Compile.h"

#include "Driver/Bindings.h"
#include "Driver/Targets.h"
#include "Support/Error.h"
#include "Support/Tool.h"
#include "Target/Library/Header.h"
#include "Target/Tosa/TosaTarget.h"
#include "TensorIO/OutputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace summa;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace sys = llvm::sys;

namespace {

struct KindName {
  OutputKind kind;
  llvm::StringLiteral flag, extension;
};

} // namespace

constexpr KindName kKinds[] = {{OutputKind::Shared, "shared", ".so"},
                               {OutputKind::Object, "object", ".o"},
                               {OutputKind::Assembly, "asm", ".s"},
                               {OutputKind::LlvmIr, "llvm", ".ll"}};

/// Names that promise something other than the shared library they would get.
constexpr std::pair<StringRef, StringRef> kOtherFormats[] = {
    {".a", "archive the output of --emit=object with ar"},
    {".cubin", "assemble the PTX of --target=cuda --emit=asm with ptxas"},
    {".ptx", "add --target=cuda"},
    {".tosa", "add --target=tosa"}};

static Expected<OutputKind> chooseKind(const CompileOptions &options) {
  const StringRef extension = sys::path::extension(options.output);
  for (const KindName &known : kKinds)
    if (options.emit.empty() ? known.extension == extension
                             : known.flag == options.emit)
      return known.kind;
  if (!options.emit.empty())
    return makeError(
        "expected --emit among {0}, found '{1}'",
        quoteEach(llvm::map_range(
            kKinds, [](const KindName &known) { return known.flag; })),
        options.emit);
  if (extension == ".ptx" && options.target == "cuda")
    return OutputKind::Assembly;
  for (const auto &[other, advice] : kOtherFormats)
    if (extension == other)
      return makeError("expected the name of a shared library after -o, found "
                       "'{0}'; for such a file, {1}",
                       options.output, advice);
  return OutputKind::Shared;
}

static Expected<EmitOptions> readEmitOptions(const CompileOptions &options) {
  Expected<OutputKind> kind = chooseKind(options);
  if (!kind)
    return kind.takeError();
  const std::string prefix = options.prefix.empty() ? "summa" : options.prefix;
  if (!library::isPlain(prefix) || !llvm::isAlpha(prefix.front()))
    return makeError("expected a --prefix that starts with a letter and has "
                     "letters and digits, joined by single underscores, found "
                     "'{0}'",
                     prefix);
  return EmitOptions{options.cpu, *kind, prefix};
}

static bool isSameFile(StringRef first, StringRef second) {
  const auto resolve = [](StringRef path) {
    llvm::SmallString<128> full(path);
    std::ignore = sys::fs::make_absolute(full);
    sys::path::remove_dots(full, /*remove_dot_dot=*/true);
    return full;
  };
  return resolve(first) == resolve(second) ||
         sys::fs::equivalent(first, second);
}

static Error checkSourcesAreKept(const CompileOptions &options) {
  for (const StringRef source : std::array<StringRef, 3>{
           options.program, options.weights, options.npu.npu})
    for (const StringRef output :
         std::array<StringRef, 2>{options.output, options.header})
      if (source != "-" && output != "-" && sys::fs::is_regular_file(source) &&
          sys::fs::equivalent(source, output))
        return makeError("expected a file to write that is not also read, "
                         "found '{0}' for both",
                         output);
  return Error::success();
}

/// Without the version in a name such as libpool.so.1.2.
static StringRef withoutVersion(StringRef path) {
  const StringRef name = path.rtrim(".0123456789");
  return name.ends_with(".so") ? name : path;
}

/// Empty if no header is to be written.
static Expected<std::string> chooseHeaderPath(const CompileOptions &options) {
  llvm::SmallString<128> path(options.header);
  if (path.empty()) {
    if (options.output == "-" ||
        StringRef(options.output).starts_with("/dev/") ||
        (sys::fs::exists(options.output) &&
         !sys::fs::is_regular_file(options.output)))
      return "";
    path = withoutVersion(options.output);
    sys::path::replace_extension(path, "h");
  }
  if (isSameFile(path, options.output))
    return makeError("expected a file for the header that is not the output, "
                     "found '{0}' for both; name one with --header",
                     path);
  if (options.header.empty() && sys::fs::is_regular_file(path))
    if (const auto old = llvm::MemoryBuffer::getFile(path);
        !old || ((*old)->getBufferSize() > 0 &&
                 !library::isGeneratedHeader((*old)->getBuffer())))
      return makeError("{0}: expected a header that summa-compile wrote, found "
                       "another file; say where the header goes with --header",
                       path);
  return path.str().str();
}

/// Each pair is a path, which may be "-" or empty, and the content.
static Error write(llvm::ArrayRef<std::pair<StringRef, StringRef>> outputs) {
  std::vector<OutputFile> files;
  for (const auto &[path, content] : outputs)
    if (path == "-")
      llvm::outs() << content;
    else if (!path.empty())
      files.push_back({path.str(), [content](llvm::raw_ostream &stream) {
                         stream << content;
                         return Error::success();
                       }});
  if (Error error = flushStandardOutput())
    return error;
  return replaceFiles(files);
}

/// Weights stay arguments of the compiled code, so --weights is only checked.
static Expected<std::unique_ptr<Program>>
loadProgram(const CompileOptions &options, bool everyFunction) {
  auto program = Program::load(
      options.program, options.entry, llvm::errs(),
      {.weights = options.weights,
       .npu = &options.npu,
       .everyFunction = everyFunction,
       .purpose = {Purpose::Compile, boundInputReader(options.inputs)}});
  if (program && !options.weights.empty())
    for (const mlir::func::FuncOp function : (*program)->functions())
      if (Error error = (*program)
                            ->weights()
                            .loadAll(getWeightArguments(function))
                            .takeError())
        return error;
  return program;
}

static Error compileTosaFile(const CompileOptions &options) {
  if (!options.cpu.empty() || !options.emit.empty() ||
      !options.prefix.empty() || !options.header.empty())
    return makeError("expected none of --cpu, --emit, --prefix and --header "
                     "with --target=tosa, which makes no machine code");
  auto program = loadProgram(options, /*everyFunction=*/false);
  if (!program)
    return program.takeError();
  if (Error error = fitToNpu(**program, options.npu.orChip("tosa")))
    return error;
  mlir::func::FuncOp function = (*program)->function();
  const mlir::FailureOr<std::string> file = compileToTosa(function);
  if (failed(file))
    return makeError("cannot compile @{0} for the target 'tosa'",
                     function.getName());
  return write({{options.output, *file}});
}

static Error compileLibrary(const CompileOptions &options,
                            const Target &target) {
  Expected<EmitOptions> emitOptions = readEmitOptions(options);
  if (!emitOptions)
    return emitOptions.takeError();
  Expected<std::string> headerPath = chooseHeaderPath(options);
  if (!headerPath)
    return headerPath.takeError();
  auto program = loadProgram(options, /*everyFunction=*/true);
  if (!program)
    return program.takeError();
  if (Error error =
          fitToNpu(**program, options.npu.orChip(target.npu, target.ownChip)))
    return error;
  Expected<Artifact> artifact =
      withContext("cannot compile for the target '" + target.name + "'",
                  target.emit((*program)->functions(), *emitOptions));
  if (!artifact)
    return artifact.takeError();
  return write(
      {{options.output, artifact->bytes}, {*headerPath, artifact->header}});
}

Error summa::compileProgram(const CompileOptions &options) {
  if (options.output.empty())
    return makeError("expected a file after -o, found an empty name");
  if (Error error = checkSourcesAreKept(options))
    return error;
  if (options.target == "tosa")
    return compileTosaFile(options);
  llvm::SmallVector<StringRef> names;
  for (const Target &target : allTargets()) {
    if (target.emit && target.name == options.target)
      return compileLibrary(options, target);
    if (target.emit)
      names.push_back(target.name);
  }
  return makeError("expected a target among {0}, 'tosa', found '{1}'",
                   quoteEach(names), options.target);
}
