//===- Programs.cpp - The fuzzer of valid programs ------------------------===//
//
// An input is MLIR whose first line is its route: passes, then an end.
//
//   // summa-vjp,summa-simplify > hexagon
//
// A pass may refuse a program, but must not leave an invalid one.
//
//===----------------------------------------------------------------------===//

#include "../Execution/RandomGraphs.h"
#include "../Execution/RandomQuantized.h"
#include "Export/Onnx/Export.h"
#include "Fuzz.h"
#include "Support/Error.h"
#include "Target/Tosa/TosaTarget.h"
#include "summa/InitAll.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ScopedPrinter.h"

namespace summa::test {

using llvm::Error;

static std::string randomRoute(Random &random) {
  const std::string chip = llvm::formatv(
      "{{npu={0} max-length=40}", random.pick({"tosa", "ethos-u55", "ethos-u85",
                                               "fp16-4d", "hexagon-v66"}));
  const std::string fit = "summa-fit-tosa{npu=ethos-u55}";
  const std::string passes[] = {"canonicalize",
                                "summa-simplify",
                                "summa-vjp",
                                "summa-partition",
                                "summa-partition" + chip,
                                "summa-to-snpu",
                                "summa-to-npu-pipeline" + chip,
                                "summa-to-linalg",
                                "summa-to-linalg,summa-raise",
                                "summa-to-tosa-pipeline" + chip,
                                "summa-to-tosa-pipeline,summa-raise",
                                "summa-to-tosa-pipeline," + fit,
                                "summa-to-snpu,snpu-to-kernel"};
  std::string route = "cse";
  for (int64_t left = random.between(0, 3); left > 0; --left)
    route += "," + passes[random.bits() % std::size(passes)];
  const StringRef end = random.pickFrom(allTargets()).name;
  if (end == "tosa")
    route += ",snpu-legalize{npu=tosa max-length=40}";
  return "// " + route + " > " + (random.oneIn(6) ? "onnx" : end.str()) + "\n";
}

static std::string randomProgram(Random &random) {
  const uint64_t seed = random.bits() >> 32;
  if (random.oneIn(4))
    return randomTwins(seed).quantized.text;
  if (random.oneIn(2))
    return randomOp(seed, /*round=*/0, Scale::Small).example.text;
  using enum GraphKind;
  return randomGraph(seed, random.pick({Small, ForChips, Differentiable}),
                     reference())
      .example.text;
}

/// Changes an extent or an element type wherever it stands, so that the program
/// often stays valid, or else one number in an attribute.
static std::string changeWord(StringRef text, Random &random) {
  const int64_t kind = random.between(0, 2);
  const llvm::Regex pattern(kind == 0   ? "[<x]([0-9]+|\\?)x"
                            : kind == 1 ? "[<x ](b?f[0-9]+|i[0-9]+)"
                                        : "[[<: ](-?[0-9][0-9.e]*)[]>, ]");
  std::vector<StringRef> words;
  llvm::SmallVector<StringRef> match;
  for (StringRef rest = text; pattern.match(rest, &match);
       rest = text.drop_front(match[1].end() - text.begin()))
    words.push_back(match[1]);
  if (words.empty())
    return text.str();

  const StringRef old = random.pickFrom(words);
  std::string word = std::to_string(awkwardNumber(random));
  if (kind == 0 && word.starts_with('-'))
    word = "?";
  else if (kind == 1)
    word = random.pick(
        {"f16", "bf16", "f32", "f64", "i1", "i8", "i16", "i32", "i64"});
  else if (old.contains('.'))
    word += random.pick({".0", ".5", ".0e-30", ".0e30"});
  std::string changed = text.str();
  for (const StringRef found : llvm::reverse(words))
    if (kind == 2 ? found.data() == old.data() : found == old)
      changed.replace(found.begin() - text.begin(), found.size(), word);
  return changed;
}

std::optional<std::string> mutateProgram(StringRef text, Random &random) {
  const auto [route, program] = text.split('\n');
  if (!route.starts_with("// ") || random.oneIn(12))
    return randomRoute(random) + randomProgram(random);
  if (random.oneIn(3))
    return randomRoute(random) + program.str();
  return route.str() + "\n" + changeWord(program, random);
}

static Error runPasses(mlir::ModuleOp module, StringRef pipeline,
                       const std::string &diagnostics) {
  summa::registerPasses();
  mlir::registerCanonicalizerPass();
  mlir::registerCSEPass();
  for (const StringRef pass : llvm::split(pipeline, ',')) {
    mlir::PassManager passes(module->getName());
    passes.enableVerifier(false);
    require(succeeded(mlir::parsePassPipeline(pass, passes)),
            pass + " is a pass");
    if (failed(passes.run(module))) {
      require(!diagnostics.empty(), pass + " says why it fails");
      return llvm::createStringError(diagnostics);
    }
    require(succeeded(mlir::verify(module)),
            pass + " leaves a valid module: " + diagnostics);
  }
  return Error::success();
}

/// Small arguments, in which a vector of integers is a list of offsets.
static Error interpret(const Program &program) {
  constexpr int64_t kMostElements = 1 << 14;
  bool isSmall = true;
  program.function().walk([&](mlir::Operation *op) {
    for (const mlir::Type type : op->getOperandTypes())
      if (const auto shaped = dyn_cast<mlir::RankedTensorType>(type)) {
        double count = 1;
        for (const int64_t extent : shaped.getShape())
          count *= std::max<int64_t>(extent, 2);
        isSmall &= count <= kMostElements;
      }
  });
  const auto executable =
      llvm::cantFail(findTarget("reference")).compile(program.function(), {});
  if (!executable)
    return makeError("the interpreter refuses the program");
  Tensors inputs;
  for (const Port &port : program.signature().inputs) {
    Shape shape(port.shape.begin(), port.shape.end());
    llvm::replace(shape, mlir::ShapedType::kDynamic, int64_t{2});
    if (!isSmall || countElements(shape).value_or(INT64_MAX) > kMostElements)
      return Error::success();
    const Tensor &input = inputs.emplace_back(filled(port.type, shape, 0));
    if (input.rank() == 1 && shape[0] > 1 && inputs[0].rank() > 0)
      fill(input, 1, shape[0] - 1, inputs[0].shape()[0]);
  }
  auto call = executable->prepare(inputs, nullptr);
  return call ? (*call)->run() : call.takeError();
}

static Error finish(const Program &program, StringRef end) {
  if (end == "reference")
    return interpret(program);
  if (end == "tosa")
    return succeeded(compileToTosa(program.function()))
               ? Error::success()
               : makeError("TOSA refuses the program");
#if SUMMA_BUILD_IMPORTERS
  if (end == "onnx")
    return exportOnnx(program.function(), {}, {"-"}).takeError();
#endif
  llvm::Expected<const Target &> target = findTarget(end);
  if (!target)
    return target.takeError();
  return target->emit(program.function(), {"", OutputKind::Object, "fuzzed_"})
      .takeError();
}

Error fuzzProgram(StringRef bytes) {
  StringRef route = bytes.split('\n').first;
  if (!route.consume_front("// "))
    return makeError("expected a route on the first line");
  const auto [pipeline, end] = route.split(" > ");
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  Session session(stream);
  llvm::Expected<Model> model =
      session.load(llvm::MemoryBuffer::getMemBufferCopy(bytes, "input"), {});
  if (!model)
    return withContext(diagnostics, model.takeError());
  if (Error error = runPasses(*model->module, pipeline, diagnostics))
    return error;

  // The last function is the one that a pass added, if any did.
  const auto functions =
      llvm::to_vector(model->module->getOps<mlir::func::FuncOp>());
  if (functions.empty())
    return Error::success();
  mlir::func::FuncOp last = functions.back();
  auto program = Program::parse(llvm::MemoryBuffer::getMemBufferCopy(
                                    llvm::to_string(*model->module), "passed"),
                                last.getName(), stream);
  Error error = program ? finish(**program, end) : program.takeError();
  return withContext(diagnostics, std::move(error));
}

} // namespace summa::test
