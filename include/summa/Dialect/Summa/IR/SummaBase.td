//===- SummaBase.td - The graph dialect --------------------*- tablegen -*-===//

#ifndef SUMMA_DIALECT_SUMMA_IR_SUMMABASE_TD
#define SUMMA_DIALECT_SUMMA_IR_SUMMABASE_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Summa_Dialect : Dialect {
  let name = "summa";
  let cppNamespace = "::summa";
  let summary = "Reductions and their gradients, as a framework states them";
  let description = [{
    `--summa-to-snpu` lowers every op here to [`snpu`](snpu.md). These rules
    hold for all of them:

    - **Tensors** have rank 32 at most and no encoding. Any extent may be
      dynamic or zero. The product of a tensor's nonzero static extents fits
      i64.
    - **Shapes match** when their ranks are equal and so is each pair of static
      extents. Where one of a pair is dynamic, the two are compared at run
      time.
    - **Axes** lie in [-rank, rank), in any order, and none is named twice. A
      negative axis counts from the end.
    - **The reduced shape** is that of `x` without the reduced axes, or with 1
      in their place if they are kept. If no dimension is left, both
      `tensor<1xT>` and `tensor<T>` verify; builders infer the first.
    - **The accumulator** is f32 for f16, bf16 and f32, and f64 for f64.
      Integers add as if in i64.
    - **A quantized `x`** may give a result of any quantized type: a
      *requantization*. Each zero point lies in its storage type, and the scale
      of `x` is at most 2^24 times the result's. The result saturates, is within
      one step of the exact value, and has the same bits on every target. A
      mean of no elements is a run-time error.
    - **An op that may fail at run time has a side effect**, so it stays even
      when its results are unused. An op whose operands rule out every failure
      is pure.
    - **Folding** keeps every run-time error and every integer result. A folded
      float is as accurate as a computed one, but its last bits, and the sign
      of a zero, may differ from a target's.

    A verifier's message ends with the number of the constraint that was
    broken, such as (C2). The dialect's bytecode is at version 1; a file of a
    later version is refused.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::quant::QuantDialect",
    "::mlir::tensor::TensorDialect"
  ];
  let hasConstantMaterializer = 1;
}

def Summa_PoolType : I32EnumAttr<"PoolType", "pool type", [
    I32EnumAttrCase<"Average", 0, "AVERAGE">,
    I32EnumAttrCase<"Sum", 1, "SUM">,
    I32EnumAttrCase<"Sqrt", 2, "SQRT">,
    I32EnumAttrCase<"Max", 3, "MAX">,
    I32EnumAttrCase<"First", 4, "FIRST">,
    I32EnumAttrCase<"Last", 5, "LAST">]> {
  let cppNamespace = "::summa";
}

class Summa_Op<string mnemonic> : Op<Summa_Dialect, mnemonic, [
    InferTypeOpAdaptorWithIsCompatible,
    DeclareOpInterfaceMethods<ConditionallySpeculatable>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface,
                              ["reifyResultShapes"]>]> {
  let hasVerifier = 1;
  let hasCanonicalizer = 1;

  let extraClassDeclaration = [{
    /// False if the types and constant operands rule out a run-time error.
    bool mayFail();
  }];
  let extraClassDefinition = [{
    void $cppClass::getEffects(
        ::llvm::SmallVectorImpl<::mlir::MemoryEffects::EffectInstance>
            &effects) {
      if (mayFail())
        effects.emplace_back(::mlir::MemoryEffects::Write::get());
    }
    ::mlir::Speculation::Speculatability $cppClass::getSpeculatability() {
      return mayFail() ? ::mlir::Speculation::NotSpeculatable
                       : ::mlir::Speculation::Speculatable;
    }
  }];
}

#endif // SUMMA_DIALECT_SUMMA_IR_SUMMABASE_TD
