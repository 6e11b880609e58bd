//===- Tensors.td - Tensor types of both dialects ----------*- tablegen -*-===//

#ifndef SUMMA_DIALECT_TENSORS_TD
#define SUMMA_DIALECT_TENSORS_TD

include "mlir/IR/OpBase.td"

def Summa_Quantized
    : Type<CPred<"::summa::isSupportedQuantized($_self)">, "quantized type">;

def Summa_Tensor
    : RankedTensorOf<[F16, BF16, F32, F64, I32, I64, Summa_Quantized]> {
  let summary = "ranked tensor of f16, bf16, f32, f64, i32 or i64, or of a "
                "per-tensor !quant.uniform over i8, u8 or i16";
}

def Summa_FloatTensor : RankedTensorOf<[F16, BF16, F32, F64]> {
  let summary = "ranked tensor of f16, bf16, f32 or f64";
}

def Summa_IndexTensor : RankedTensorOf<[I32, I64]> {
  let summary = "ranked tensor of i32 or i64";
}

def Summa_IndexVector : 1DTensorOf<[I32, I64]> {
  let summary = "rank-1 tensor of i32 or i64";
}

#endif // SUMMA_DIALECT_TENSORS_TD
