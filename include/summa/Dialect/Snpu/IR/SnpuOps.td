//===- SnpuOps.td - Ops of the NPU dialect -----------------*- tablegen -*-===//

#ifndef SUMMA_DIALECT_SNPU_IR_SNPUOPS_TD
#define SUMMA_DIALECT_SNPU_IR_SNPUOPS_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Snpu_Dialect : Dialect {
  let name = "snpu";
  let cppNamespace = "::summa::snpu";
}

class Snpu_Op<string mnemonic, list<Trait> traits = []>
    : Op<Snpu_Dialect, mnemonic, traits>;

def Snpu_SegmentKind : I32EnumAttr<"SegmentKind", "segment reduction", [
    I32EnumAttrCase<"Sum", 0, "sum">, I32EnumAttrCase<"Max", 1, "max">]> {
  let cppNamespace = "::summa::snpu";
}

// The result's element type is the accumulator. Axes ascend, in [0, rank).
def Snpu_ReduceSumOp : Snpu_Op<"reduce_sum", [Pure]> {
  let arguments = (ins AnyRankedTensor:$input, DenseI64ArrayAttr:$axes,
                       UnitAttr:$keep_dims);
  let results = (outs AnyRankedTensor:$result);
}

// input * filter + bias in the input's type, then narrowed to the result's.
// Filter and bias each have the input's rank (axis plays no part), or match
// the dimensions that start at `axis`.
def Snpu_ScaleOp : Snpu_Op<"scale", [Pure]> {
  let arguments = (ins AnyRankedTensor:$input, AnyRankedTensor:$filter,
                       Optional<AnyRankedTensor>:$bias, I64Attr:$axis);
  let results = (outs AnyRankedTensor:$result);
}

// offsets[s + 1] - offsets[s], in the offsets' element type.
def Snpu_SegmentLengthsOp : Snpu_Op<"segment_lengths", [Pure]> {
  let arguments = (ins AnyRankedTensor:$offsets);
  let results = (outs AnyRankedTensor:$result);
}

// Reduces rows offsets[s] to offsets[s + 1] of the input. A sum's result type
// is its accumulator; a max keeps the type and may give the absolute row (i32
// or i64). An empty segment gives the identity (0, -inf, the least integer)
// and index -1.
def Snpu_SegmentReduceOp : Snpu_Op<"segment_reduce", [Pure]> {
  let arguments = (ins Snpu_SegmentKind:$kind, AnyRankedTensor:$input,
                       AnyRankedTensor:$offsets);
  let results = (outs AnyRankedTensor:$result,
                      Optional<AnyRankedTensor>:$index);
}

// Row r of the result, which has `rows` rows, is row s of the input, where
// offsets[s] <= r < offsets[s + 1].
def Snpu_SegmentBroadcastOp : Snpu_Op<"segment_broadcast", [Pure]> {
  let arguments = (ins AnyRankedTensor:$input, AnyRankedTensor:$offsets,
                       Index:$rows);
  let results = (outs AnyRankedTensor:$result);
}

// Row i of the result is row indices[i] of the input (indices has rank 1, i32
// or i64), or zeros where the input has no such row.
def Snpu_GatherOp : Snpu_Op<"gather", [Pure]> {
  let arguments = (ins AnyRankedTensor:$input, AnyRankedTensor:$indices);
  let results = (outs AnyRankedTensor:$result);
}

// Input dimension i becomes result dimension dims[i] (ascending). A static
// extent of 1 repeats; any other must equal the result's. `sizes` holds one
// value per dynamic dimension of the result.
def Snpu_BroadcastOp : Snpu_Op<"broadcast", [Pure]> {
  let arguments = (ins AnyRankedTensor:$input, DenseI64ArrayAttr:$dims,
                       Variadic<Index>:$sizes);
  let results = (outs AnyRankedTensor:$result);
}

// Each element (i32 or i64) is its own position along `dim`.
def Snpu_IotaOp : Snpu_Op<"iota", [Pure]> {
  let arguments = (ins I64Attr:$dim, Variadic<Index>:$sizes);
  let results = (outs AnyRankedTensor:$result);
}

// Fails the call unless `condition` (i1, or a tensor of i1) holds everywhere.
// {0} to {3} in the message stand for `values`: integer or index scalars, or,
// beside a tensor condition, also integer tensors of its shape, read at the
// first failing element.
def Snpu_CheckOp : Snpu_Op<"check", [MemoryEffects<[MemWrite]>]> {
  let arguments = (ins AnyType:$condition, StrAttr:$message,
                       Variadic<AnyType>:$values);
}

// Fails the call unless the offsets start at 0, never decrease and end at
// `rows`.
def Snpu_CheckOffsetsOp : Snpu_Op<"check_offsets", [MemoryEffects<[MemWrite]>]> {
  let arguments = (ins AnyRankedTensor:$offsets, Index:$rows);
}

#endif // SUMMA_DIALECT_SNPU_IR_SNPUOPS_TD
