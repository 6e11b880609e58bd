//===- SummaToSnpu.td - The lowering to snpu ---------------*- tablegen -*-===//

#ifndef SUMMA_CONVERSION_SUMMATOSNPU_SUMMATOSNPU_TD
#define SUMMA_CONVERSION_SUMMATOSNPU_SUMMATOSNPU_TD

include "mlir/Pass/PassBase.td"

def SummaToSnpuPass : Pass<"summa-to-snpu"> {
  let summary = "Lower summa ops to snpu";
  let description = [{
    Replaces every `summa` op with `snpu` ops and the upstream ops that targets
    run. What a `summa` op checks at run time becomes an `snpu.check` or an
    `snpu.check_offsets`. Constant offsets that are wrong are an error of the
    pass. Other ops are left as they are, and each new op has the location of
    the one it stands for.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect",
    "::mlir::tensor::TensorDialect",
    "::summa::snpu::SnpuDialect"
  ];
}

#endif // SUMMA_CONVERSION_SUMMATOSNPU_SUMMATOSNPU_TD
