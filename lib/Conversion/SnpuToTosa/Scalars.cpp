//===- Scalars.cpp - Scalars, which the export computes itself ------------===//

#include "Conversion/SnpuToTosa/Exporter.h"
#include "Interpreter/OpTable.h"
#include "Support/Error.h"

using namespace mlir;
using namespace summa;
using namespace summa::totosa;

static llvm::Expected<Tensor> evaluateDim(Exporter &e, tensor::DimOp op) {
  ArrayRef<int64_t> shape = getShapeOf(op.getSource());
  const int64_t dim = e.integerOf(op.getIndex());
  if (dim < 0 || dim >= std::ssize(shape))
    return makeError("expected a dimension in [0, {0}), found {1}",
                     shape.size(), dim);
  llvm::Expected<Tensor> extent = Tensor::allocate(ElementType::I64, {});
  if (extent)
    extent->setInt(0, shape[dim]);
  return extent;
}

/// MLIR's folders leave alone what rounds, and what snpu alone defines.
static llvm::Expected<Tensor> interpret(Exporter &e, Operation *op) {
  static const interpreter::OpTable table = [] {
    interpreter::OpTable arithmetic;
    interpreter::addArithmeticOps(arithmetic);
    return arithmetic;
  }();
  const interpreter::OpTable::Evaluator *evaluate = table.find(op);
  if (!evaluate)
    return makeError("it is not among the ops that targets run");
  if (Type type = op->getResult(0).getType();
      !type.isIndex() && !toElementType(type))
    return makeError("targets do not compute on {0}", type);
  auto results = (*evaluate)(
      op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
        return e.scalars.at(operand);
      }));
  if (!results)
    return results.takeError();
  return results->front();
}

LogicalResult totosa::evaluateScalar(Exporter &e, Operation *op) {
  auto dim = dyn_cast<tensor::DimOp>(op);
  llvm::Expected<Tensor> scalar = dim ? evaluateDim(e, dim) : interpret(e, op);
  if (!scalar)
    return refuse(op) << llvm::toString(scalar.takeError());
  e.scalars.try_emplace(op->getResult(0), std::move(*scalar));
  return success();
}
