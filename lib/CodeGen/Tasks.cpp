//===- Tasks.cpp - Handing work to the caller's threads -------------------===//

#include "CodeGen/Tasks.h"

#include "CodeGen/AbiLayout.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace summa::codegen {

Closure capture(Ir &ir, LLVM::LLVMFuncOp task) {
  llvm::MapVector<Value, SmallVector<OpOperand *>> uses;
  task.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (!task.getBody().isAncestor(use.get().getParentRegion()))
        uses[use.get()].push_back(&use);
  });

  constexpr int64_t kSlotBytes = 8;
  const Value closure =
      ir.stackArray(ir.getI64Type(), static_cast<int64_t>(uses.size()));
  int64_t place = 0;
  for (const auto &[outer, operands] : uses) {
    Operation *source = outer.getDefiningOp();
    const bool isConstant = source && source->hasTrait<OpTrait::ConstantLike>();
    if (!isConstant)
      ir.write(outer, closure, place);
    const OpBuilder::InsertionGuard guard(ir);
    ir.setInsertionPointToStart(&task.front());
    const Value inner =
        isConstant ? ir.clone(*source)->getResult(0)
                   : ir.read(outer.getType(), task.getArgument(0), place);
    for (OpOperand *operand : operands)
      operand->set(inner);
    place += kSlotBytes;
  }
  return {closure, place};
}

/// `task` takes an i64 index, and a SummaTask a size_t.
static LLVM::LLVMFuncOp asSummaTask(Ir &ir, LLVM::LLVMFuncOp task) {
  if (ir.sizeType().isInteger(64))
    return task;
  return ir.define("hooked", Type(), {ir.pointerType(), ir.sizeType()},
                   [&](ValueRange arguments) {
                     ir.call(task,
                             {arguments[0], ir(ir.fromSize(arguments[1]))});
                     return Value();
                   });
}

void emitTasks(const Host &host, Int count, Bool isParallel,
               function_ref<void(Int)> body) {
  Ir &ir = host.ir;
  const Type pointer = ir.pointerType();
  const Type size = ir.sizeType();
  const ContextLayout layout(ir.machine.pointerBytes);
  const LLVM::LLVMFuncOp task = ir.define(
      "task", Type(), {pointer, ir.getI64Type()}, [&](ValueRange arguments) {
        body(count.is(1) ? 0 : Int(ir, arguments[1]));
        return Value();
      });
  const Value closure = capture(ir, task).pointer;

  const Value hook = ir.read(pointer, host.context, layout.parallelFor);
  Bool isWorthwhile = isParallel & (count > 1);
  if (!size.isInteger(64))
    isWorthwhile = isWorthwhile & (count <= ir.machine.maxSize());
  ir.when(
      isWorthwhile & (ir.address(hook) != 0),
      [&] {
        const auto hookType =
            LLVM::LLVMFunctionType::get(ir.getType<LLVM::LLVMVoidType>(),
                                        {pointer, pointer, pointer, size});
        LLVM::CallOp::create(
            ir, hookType,
            ValueRange{hook, ir.read(pointer, host.context, layout.pool),
                       ir.make<LLVM::AddressOfOp>(asSummaTask(ir, task)),
                       closure, ir.toSize(count)});
      },
      [&] {
        ir.loop(0, count, 1,
                [&](Int index) { ir.call(task, {closure, ir(index)}); });
      });
}

void emitOutlined(const Host &host, function_ref<void()> body) {
  emitTasks(host, 1, false, [&](Int) { body(); });
}

void emitStoreFence(Ir &ir) {
  if (!ir.machine.storeFence.empty())
    LLVM::CallIntrinsicOp::create(ir, ir.getStringAttr(ir.machine.storeFence),
                                  ValueRange());
}

} // namespace summa::codegen
