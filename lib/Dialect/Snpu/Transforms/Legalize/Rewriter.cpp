//===- Rewriter.cpp - Replacing one op that does not fit ------------------===//

#include "Dialect/Snpu/Transforms/Legalize/Rewriter.h"

#include "Dialect/Snpu/Transforms/Legalize/Misfit.h"
#include "Support/Constraint.h"

using namespace mlir;

namespace summa::snpu::legalize {

Rewriter::Rewriter(Session &session, Operation *op, std::string reason)
    : TensorBuilder(op), chip(session.chip), maxLength(session.maxLength),
      session(session), op(op), reason(std::move(reason)) {}

LogicalResult Rewriter::replace(ValueRange values, StringRef action) {
  if (session.remarks &&
      session.reported.emplace(getLoc().getAsOpaquePointer(), action).second)
    mlir::emitRemark(getLoc()) << op->getName().getStringRef() << ": " << action
                               << " (" << reason << ")";
  op->replaceAllUsesWith(values);
  op->erase();
  return success();
}

static StringRef getName(Refusal refusal) {
  switch (refusal) {
  case Refusal::UnlistedType:
    return "unlisted element type";
  case Refusal::UnpinnedShape:
    return "unpinned shape";
  case Refusal::UnpinnedLength:
    return "unpinned length";
  case Refusal::PaddingCap:
    return "padding cap";
  case Refusal::IntegerOverflow:
    return "integer overflow";
  case Refusal::TooLarge:
    return "tensor too large";
  }
  llvm_unreachable("unknown refusal");
}

LogicalResult Rewriter::report(Refusal refusal, StringRef detail) {
  return mlir::emitError(getLoc())
         << "cannot fit " << op->getName().getStringRef() << " to '"
         << chip->name << "': " << getName(refusal) << ": " << detail << " ("
         << reason << ")";
}

LogicalResult Rewriter::refuseShape(ArrayRef<int64_t> shape) {
  return refuse(Refusal::TooLarge,
                "no shape within max_rank {0}{1} holds {2} for this op",
                chip.getMaxRank(),
                chip->maxExtent
                    ? " and max_extent " + std::to_string(*chip->maxExtent)
                    : "",
                formatShape(shape));
}

LogicalResult Rewriter::requireStatic(Operation *user) {
  for (RankedTensorType tensor : getTensorTypes(user)) {
    if (!tensor.hasStaticShape())
      return refuse(Refusal::UnpinnedShape,
                    "expected static extents, found {0}; pin the arguments "
                    "with --shape=NAME=1x3x224x224",
                    tensor);
    // Leaves room for any padding, so that no count of elements overflows.
    constexpr uint64_t mostElements = uint64_t{1} << 40;
    uint64_t count = 1;
    for (uint64_t extent : tensor.getShape())
      count = llvm::SaturatingMultiply(count, extent);
    if (count > mostElements)
      return refuse(Refusal::IntegerOverflow,
                    "expected at most 2^40 elements, found {0}", tensor);
  }
  return success();
}

LogicalResult Rewriter::requireIndexable(int64_t count) {
  if (llvm::isInt<32>(count))
    return success();
  return refuse(Refusal::IntegerOverflow,
                "expected positions that fit i32, found {0}", count);
}

} // namespace summa::snpu::legalize
