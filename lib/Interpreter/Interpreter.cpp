//===- Interpreter.cpp - The reference interpreter ------------------------===//

#include "Interpreter/Interpreter.h"

#include "Execution/Signature.h"
#include "Interpreter/Checks.h"
#include "Interpreter/OpTable.h"
#include "Support/Error.h"
#include "Support/Reshape.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/OwningOpRef.h"

using namespace mlir;
using namespace summa;
using namespace summa::interpreter;

static const OpTable &opTable() {
  static const OpTable table = [] {
    OpTable ops;
    addSummaOps(ops);
    addMapOps(ops);
    addSnpuOps(ops);
    addArithmeticOps(ops);
    addTensorOps(ops);
    return ops;
  }();
  return table;
}

static bool isSupported(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return !tensor.getEncoding() && toElementType(tensor.getElementType());
  return type.isIndex() || toElementType(type);
}

/// The form that an op of the table must have and lacks, or null.
static const char *missingForm(Operation *op) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op);
      constant &&
      !isa<IntegerAttr, FloatAttr, DenseElementsAttr>(constant.getValue()))
    return "a number or a dense<...> value";
  if (auto truncate = dyn_cast<arith::TruncFOp>(op);
      truncate && truncate.getRoundingmode().value_or(
                      arith::RoundingMode::to_nearest_even) !=
                      arith::RoundingMode::to_nearest_even)
    return "rounding to nearest even";
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
      slice && (!slice.hasUnitStride() ||
                slice.getType().getRank() != slice.getSourceType().getRank()))
    return "strides of 1 and no dropped dimension";
  if (auto reshape = dyn_cast<tensor::ReshapeOp>(op);
      reshape && !isShapeList(reshape.getShape()))
    return "a shape that is a constant or a tensor.from_elements";
  return nullptr;
}

static LogicalResult checkSupported(Operation *op) {
  if (!opTable().find(op))
    return op->emitOpError("is not an op that Summa can run");
  if (const char *form = missingForm(op))
    return op->emitOpError("can be run only with ") << form;
  for (const Type type : op->getResultTypes()) {
    if (!isSupported(type) &&
        !(isOnlyAShape(op) && getElementTypeOrSelf(type).isIndex()))
      return op->emitOpError("must give an index, or a scalar or ranked tensor "
                             "of ")
             << kElementTypeNames << ", but gives " << type;
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor && tensor.getShape().size() > kMaxRank)
      return op->emitOpError("gives a tensor of rank ")
             << tensor.getRank() << ", but the limit is rank " << kMaxRank;
  }
  return success();
}

/// Evaluates one op, and holds its results to their declared extents.
static llvm::Expected<Results> evaluate(Operation *op, Operands operands) {
  llvm::Expected<Results> results = (*opTable().find(op))(op, operands);
  if (!results)
    return results;
  for (auto [type, result] : llvm::zip_equal(op->getResultTypes(), *results))
    if (auto tensor = dyn_cast<RankedTensorType>(type))
      if (llvm::Error error =
              checkShape("the result", result, tensor.getShape()))
        return error;
  return results;
}

namespace {

class Interpreter final : public Executable {
public:
  Interpreter(func::FuncOp original, Signature signature)
      : function(original.clone()), body(function->front()),
        signature(std::move(signature)) {
    for (Operation &op : body)
      for (const Value operand : op.getOperands())
        lastUser[operand] = &op;
  }

  llvm::Expected<std::unique_ptr<Call>>
  prepare(ArrayRef<Tensor> inputs, SummaThreadPool *) const override;

  int64_t kernelCount() const override {
    return llvm::count_if(body, [](Operation &op) {
      return llvm::any_of(op.getResultTypes(), llvm::IsaPred<TensorType>) &&
             !isa<tensor::CastOp, tensor::CollapseShapeOp,
                  tensor::ExpandShapeOp, tensor::ReshapeOp>(op);
    });
  }

  llvm::Expected<Results> run(ArrayRef<Tensor> inputs) const {
    llvm::DenseMap<Value, Tensor> live;
    const auto define = [&](ValueRange values, ArrayRef<Tensor> tensors) {
      for (auto [value, tensor] : llvm::zip_equal(values, tensors))
        if (!value.use_empty())
          live.try_emplace(value, tensor);
    };
    const auto takeOperands = [&](Operation &op) {
      Results operands;
      for (const Value operand : op.getOperands())
        operands.push_back(live.at(operand));
      for (const Value operand : op.getOperands())
        if (lastUser.at(operand) == &op)
          live.erase(operand);
      return operands;
    };

    define(body.getArguments(), inputs);
    for (Operation &op : body.without_terminator()) {
      llvm::Expected<Results> results = evaluate(&op, takeOperands(op));
      if (!results)
        return withContext(op.getName().getStringRef(), results.takeError());
      define(op.getResults(), *results);
    }
    return takeOperands(body.back());
  }

private:
  OwningOpRef<func::FuncOp> function;
  Block &body;
  Signature signature;
  llvm::DenseMap<Value, Operation *> lastUser;
};

class InterpretedCall final : public Call {
public:
  InterpretedCall(const Interpreter &interpreter, ArrayRef<Tensor> inputs)
      : interpreter(interpreter), inputs(inputs) {}

  llvm::Error run() override {
    results.clear();
    return interpreter.run(inputs).moveInto(results);
  }
  ArrayRef<Tensor> outputs() const override { return results; }
  /// Each op allocates its own results instead.
  int64_t workspaceBytes() const override { return 0; }

private:
  const Interpreter &interpreter;
  SmallVector<Tensor, 4> inputs;
  Results results;
};

} // namespace

llvm::Expected<std::unique_ptr<Call>>
Interpreter::prepare(ArrayRef<Tensor> inputs, SummaThreadPool *) const {
  if (llvm::Error error = signature.checkInputs(inputs))
    return error;
  return std::make_unique<InterpretedCall>(*this, inputs);
}

std::unique_ptr<Executable> summa::createInterpreter(func::FuncOp function) {
  FailureOr<Signature> signature = Signature::of(function);
  if (failed(signature))
    return nullptr;
  for (Operation &op : function.front())
    if (!isa<func::ReturnOp>(op) && failed(checkSupported(&op)))
      return nullptr;
  return std::make_unique<Interpreter>(function, std::move(*signature));
}
