//===- Check.cpp - The pass that checks a program against a chip ----------===//

#include "summa/Dialect/Snpu/Transforms/Check.h"

#include "Dialect/Snpu/Transforms/Check/Limits.h"

using namespace mlir;

namespace summa::snpu {
namespace {

class CheckPass : public PassWrapper<CheckPass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPass)

  explicit CheckPass(std::optional<npu::Description> chip)
      : chip(std::move(chip)) {}
  CheckPass(const CheckPass &other) : PassWrapper(other), chip(other.chip) {}

  StringRef getName() const override { return "SnpuCheckPass"; }
  StringRef getArgument() const override { return "snpu-check"; }
  StringRef getDescription() const override {
    return "Report every op that does not fit a chip";
  }

  LogicalResult initialize(MLIRContext *context) override {
    if (chip)
      return success();
    Location nowhere = UnknownLoc::get(context);
    if (chipName.empty())
      return emitError(nowhere, "expected a chip, as in "
                                "--snpu-check=npu=NAME|FILE.json, found none");
    llvm::Expected<npu::Description> loaded = npu::loadDescription(chipName);
    if (!loaded)
      return emitError(nowhere, llvm::toString(loaded.takeError()));
    chip = std::move(*loaded);
    return success();
  }

  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (const check::Violation &violation :
           check::findViolations(op, *chip)) {
        emitError(op->getLoc())
            << "'" << op->getName() << "' op does not fit " << chip->name
            << ": " << violation.key << ": expected " << violation.expected
            << ", found " << violation.found;
        signalPassFailure();
      }
    });
    markAllAnalysesPreserved();
  }

private:
  Option<std::string> chipName{
      *this, "npu",
      llvm::cl::desc("A built-in chip, or a JSON file that describes one")};
  std::optional<npu::Description> chip;
};

} // namespace

std::unique_ptr<Pass> createCheckPass(npu::Description chip) {
  return std::make_unique<CheckPass>(std::move(chip));
}

std::unique_ptr<Pass> createCheckPass() {
  return std::make_unique<CheckPass>(std::nullopt);
}

} // namespace summa::snpu
