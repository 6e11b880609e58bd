//===- FitToNpu.cpp - From a loaded program to one that fits a chip -------===//

#include "Driver/FitToNpu.h"

#include "Dialect/Snpu/Transforms/Legalize/PinShapes.h"
#include "Support/Error.h"
#include "summa/Dialect/Snpu/Transforms/Check.h"
#include "summa/Dialect/Snpu/Transforms/Legalize.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace summa;

static std::string namesOf(const Program &program) {
  return llvm::join(llvm::map_range(program.functions(),
                                    [](func::FuncOp function) {
                                      return "@" + function.getName().str();
                                    }),
                    ", ");
}

static llvm::Error legalize(const Program &program, const NpuOptions &options) {
  func::FuncOp function = program.function();
  llvm::Expected<npu::Description> chip = npu::loadDescription(options.npu);
  if (!chip)
    return chip.takeError();
  if (!options.pads)
    chip->align = 1;
  PassManager passes(function.getContext());
  passes.addPass(snpu::createLegalizePass(
      {*chip, /*shapes=*/{}, options.maxLength, options.remarks}));
  passes.addPass(snpu::createCheckPass(*chip));
  if (failed(passes.run(function->getParentOp())))
    return makeError("cannot fit {0} to the chip '{1}'", namesOf(program),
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
    if (!llvm::is_contained(program.functions(), dyn_cast<func::FuncOp>(op))) {
      op.dropAllUses();
      op.erase();
    }
  if (!program.isPinned() && failed(snpu::legalize::pinShapes(
                                 function->getParentOp(), options.shapes)))
    return makeError("cannot pin the shapes of {0}", namesOf(program));
  if (!options.npu.empty())
    if (llvm::Error error = legalize(program, options))
      return error;
  return program.updateSignature();
}
