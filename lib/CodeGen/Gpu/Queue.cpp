//===- Queue.cpp - Defining kernels, and the code that queues them --------===//

#include "CodeGen/Gpu/Queue.h"

#include "CodeGen/Checks.h"
#include "CodeGen/Gpu/Failure.h"
#include "CodeGen/Gpu/Program.h"
#include "CodeGen/Gpu/Thread.h"
#include "CodeGen/Tasks.h"
#include "Dialect/Kernel/IR/KernelOps.h"
#include "Runtime/GpuAbi.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace summa::codegen::gpu {
namespace {

constexpr int64_t kWord = sizeof(int64_t);

/// Calls one of a SummaGpu's functions.
Int callHook(Ir &ir, Value gpu, size_t offset, ArrayRef<Value> arguments) {
  const auto type = LLVM::LLVMFunctionType::get(
      ir.getI32Type(), llvm::to_vector(ValueRange(arguments).getTypes()));
  SmallVector<Value> operands = {ir.read(ir.pointerType(), gpu, offset)};
  llvm::append_range(operands, arguments);
  return {ir,
          ir.resize(ir.make<LLVM::CallOp>(type, operands), ir.getI64Type())};
}

/// Makes a kernel read the closure of its row of the grid.
void indexByRow(Ir &ir, LLVM::LLVMFuncOp kernel, int64_t closureBytes) {
  const OpBuilder::InsertionGuard guard(ir);
  ir.setInsertionPointToStart(&kernel.front());
  Value all = kernel.getArgument(0);
  const Value mine = ir.advance(all, gridRow(ir) * closureBytes);
  all.replaceAllUsesExcept(mine, mine.getDefiningOp());
}

} // namespace

Queue::Queue(const Host &host, Module &module)
    : host(host), ir(host.ir), module(module), result(ir, SUMMA_OK),
      gpu(ir.read(ir.pointerType(), host.context, offsetof(SummaContext, gpu))),
      failure(ir.read(ir.pointerType(), gpu, offsetof(SummaGpu, failure))) {}

Queue::Queue(const Host &host, Module &module, Int row,
             const Variable &firstPending)
    : Queue(host, module) {
  this->firstPending = &firstPending;
  this->row = row;
  slot = row - firstPending.get();
}

void Queue::call(int64_t kernel, Int blocks, Int rows, int threads,
                 Value parameter) {
  const Bool isFine = result.get() == SUMMA_OK;
  ir.when(isFine & (blocks > 0), [&] {
    result.set(callHook(ir, gpu, offsetof(SummaGpu, launch),
                        {host.context, module.code, ir(Int(kernel)), ir(blocks),
                         ir(rows), ir(Int(threads)), parameter}));
  });
}

