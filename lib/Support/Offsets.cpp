//===- Offsets.cpp - What is wrong with offsets ---------------------------===//

#include "Support/Offsets.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace summa {

static DenseIntElementsAttr getConstantOffsets(Value offsets) {
  if (auto cast = offsets.getDefiningOp<tensor::CastOp>())
    offsets = cast.getSource();
  DenseIntElementsAttr constant;
  return matchPattern(offsets, m_Constant(&constant)) ? constant : nullptr;
}

std::optional<std::string> findOffsetsFault(Value offsets, int64_t rows) {
  DenseIntElementsAttr constant = getConstantOffsets(offsets);
  if (!constant)
    return std::nullopt;
  if (constant.empty())
    return "expected at least one offset, found none";

  auto values = constant.getValues<APInt>();
  int64_t previous = values[0].getSExtValue();
  if (previous != 0)
    return llvm::formatv(kWrongFirstOffset, previous);
  // A splat may be far longer than the text that spells it.
  int64_t stored = constant.isSplat() ? 1 : constant.size();
  for (int64_t i = 1; i < stored; ++i) {
    int64_t next = values[i].getSExtValue();
    if (next < previous)
      return llvm::formatv(kDecreasingOffsets, i - 1, previous, next);
    previous = next;
  }
  if (ShapedType::isStatic(rows) && previous != rows)
    return llvm::formatv(kWrongLastOffset, rows, previous);
  return std::nullopt;
}

bool areOffsetsKnownValid(Value offsets, int64_t rows) {
  return ShapedType::isStatic(rows) && getConstantOffsets(offsets) &&
         !findOffsetsFault(offsets, rows);
}

} // namespace summa
