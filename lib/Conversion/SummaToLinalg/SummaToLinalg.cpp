//===- SummaToLinalg.cpp - The lowering to linalg -------------------------===//

#include "summa/Conversion/SummaToLinalg/SummaToLinalg.h"

#include "Conversion/SummaToLinalg/Patterns.h"
#include "Support/Reshape.h"
#include "summa/Conversion/SummaToSnpu/SummaToSnpu.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace summa;
using namespace summa::tolinalg;

void summa::populateSnpuToLinalgPatterns(RewritePatternSet &patterns) {
  populateDensePatterns(patterns);
  populateSegmentPatterns(patterns);
  populateCheckPatterns(patterns);
}

void summa::populateSummaToLinalgPatterns(RewritePatternSet &patterns) {
  populateSummaToSnpuPatterns(patterns);
  populateSnpuToLinalgPatterns(patterns);
  populateUpstreamPatterns(patterns);
}

/// Erases the splats that became scalars, and the extents that no check needed.
static void eraseLeftovers(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->use_empty() &&
        isa<arith::ConstantOp, arith::SubIOp, quant::StorageCastOp,
            tensor::DimOp, tensor::SplatOp>(op))
      op->erase();
  });
}

namespace {
struct SummaToLinalgPass : PassWrapper<SummaToLinalgPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SummaToLinalgPass)

  StringRef getName() const override { return "SummaToLinalgPass"; }
  StringRef getArgument() const override { return "summa-to-linalg"; }
  StringRef getDescription() const override {
    return "Lower summa and snpu ops to linalg on tensors";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    createSummaToSnpuPass()->getDependentDialects(registry);
    registry.insert<cf::ControlFlowDialect, linalg::LinalgDialect,
                    quant::QuantDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    if (failed(verifyReshapes(getOperation())))
      return signalPassFailure();
    OpPassManager toSnpu(getOperation()->getName());
    toSnpu.addPass(createSummaToSnpuPass());
    if (failed(runPipeline(toSnpu, getOperation())))
      return signalPassFailure();

    ConversionTarget target(getContext());
    target.addIllegalDialect<snpu::SnpuDialect>();
    target.markUnknownOpDynamicallyLegal(
        [](Operation *op) { return !isLoweredUpstreamOp(op); });
    RewritePatternSet patterns(&getContext());
    populateSnpuToLinalgPatterns(patterns);
    populateUpstreamPatterns(patterns);
    ConversionConfig config;
    config.allowPatternRollback = false;
    config.foldingMode = DialectConversionFoldingMode::Never;
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns), config)))
      return signalPassFailure();
    eraseLeftovers(getOperation());
  }
};
} // namespace

std::unique_ptr<Pass> summa::createSummaToLinalgPass() {
  return std::make_unique<SummaToLinalgPass>();
}
