//===- FitToNpu.cpp - From a loaded program to one that fits a chip -------===//

#include "Driver/FitToNpu.h"

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"
#include "Execution/Error.h"
#include "summa/Dialect/Snpu/Transforms/Check.h"
#include "summa/Dialect/Snpu/Transforms/Legalize.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace summa;

static llvm::Error legalize(func::FuncOp function, const NpuOptions &options) {
  llvm::Expected<npu::Description> chip = npu::loadDescription(options.npu);
  if (!chip)
    return chip.takeError();
  PassManager passes(function.getContext());
  passes.addPass(snpu::createLegalizePass(
      {*chip, /*shapes=*/{}, options.maxLength, options.remarks}));
  passes.addPass(snpu::createCheckPass(*chip));
  if (failed(passes.run(function->getParentOp())))
    return makeError("cannot fit @{0} to the chip '{1}'", function.getName(),
                     chip->name);
  return llvm::Error::success();
}

llvm::Error summa::fitToNpu(Program &program, const NpuOptions &options) {
  if (options.npu.empty() && options.maxLength)
    return makeError("expected --npu beside --max-length, found none");
  if (options.npu.empty() && options.shapes.empty())
    return llvm::Error::success();

  // Calls have been inlined, so the rest of the module need not fit.
  func::FuncOp function = program.function();
  for (Operation &op : llvm::make_early_inc_range(*function->getBlock()))
    if (&op != function) {
      op.dropAllUses();
      op.erase();
    }
  if (failed(snpu::legalize::pinShapes(function, options.shapes)))
    return makeError("cannot pin the shapes of @{0}", function.getName());
  if (!options.npu.empty())
    if (llvm::Error error = legalize(function, options))
      return error;
  return program.updateSignature();
}
