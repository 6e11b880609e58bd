//===- Constraint.cpp - The numbered rules of verifiers -------------------===//

#include "Support/Constraint.h"

#include "Support/Limits.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace summa {

/// Zeros are left out so that every subset of the extents has a product too.
static bool hasCountableExtents(ArrayRef<int64_t> shape) {
  int64_t product = 1;
  return llvm::none_of(shape, [&](int64_t extent) {
    return extent > 0 && llvm::MulOverflow(product, extent, product);
  });
}

static std::optional<std::string> findExceededLimit(RankedTensorType type) {
  if (type.getShape().size() > kMaxRank)
    return llvm::formatv("expected a rank of at most {0}, found rank {1}",
                         kMaxRank, type.getRank());
  if (type.getEncoding())
    return llvm::formatv("expected a tensor without an encoding, found {0}",
                         Type(type));
  if (!hasCountableExtents(type.getShape()))
    return "expected extents whose product fits i64, found " +
           formatShape(type.getShape());
  return std::nullopt;
}

bool isWithinTensorLimits(RankedTensorType type) {
  return !findExceededLimit(type);
}

static bool verifyLimits(Operation *op, bool allowsEncodings) {
  auto verify = [&](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (tensor && allowsEncodings)
      tensor = tensor.dropEncoding();
    auto exceeded = tensor ? findExceededLimit(tensor) : std::nullopt;
    if (exceeded)
      op->emitOpError(*exceeded);
    return !exceeded;
  };
  return llvm::all_of(op->getOperandTypes(), verify) &&
         llvm::all_of(op->getResultTypes(), verify);
}

bool verifyTensorLimits(Operation *op) {
  return verifyLimits(op, /*allowsEncodings=*/false);
}

bool verifySizeLimits(Region &body) {
  return llvm::all_of(body.getOps(), [](Operation &op) {
    return verifyLimits(&op, /*allowsEncodings=*/true);
  });
}

std::string formatShape(ArrayRef<int64_t> shape) {
  auto format = [](int64_t extent) {
    return ShapedType::isDynamic(extent) ? "?" : std::to_string(extent);
  };
  return "[" + llvm::join(llvm::map_range(shape, format), ", ") + "]";
}

bool Constraint::hasElementType(StringRef name, Value tensor,
                                Type expected) const {
  Type found = getElementTypeOrSelf(tensor);
  return holds(found == expected, name, " to have element type ", expected,
               ", found ", found);
}

bool Constraint::hasShape(StringRef name, Value tensor,
                          ArrayRef<int64_t> expected) const {
  ArrayRef<int64_t> found = getShapeOf(tensor);
  return found == expected ||
         holds(false, name, " to have shape ", formatShape(expected),
               ", found ", formatShape(found));
}

bool Constraint::matchesShape(StringRef name, Value tensor,
                              ArrayRef<int64_t> expected) const {
  return succeeded(verifyCompatibleShape(getShapeOf(tensor), expected)) ||
         hasShape(name, tensor, expected);
}

bool Constraint::hasRows(StringRef name, Value tensor) const {
  return holds(!getShapeOf(tensor).empty(), name,
               " to have rank 1 or more, found rank 0");
}

bool Constraint::hasAnOffset(Value offsets) const {
  return holds(getShapeOf(offsets).front() != 0,
               "at least one offset, found none");
}

bool Constraint::canHoldRows(Value index, Value input) const {
  int64_t rows = getShapeOf(input).front();
  return holds(ShapedType::isDynamic(rows) || rows <= getRowLimit(index),
               "at most ", getRowLimit(index), " rows for an index of type ",
               getElementTypeOrSelf(index), ", found ", rows);
}

} // namespace summa
