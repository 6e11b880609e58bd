//===- Checks.cpp - Holding a caller to the calling convention ------------===//

#include "CodeGen/Checks.h"

#include "CodeGen/AbiLayout.h"
#include "Dialect/Kernel/IR/KernelOps.h"
#include "Runtime/GpuAbi.h"

using namespace mlir;

namespace summa::codegen {
namespace {

constexpr int64_t kWord = sizeof(int64_t);

/// Its layout is the same on every machine: the name takes a whole word.
struct BufferSpan {
  alignas(kWord) const char *name;
  int64_t begin, end;
};

/// From so many on, their checks are worth the time to optimise them.
constexpr int64_t kManyTensors = 32;

int64_t typeWord(ElementType element) {
  return llvm::bit_cast<int32_t>(toDLPack(element));
}

Value statusOf(Ir &ir, Int status) {
  return ir.resize(ir(status), ir.getI32Type());
}

/// The body of the function that checks one tensor.
class TensorCheck {
public:
  TensorCheck(Ir &ir, ValueRange arguments, bool isOnGpu)
      : ir(ir), layout(ir.machine.pointerBytes), context(arguments[0]),
        tensor(arguments[1]), span(arguments[2]), expectedShape(arguments[3]),
        rank(ir, arguments[4]), type(ir, arguments[5]),
        hasData(ir, arguments[6]), isOnGpu(isOnGpu) {}

  void emit() {
    checkType();
    const Int count = checkShape();
    ir.returnIf(!hasData, [&] { return statusOf(ir, SUMMA_OK); });
    checkStrides(count);
    checkDevice();
    checkData(count);
  }

private:
  void require(Bool condition, StringRef message, ArrayRef<Int> values = {}) {
    ir.returnIf(!condition, [&] {
      recordError(ir, context, ir.read(ir.pointerType(), span), message,
                  values);
      return statusOf(ir, SUMMA_BAD_TENSOR);
    });
  }
  Int field(int64_t offset) {
    return ir.readInt(ir.getI32Type(), tensor, offset);
  }
  Value pointer(int64_t offset) {
    return ir.read(ir.pointerType(), tensor, offset);
  }
  Int entry(Value array, Int dim) {
    return ir.readInt(ir.getI64Type(), array, dim * kWord);
  }

  void checkType();
  Int checkShape();
  void checkStrides(Int count);
  void checkDevice();
  void checkData(Int count);

