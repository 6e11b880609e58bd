//===- Outline.cpp - A function made of some ops of a block ---------------===//

#include "Partition/Outline.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace summa::partition {

bool isCopied(Operation *op) {
  if (isa<arith::ConstantOp, tensor::FromElementsOp, tensor::SplatOp>(op))
    return true;
  return op->getNumResults() > 0 && op->getNumRegions() == 0 &&
         isMemoryEffectFree(op) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<ShapedType>);
}

Piece::Piece(ArrayRef<Operation *> ops) {
  llvm::SetVector<Operation *> members(ops.begin(), ops.end());
  for (size_t next = 0; next < members.size(); ++next)
    for (const Value operand : members[next]->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && isCopied(producer))
        members.insert(producer);
  body.assign(members.begin(), members.end());
  llvm::sort(body, [](Operation *lhs, Operation *rhs) {
    return lhs != rhs && lhs->isBeforeInBlock(rhs);
  });

  llvm::SetVector<Value> read;
  for (Operation *op : body)
    for (const Value operand : op->getOperands())
      if (!members.contains(operand.getDefiningOp()))
        read.insert(operand);
  auto arguments = llvm::filter_to_vector(read, llvm::IsaPred<BlockArgument>);
  llvm::sort(arguments, [](Value lhs, Value rhs) {
    return cast<BlockArgument>(lhs).getArgNumber() <
           cast<BlockArgument>(rhs).getArgNumber();
  });
  inputs.assign(arguments.begin(), arguments.end());
  llvm::copy_if(read, std::back_inserter(inputs), llvm::IsaPred<OpResult>);

  // A copied op that the other side needs too reads its operands there.
  DenseSet<Operation *> alsoOutside;
  const auto isUsedOutside = [&](Value value) {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return !members.contains(user) || alsoOutside.contains(user);
    });
  };
  for (Operation *op : llvm::reverse(body))
    if (isCopied(op) && llvm::any_of(op->getResults(), isUsedOutside))
      alsoOutside.insert(op);
  for (Operation *op : ops)
    llvm::copy_if(op->getResults(), std::back_inserter(outputs), isUsedOutside);
  if (outputs.empty())
    llvm::append_range(outputs, ops.back()->getResults());
}

func::FuncOp Piece::createFunction(StringRef name) const {
  OpBuilder builder(body.back()->getContext());
  const Location loc = body.back()->getParentOp()->getLoc();
  auto function = func::FuncOp::create(
      loc, name,
      builder.getFunctionType(ValueRange(inputs).getTypes(),
                              ValueRange(outputs).getTypes()));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping mapping;
  mapping.map(inputs, function.getArguments());
  for (Operation *op : body)
    builder.clone(*op, mapping);
  func::ReturnOp::create(builder, loc,
                         llvm::map_to_vector(outputs, [&](Value output) {
                           return mapping.lookup(output);
                         }));
  return function;
}

} // namespace summa::partition
