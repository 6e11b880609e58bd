//===- Compile.cpp - What summa-compile does ------------------------------===//

#include "Driver/Compile.h"

#include "Execution/Error.h"
#include "Support/Tool.h"
#include "Target/Tosa/TosaTarget.h"
#include "TensorIO/OutputFiles.h"

using namespace summa;
using llvm::Error;

Error summa::compileProgram(const CompileOptions &options) {
  if (options.target != "tosa")
    return makeError("expected --target=tosa, found '{0}'", options.target);
  auto program = Program::load(options.program, options.entry, llvm::errs());
  if (!program)
    return program.takeError();
  if (Error error = fitToNpu(**program, options.npu.orChip("tosa")))
    return error;
  mlir::func::FuncOp function = (*program)->function();
  const mlir::FailureOr<std::string> file = compileToTosa(function);
  if (failed(file))
    return makeError("cannot compile @{0} for the target 'tosa'",
                     function.getName());
  if (options.output == "-") {
    llvm::outs() << *file;
    return flushStandardOutput();
  }
  const auto write = [&](llvm::raw_ostream &stream) {
    stream << *file;
    return Error::success();
  };
  return replaceFiles({{options.output, write}});
}