  Ir &ir;
  TensorLayout layout;
  Value context, tensor, span, expectedShape, shape;
  Int rank, type;
  Bool hasData;
  bool isOnGpu;
};

void TensorCheck::checkType() {
  const Int foundType = field(layout.dtype);
  require(foundType == type, "expected elements of type {t0}, found {t1}",
          {type, foundType});
  const Int foundRank = field(layout.ndim);
  require(foundRank == rank, "expected rank {0}, found {1}", {rank, foundRank});
}

/// Returns the number of elements.
Int TensorCheck::checkShape() {
  shape = pointer(layout.shape);
  const Bool isScalar = rank == 0;
  require(isScalar | (ir.address(shape) != 0),
          "expected a shape, found a null pointer");
  const Variable wrong(ir, -1);
  const Variable count(ir, 1);
  ir.loop(0, rank, 1, [&](Int dim) {
    const Int expected = entry(expectedShape, dim);
    const Int found = entry(shape, dim);
    const Int wanted = choose(expected < 0, max(found, 0), expected);
    wrong.set(choose(found != wanted, dim, wrong.get()));
    // It saturates, so that a later extent of 0 still makes it 0.
    auto product =
        arith::MulUIExtendedOp::create(ir, ir(count.get()), ir(found));
    const Int low(ir, product.getLow());
    const Bool hasHigh = Int(ir, product.getHigh()) != 0;
    count.set(choose(hasHigh | (low < 0), kernel::kElementLimit, low));
  });

  const Int dim = wrong.get();
  ir.returnIf(dim >= 0, [&] {
    const Int expected = entry(expectedShape, dim);
    const Int found = entry(shape, dim);
    const Value name = ir.read(ir.pointerType(), span);
    ir.when(
        expected < 0,
        [&] {
          recordError(
              ir, context, name,
              "expected an extent of 0 or more in dimension {0}, found {1}",
              {dim, found});
        },
        [&] {
          recordError(ir, context, name,
                      "expected extent {0} in dimension {1}, found {2}",
                      {expected, dim, found});
        });
    return statusOf(ir, SUMMA_BAD_TENSOR);
  });
  require(count.get() < kernel::kElementLimit,
          "expected fewer than 2^56 elements, found more");
  return count.get();
}

void TensorCheck::checkStrides(Int count) {
  const Value strides = pointer(layout.strides);
  const Variable wrong(ir, -1);
  const Variable compact(ir, 1);
  const Variable found(ir, 0);
  const Bool hasElements = count > 0;
  ir.when(hasElements & (ir.address(strides) != 0), [&] {
    ir.loop(0, rank, 1, [&](Int fromEnd) {
      const Int dim = rank - 1 - fromEnd;
      ir.when(wrong.get() < 0, [&] {
        const Int extent = entry(shape, dim);
        found.set(entry(strides, dim));
        const Bool differs = found.get() != compact.get();
        ir.when(
            differs & (extent != 1), [&] { wrong.set(dim); },
            [&] { compact.set(compact.get() * extent); });
      });
    });
  });
  require(wrong.get() < 0,
          "expected a compact tensor, with stride {0} in dimension {1}, found "
          "stride {2}",
          {compact.get(), wrong.get(), found.get()});
}

void TensorCheck::checkDevice() {
  const Int device = ir.readInt(ir.getIntegerType(8 * layout.enumBytes), tensor,
                                layout.device);
  if (!isOnGpu) {
    // Memory that a GPU's driver has pinned is the host's too.
    const Bool isPlain = device == kDLCPU;
    const Bool isPinned = device == kDLCUDAHost;
    require(isPlain | isPinned | (device == kDLROCMHost),
            "expected a tensor on the CPU (DLPack device type 1), found device "
            "type {0}",
            device);
    return;
  }
  // Managed memory moves to the GPU that uses it, and has no device's number.
  const Bool isManaged = device == kDLCUDAManaged;
  require(isManaged | (device == kDLCUDA),
          "expected a tensor on a CUDA GPU (DLPack device type 2), found "
          "device type {0}",
          device);
  // A context without a GPU is refused later.
  const Value gpu = readGpu(ir, context);
  const Int found = field(layout.device + offsetof(DLDevice, device_id));
  const auto readOrdinal = [&] {
    return ir(ir.readInt(ir.getI32Type(), gpu, offsetof(SummaGpu, ordinal)));
  };
  const Int opened(ir, ir.either(ir.address(gpu) != 0, ir.getI64Type(),
                                 readOrdinal, [&] { return ir(found); }));
  require(isManaged | (found == opened),
          "expected a tensor on the context's GPU, {0}, found one on GPU {1}",
          {opened, found});
}

void TensorCheck::checkData(Int count) {
  const Int data = ir.address(pointer(layout.data));
  const Bool isEmpty = count == 0;
  require(isEmpty | (data != 0), "expected data, found a null pointer");
  const Int offset = ir.readInt(ir.getI64Type(), tensor, layout.byteOffset);
  const Int begin = data + offset;
  constexpr int64_t kBitsField = 256;
  const Int elementBytes = ceilDiv(type / kBitsField % kBitsField, 8);
  const Int excess = begin % elementBytes;
  require(isEmpty | (excess == 0),
          "expected an address that is a multiple of {0}, found one {1} past "
          "it",
          {elementBytes, excess});
  const Int bytes = count * elementBytes;
  if (ir.machine.pointerBytes < kWord) {
    const int64_t most = ir.machine.maxSize();
    const Bool startsInside = Bool(
        ir, ir.compare(arith::CmpIPredicate::ule, ir(offset), ir(Int(most))));
    const Bool endsInside = begin + bytes <= most;
    require(isEmpty | (startsInside & endsInside),
            "expected a tensor that fits the address space, found {0} bytes at "
            "byte offset {1}",
            {bytes, offset});
  }
  ir.write(ir(begin), span, offsetof(BufferSpan, begin));
  ir.write(ir(begin + bytes), span, offsetof(BufferSpan, end));
}

} // namespace

void recordError(Ir &ir, Value context, Value subject, StringRef message,
                 ArrayRef<Int> values) {
  const ContextLayout layout(ir.machine.pointerBytes);
  ir.write(subject, context, layout.subject);
  ir.write(ir.text(message), context, layout.message);
  for (const auto [index, value] :
       llvm::enumerate(values.take_front(SUMMA_ERROR_VALUES)))
    ir.write(ir(value), context, layout.values + index * kWord);
}

Value readGpu(Ir &ir, Value context) {
  constexpr int64_t kField = offsetof(SummaContext, gpu);
  return ir.either(
      ir.readInt(ir.getI64Type(), context) >= kField + kWord, ir.pointerType(),
      [&] { return ir.read(ir.pointerType(), context, kField); },
      [&] { return ir.null(); });
}

void returnIfFailed(Ir &ir, Int status) {
  ir.returnIf(status != SUMMA_OK, [&] { return statusOf(ir, status); });
}

CallChecker::CallChecker(Ir &ir, Value context, int64_t inputs, int64_t outputs,
                         bool isOnGpu)
    : ir(ir), context(context), inputs(inputs), outputs(outputs),
      isOnGpu(isOnGpu),
      spans(ir.stackArray(ir.getI64Type(), (1 + inputs + outputs) *
                                               sizeof(BufferSpan) / kWord)) {
  const auto refuse = [&] { return statusOf(ir, SUMMA_BAD_CONTEXT); };
  ir.returnIf(ir.address(context) == 0, refuse);
  const ContextLayout layout(ir.machine.pointerBytes);
  ir.returnIf(ir.fromSize(ir.read(ir.sizeType(), context, layout.size)) <
                  layout.bytes,
              refuse);
}

void CallChecker::require(Bool condition, SummaStatus status, StringRef message,
                          ArrayRef<Int> values) {
  ir.returnIf(!condition, [&] {
    recordError(ir, context, ir.null(), message, values);
    return statusOf(ir, status);
  });
}

Int CallChecker::checkTensor(Value tensor, Int number, Value name, Int type,
                             Int rank, Value shape, Bool hasData) {
  const Type pointer = ir.pointerType();
  const Type i64 = ir.getI64Type();
  const LLVM::LLVMFuncOp check = ir.defineOnce(
      "check_tensor", ir.getI32Type(),
      {pointer, pointer, pointer, pointer, i64, i64, ir.getI1Type()},
      [&](ValueRange arguments) {
        TensorCheck(ir, arguments, isOnGpu).emit();
        return statusOf(ir, SUMMA_OK);
      });

  if (inputs + outputs < kManyTensors)
    ir.compileQuickly(check);

  const Value span = ir.advance(spans, (1 + number) * sizeof(BufferSpan));
  ir.write(name, span, offsetof(BufferSpan, name));
  const Value status = ir.call(
      check, {context, tensor, span, shape, ir(rank), ir(type), ir(hasData)});
  return {ir, ir.resize(status, i64)};
}

void CallChecker::checkInputs(Value tensors, ArrayRef<Port> ports,
                              Bool hasData) {
  if (ports.empty())
    return;
  require(ir.address(tensors) != 0, SUMMA_BAD_TENSOR,
          "expected inputs, found a null pointer");
  // For each input: where its name starts, its type, its rank, its extents.
  constexpr int64_t kHeadBytes = 3 * kWord;
  std::string names;
  SmallVector<int64_t> words;
  for (const Port &port : ports) {
    words.append(
        {std::ssize(names), typeWord(port.element), std::ssize(port.shape)});
    for (const Int &extent : port.shape)
      words.push_back(extent.get());
    names += port.name.str() + '\0';
  }
  const Value allNames = ir.text(names);
  const Value table = ir.global(words);

  const Variable status(ir, SUMMA_OK);
  const Variable next(ir, 0);
  const Variable place(ir, 0);
  ir.repeat([&] {
    const Int number = next.get();
    const Value head = ir.advance(table, place.get());
    const auto word = [&](int64_t index) {
      return ir.readInt(ir.getI64Type(), head, index * kWord);
    };
    const Value tensor = ir.advance(
        tensors, number * TensorLayout(ir.machine.pointerBytes).bytes);
    const Value name = ir.advance(allNames, word(0));
    const Int type = word(1);
    const Int rank = word(2);
    status.set(checkTensor(tensor, number, name, type, rank,
                           ir.advance(head, kHeadBytes), hasData));
    const Int bytes = rank * kWord + kHeadBytes;
    place.set(place.get() + bytes);
    next.set(number + 1);
    const Bool hasMore = number + 1 < inputs;
    return hasMore & (status.get() == SUMMA_OK);
  });
  returnIfFailed(ir, status.get());
}

void CallChecker::checkOutput(Value tensor, const Port &port) {
  const Value shape = ir.stackArray(ir.getI64Type(), std::ssize(port.shape));
  for (const auto [dim, extent] : llvm::enumerate(port.shape))
    ir.write(ir(extent), shape, dim * kWord);
  returnIfFailed(ir, checkTensor(tensor, inputs + checkedOutputs++,
                                 ir.text(port.name), typeWord(port.element),
                                 std::ssize(port.shape), shape, true));
}

Value CallChecker::checkWorkspace(Int bytes) {
  const ContextLayout layout(ir.machine.pointerBytes);
  const Value workspace = ir.read(ir.pointerType(), context, layout.workspace);
  const Int begin = ir.address(workspace);
  const Int stated =
      ir.fromSize(ir.read(ir.sizeType(), context, layout.workspaceBytes));
  const Int found = choose(begin == 0, 0, stated);
  const Value isEnough =
      ir.compare(arith::CmpIPredicate::uge, ir(found), ir(bytes));
  require(bytes.is(0) ? true : Bool(ir, isEnough), SUMMA_BAD_WORKSPACE,
          "expected a workspace of {0} bytes, found {1}", {bytes, found});
  ir.write(ir.null(), spans, offsetof(BufferSpan, name));
  ir.write(ir(begin), spans, offsetof(BufferSpan, begin));
  ir.write(ir(begin + bytes), spans, offsetof(BufferSpan, end));
  return workspace;
}

std::pair<Int, Int> CallChecker::findOverlap() {
  constexpr int64_t kVictims = int64_t{1} << 31;
  const Type i64 = ir.getI64Type();
  const LLVM::LLVMFuncOp find = ir.define(
      "find_overlap", i64, ir.pointerType(), [&](ValueRange arguments) {
        const auto bound = [&](Int span, size_t offset) {
          return ir.readInt(i64, arguments[0],
                            span * sizeof(BufferSpan) + offset);
        };
        // Every tensor must avoid the workspace; outputs, all tensors before
        // them.
        const Variable found(ir, -1);
        ir.loop(1, 1 + inputs + outputs, 1, [&](Int span) {
          const Int begin = bound(span, offsetof(BufferSpan, begin));
          const Int end = bound(span, offsetof(BufferSpan, end));
          ir.loop(0, choose(span > inputs, span, 1), 1, [&](Int other) {
            const Int from =
                max(begin, bound(other, offsetof(BufferSpan, begin)));
            ir.when(from < min(end, bound(other, offsetof(BufferSpan, end))),
                    [&] { found.set(span * kVictims + other); });
          });
        });
        return ir(found.get());
      });
  if (inputs + outputs < kManyTensors)
    ir.compileQuickly(find);
  const Int found(ir, ir.call(find, spans));
  const Bool isNone = found < 0;
  const Int culprit = choose(isNone, -1, found / kVictims);
  return {culprit, found % kVictims};
}

void CallChecker::checkOverlaps() {
  const auto [culprit, victim] = findOverlap();
  ir.returnIf(culprit >= 0, [&] {
    const Value name =
        ir.read(ir.pointerType(), spans, culprit * sizeof(BufferSpan));
    const Int other = victim - 1;
    const auto report = [&](Bool applies, StringRef what, Int number) {
      ir.when(applies, [&] {
        recordError(
            ir, context, name,
            ("expected memory of its own, found that it overlaps " + what)
                .str(),
            number);
      });
    };
    report(true, "input {0}", other);
    report(other >= inputs, "output {0}", other - inputs);
    report(other < 0, "the workspace", 0);
    return statusOf(ir, SUMMA_BAD_TENSOR);
  });
}

} // namespace summa::codegen
