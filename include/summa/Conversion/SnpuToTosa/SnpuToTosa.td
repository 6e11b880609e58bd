//===- SnpuToTosa.td - The export to TOSA ------------------*- tablegen -*-===//

#ifndef SUMMA_CONVERSION_SNPUTOTOSA_SNPUTOTOSA_TD
#define SUMMA_CONVERSION_SNPUTOTOSA_SNPUTOTOSA_TD

include "mlir/Pass/PassBase.td"

def SnpuToTosaPass : Pass<"snpu-to-tosa", "::mlir::ModuleOp"> {
  let summary = "Convert snpu with static shapes to TOSA 1.0";
  let description = [{
    Rewrites each function of the module in TOSA 1.0 ops alone, and gives the
    module the target that `--tosa-validate` needs. A function that has checks
    returns their outcome as one more result. What TOSA 1.0 cannot express is
    an error that names it. docs/tosa.md gives the signature of an export.
  }];
  let dependentDialects = ["::mlir::tosa::TosaDialect"];
}

#endif // SUMMA_CONVERSION_SNPUTOTOSA_SNPUTOTOSA_TD
