//===- Models.cpp - The fuzzers of Paddle's and ONNX's files --------------===//

#include "Driver/Program.h"
#include "Export/Onnx/Export.h"
#include "Fuzz.h"
#include "Import/Paddle/ImportPaddle.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

namespace summa::test {

/// Imports a graph. Then it writes the whole or the remainder as ONNX, which
/// reads the weights and, for the remainder, partitions.
static llvm::Error fuzzGraph(StringRef bytes, ModelFormat format) {
  static const std::string path = writeScratchFile("");
  const uint64_t choice = llvm::xxh3_64bits(bytes);
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  Session session(stream);
  llvm::Expected<Model> model = session.load(
      llvm::MemoryBuffer::getMemBufferCopy(bytes, path),
      {format, "", {choice & 1 ? Purpose::Run : Purpose::Translate}});
  if (!model)
    return model.takeError();
  require(succeeded(mlir::verify(*model->module)),
          "an imported module is valid: " + llvm::Twine(diagnostics));

  const auto function = model->module->lookupSymbol<mlir::func::FuncOp>("main");
  const bool isRemainder = choice & 2;
  if (isRemainder)
    require(!llvm::errorToBool(cutOutSubgraphs(function)),
            "every model can be partitioned: " + llvm::Twine(diagnostics));
  // The files are not written, and an op may have no equal in ONNX.
  llvm::consumeError(
      exportOnnx(function, model->weights, {"-", isRemainder}).takeError());
  return llvm::Error::success();
}

llvm::Error fuzzPaddleGraph(StringRef bytes) {
  return fuzzGraph(bytes, ModelFormat::Paddle);
}

llvm::Error fuzzOnnx(StringRef bytes) {
  return fuzzGraph(bytes, ModelFormat::Onnx);
}

/// Takes the file for one, two or three matrices, of each type in turn.
llvm::Error fuzzPaddleWeights(StringRef bytes) {
  static mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  mlir::Builder types(&context);
  const std::string path = writeScratchFile(bytes);
  const int64_t any = mlir::ShapedType::kDynamic;
  std::string refusal;
  for (const mlir::Type element : std::initializer_list<mlir::Type>{
           types.getI1Type(), types.getI64Type(), types.getF16Type(),
           types.getF32Type()}) {
    std::vector<WeightArgument> declared;
    for (const StringRef name : {"a", "b", "c"}) {
      declared.push_back(
          {0, name, mlir::RankedTensorType::get({any, any}, element)});
      llvm::Expected<Weights> weights = findPaddleWeights(path, "", declared);
      if (weights)
        return weights->loadAll(declared).takeError();
      refusal = llvm::toString(weights.takeError());
    }
  }
  return llvm::createStringError(refusal);
}

} // namespace summa::test