void Queue::define(Int owner, Bool isWanted, Int blocks,
                   const Schedule &schedule, function_ref<void(Int)> body) {
  const int threads = schedule.threads;
  // A row of a table holds its operands in registers.
  const int residentBlocks = firstPending ? 1 : schedule.residentBlocks;
  blocks = choose(isWanted, blocks, 0);
  if (blocks.is(0))
    return;
  LLVM::LLVMFuncOp kernel =
      ir.define("kernel", Type(), {ir.pointerType()}, [&](ValueRange) {
        const llvm::SaveAndRestore onDevice(module.machine.convertsF16, true);
        const Int block = blockIndex(ir);
        const auto run = [&] {
          ir.when(firstPending ? block < blocks : true, [&] { body(block); });
        };
        if (module.mayHaveFailed)
          Failure(ir, failure, owner).unlessFailed(run);
        else
          run();
        return Value();
      });
  const auto [closure, bytes] = capture(ir, kernel);
  const int64_t parameterBytes =
      firstPending ? std::max(bytes, kParameterBytes) : bytes;
  module.mostParameterBytes =
      std::max(module.mostParameterBytes, parameterBytes);

  const auto number = static_cast<int64_t>(module.kernels.size());
  module.kernels.push_back(kernel);
  kernel.setSymName(SUMMA_GPU_KERNEL_PREFIX + std::to_string(number));
  kernel.setLinkage(LLVM::Linkage::External);
  kernel.setCConv(LLVM::CConv::PTX_Kernel);
  // Without the second, ptxas spills a little to fit another block.
  kernel.setPassthroughAttr(ir.getArrayAttr(
      {ir.getStrArrayAttr({"nvvm.maxntid", std::to_string(threads)}),
       ir.getStrArrayAttr({"nvvm.minctasm", std::to_string(residentBlocks)})}));
  kernel.setArgAttr(0, LLVM::LLVMDialect::getByValAttrName(),
                    TypeAttr::get(LLVM::LLVMArrayType::get(
                        ir.getI64Type(), parameterBytes / kWord)));
  kernel.setArgAttr(0, LLVM::LLVMDialect::getAlignAttrName(),
                    ir.getI64IntegerAttr(kWord));
  if (!firstPending) {
    call(number, blocks, 1, threads, closure);
    return;
  }

  indexByRow(ir, kernel, bytes);
  mostRows = std::min(mostRows, parameterBytes / bytes);
  const Pending &noted = pending.emplace_back(Pending{
      number, threads, ir.stackArray(ir.getI64Type(), parameterBytes / kWord),
      ir.stackArray(ir.getI64Type(), 1)});
  ir.loop(0, bytes, kWord, [&](Int place) {
    const Value word = ir.read(ir.getI64Type(), closure, place);
    ir.write(word, noted.closures, slot * bytes + place);
  });
  ir.when(slot == 0, [&] { ir.write(ir(Int(0)), noted.blocks); });
  ir.write(ir(max(ir.readInt(ir.getI64Type(), noted.blocks), blocks)),
           noted.blocks);
}

void Queue::launch(Bool isWanted, Int blocks, const Schedule &schedule,
                   function_ref<void(Int)> body) {
  define(/*owner=*/0, isWanted, blocks, schedule, body);
}

void Queue::launchChecks(Int identity, Bool isWanted, Int blocks,
                         const Schedule &schedule,
                         function_ref<void(Int, Reporter)> body) {
  // No address has these bits, so each launch for a table has its own owner.
  constexpr int64_t kAboveAddresses = int64_t{1} << 48;
  const Int owner =
      identity + (firstPending ? firstPending->get() * kAboveAddresses : 0);
  // The failure may be one of an earlier call.
  module.mayHaveFailed = true;
  define(owner, isWanted, blocks, schedule, [&](Int block) {
    body(block, [&](int ordinal, Int point, Int message, ArrayRef<Int> values) {
      const Int order = (slot + ordinal) * kernel::kElementLimit + point;
      Failure(ir, failure, owner).record(INT64_MAX - order, message, values);
    });
  });
}

void Queue::flush(Bool isLast) {
  const Int rows = slot + 1;
  ir.when(isLast | (rows == mostRows), [&] {
    for (const Pending &noted : pending)
      call(noted.kernel, ir.readInt(ir.getI64Type(), noted.blocks), rows,
           noted.threads, noted.closures);
    firstPending->set(row + 1);
  });
}

Int emitPrologue(const Host &host, const Module &module, Bool isQuery) {
  Ir &ir = host.ir;
  const Value gpu = readGpu(ir, host.context);
  const Bool hasGpu = ir.address(gpu) != 0;
  const Variable status(ir, SUMMA_OK);
  ir.when(isQuery & hasGpu, [&] {
    status.set(callHook(ir, gpu, offsetof(SummaGpu, load),
                        {host.context, module.code}));
  });
  ir.when(!(isQuery | hasGpu), [&] {
    recordError(ir, host.context, ir.null(),
                "expected a context with a GPU from summaCudaOpen, found none",
                {});
    status.set(SUMMA_GPU_ERROR);
  });
  return status.get();
}

} // namespace summa::codegen::gpu
