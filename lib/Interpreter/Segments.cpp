//===- Segments.cpp - What both dialects do with segments -----------------===//

#include "Interpreter/Segments.h"

#include "Interpreter/Checks.h"
#include "Interpreter/Folds.h"
#include "Interpreter/Loops.h"

using namespace summa;
using namespace summa::interpreter;
using llvm::Expected;

Expected<Tensor> interpreter::allocatePerSegment(ElementType type,
                                                 const Tensor &input,
                                                 const Tensor &offsets) {
  if (llvm::Error error = checkOffsets(offsets, input.shape().front()))
    return error;
  return Tensor::allocate(type,
                          withRows(input.shape(), offsets.elementCount() - 1));
}

Expected<Results> interpreter::maxOfSegments(mlir::Operation *op,
                                             const Tensor &input,
                                             const Tensor &offsets,
                                             long double ifEmpty) {
  Results results;
  for (const mlir::Value result : op->getResults()) {
    Expected<Tensor> tensor = allocatePerSegment(
        results.empty() ? input.type() : elementTypeOf(result), input, offsets);
    if (!tensor)
      return tensor.takeError();
    results.push_back(*tensor);
  }
  const bool withIndex = results.size() == 2;
  if (withIndex)
    if (llvm::Error error =
            checkIndexHolds(results[1].type(), input.shape().front()))
      return error;

  foldSegments(offsets, rowWidth(results[0]), FirstMax(input),
               [&](int64_t i, const Segment &segment, const FirstMax &max) {
                 const bool empty = segment.length() == 0;
                 if (empty)
                   setNumber(results[0], i, ifEmpty);
                 else
                   copyElements(results[0], i, input, max.element());
                 if (withIndex)
                   results[1].setInt(i, empty ? -1
                                              : segment.begin + max.position());
               });
  return results;
}
