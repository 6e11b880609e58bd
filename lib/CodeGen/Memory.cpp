//===- Memory.cpp - Loads and stores of lanes -----------------------------===//

#include "CodeGen/Memory.h"

#include "CodeGen/Arithmetic.h"
#include "Dialect/Kernel/IR/KernelOps.h"

using namespace mlir;

namespace summa::codegen {
namespace {

Type storedType(Type element) {
  return element.isInteger(1) ? IntegerType::get(element.getContext(), 8)
                              : carrierOf(element);
}

Value fromStored(Ir &ir, Type element, Value stored) {
  if (!element.isInteger(1))
    return stored;
  return ir.compare(arith::CmpIPredicate::ne, stored,
                    ir.zero(stored.getType()));
}

Value toStored(Ir &ir, Type element, Value value) {
  if (!element.isInteger(1))
    return value;
  return ir.make<arith::ExtUIOp>(withLanes(ir.getI8Type(), laneCount(value)),
                                 value);
}

/// Moves `bytes`, which is twice `most` at most, as two pieces that overlap.
/// Nothing is moved of fewer than `least`. Both are powers of two.
void copyEnds(Ir &ir, Value to, Value from, Int bytes, int64_t least,
              int64_t most) {
  if (most < least)
    return;
  const Type piece = most <= 8 ? ir.getIntegerType(8 * most)
                               : withLanes(ir.getI64Type(), most / 8);
  const auto move = [&](Int place) {
    LLVM::StoreOp::create(
        ir, ir.make<LLVM::LoadOp>(piece, ir.advance(from, place), least),
        ir.advance(to, place), least);
  };
  ir.when(
      bytes >= most,
      [&] {
        move(0);
        move(bytes - most);
      },
      [&] { copyEnds(ir, to, from, bytes, least, most / 2); });
}

/// Moves the active lanes of a vector: slowly, but with little code.
void copyLanes(Ir &ir, Value to, Value from, Type element, const Lanes &lanes) {
  const int64_t bytes = kernel::storageBytes(element);
  const Type word = ir.getIntegerType(8 * bytes);
  const LLVM::LLVMFuncOp copy =
      ir.defineOnce("copy" + std::to_string(bytes), Type(),
                    {ir.pointerType(), ir.pointerType(), ir.getI64Type()},
                    [&](ValueRange arguments) {
                      ir.loop(0, {ir, arguments[2]}, 1, [&](Int index) {
                        ir.write(ir.read(word, arguments[1], index * bytes),
                                 arguments[0], index * bytes);
                      });
                      return Value();
                    });
  ir.call(copy, {to, from, ir(min(lanes.active, lanes.count))});
}

unsigned alignmentOf(Ir &ir, const Buffer &buffer, const Lanes &lanes) {
  return lanes.areAligned ? ir.machine.vectorBytes : buffer.elementBytes();
}

/// The lanes that the machine loads for `count` of them.
int loadedLanes(Ir &ir, const Buffer &buffer, int count) {
  if (count == 1 || ir.machine.leastLanes == 1)
    return count;
  return std::max<int>(count, ir.machine.vectorBytes / buffer.elementBytes());
}

} // namespace

Lanes Lanes::first(Ir &ir, int count, Int active) {
  Lanes lanes(count);
  if ((active >= count).is(true))
    return lanes;
  lanes.active = active;
  if (4 * count > ir.machine.vectorBytes && count <= ir.machine.vectorBytes) {
    // Indices as narrow as the lanes take one register too.
    const Type index = ir.getIntegerType(8 * ir.machine.vectorBytes / count);
    lanes.mask = ir.compare(arith::CmpIPredicate::ult, ir.iota(index, count),
                            ir.splat(min(max(active, 0), count), index, count));
    return lanes;
  }
  const Value indices = ir.iota(ir.getI32Type(), count);
  lanes.mask = ir.compare(arith::CmpIPredicate::slt, indices,
                          ir.splat(active, ir.getI32Type(), count));
  return lanes;
}

Lanes Lanes::aligned(int count) {
  Lanes lanes(count);
  lanes.areAligned = true;
  return lanes;
}

void forEachVector(Ir &ir, Int count, int lanes,
                   function_ref<void(Int, const Lanes &)> body) {
  const Int whole = count / lanes * lanes;
  ir.loop(0, whole, lanes, [&](Int first) { body(first, lanes); });
  ir.when(whole < count,
          [&] { body(whole, Lanes::first(ir, lanes, count - whole)); });
}

Buffer Buffer::onStack(Ir &ir, Type element, int64_t count) {
  const Value data = ir.stackArray(storedType(element), count);
  data.getDefiningOp<LLVM::AllocaOp>().setAlignment(
      std::max<int64_t>(kCacheLine, ir.machine.vectorBytes));
  return {data, element, count};
}

int64_t Buffer::elementBytes() const { return kernel::storageBytes(element); }

Value Buffer::pointerTo(Ir &ir, Int index) const {
  return ir.advance(data, index * elementBytes());
}

Value Buffer::load(Ir &ir, Int index, const Lanes &lanes) const {
  const int loaded = loadedLanes(ir, *this, lanes.count);
  const Type type = withLanes(storedType(element), loaded);
  const Value pointer = pointerTo(ir, index);
  const auto whole = [&](Value from) {
    const Value all =
        ir.make<LLVM::LoadOp>(type, from, alignmentOf(ir, *this, lanes));
    return loaded == lanes.count ? all
                                 : ir.shuffle(all, all, lanes.count,
                                              [](int lane) { return lane; });
  };
  if (!lanes.mask && loaded == lanes.count)
    return fromStored(ir, element, whole(pointer));
  if (lanes.count > 1 && ir.machine.masks(elementBytes()))
    return fromStored(ir, element,
                      ir.make<LLVM::MaskedLoadOp>(type, pointer, lanes.mask,
                                                  ir.zero(type), elementBytes(),
                                                  false));

  // Only at the end of the buffer is it wrong to read the inactive lanes too.
  const Value from = ir.either(
      ir.likely(index + loaded <= count), ir.pointerType(),
      [&] { return pointer; },
      [&] {
        const Buffer staged = onStack(ir, element, loaded);
        ir.write(ir.zero(type), staged.data);
        copyLanes(ir, staged.data, pointer, element, lanes);
        return staged.data;
      });
  return fromStored(ir, element, whole(from));
}

Value Buffer::loadSome(Ir &ir, Int index, int lanes) const {
  return ir.either(
      ir.likely(index + lanes <= count), withLanes(carrierOf(element), lanes),
      [&] { return load(ir, index, lanes); },
      [&] { return load(ir, index, Lanes::first(ir, lanes, count - index)); });
}

void Buffer::store(Ir &ir, Int index, const Lanes &lanes, Value value) const {
  const Value stored = toStored(ir, element, ir.splat(value, lanes.count));
  const Value pointer = pointerTo(ir, index);
  if (!lanes.mask) {
    LLVM::StoreOp::create(ir, stored, pointer, alignmentOf(ir, *this, lanes));
  } else if (ir.machine.masksStores && lanes.count > 1) {
    const Int active = min(lanes.active, lanes.count);
    ir.when(active > 0, [&] {
      LLVM::VPStoreOp::create(ir, stored, pointer,
                              ir.integer(lanes.mask.getType(), 1),
                              ir.resize(ir(active), ir.getI32Type()));
    });
  } else if (lanes.active.isStatic() &&
             !(ir.machine.masks(1) && lanes.active.get() > 3)) {
    const Value active =
        ir.shuffle(stored, stored, static_cast<int>(lanes.active.get()),
                   [](int lane) { return lane; });
    LLVM::StoreOp::create(ir, active, pointer, elementBytes());
  } else if (lanes.count > 1 && ir.machine.masks(elementBytes())) {
    LLVM::MaskedStoreOp::create(ir, stored, pointer, lanes.mask,
                                elementBytes());
  } else {
    const Buffer staged = onStack(ir, element, lanes.count);
    ir.write(stored, staged.data);
    copyEnds(ir, pointer, staged.data,
             min(lanes.active, lanes.count) * elementBytes(), elementBytes(),
             std::max(lanes.count / 2, 1) * elementBytes());
  }
}

void Buffer::stream(Ir &ir, Int index, Value value, Bool wanted) const {
  const int lanes = laneCount(value);
  const int64_t bytes = lanes * elementBytes();
  const Value pointer = pointerTo(ir, index);
  constexpr int64_t kLeastStreamed = 16;
  if (bytes < kLeastStreamed || wanted.is(false)) {
    store(ir, index, lanes, value);
    return;
  }
  ir.when(
      wanted & (ir.address(pointer) % bytes == 0),
      [&] {
        LLVM::StoreOp::create(ir, toStored(ir, element, value), pointer, bytes,
                              /*isVolatile=*/false, /*isNonTemporal=*/true);
      },
      // Volatile, or LLVM merges the two stores into an ordinary one.
      [&] {
        LLVM::StoreOp::create(ir, toStored(ir, element, value), pointer,
                              elementBytes(), /*isVolatile=*/true);
      });
}

Value Buffer::gather(Ir &ir, Value indices, Value mask) const {
  const int lanes = laneCount(indices);
  const Type type = withLanes(storedType(element), lanes);
  const Value pointers =
      ir.make<LLVM::GEPOp>(withLanes(ir.pointerType(), lanes),
                           storedType(element), data, ValueRange{indices});
  if (!mask)
    mask = ir.integer(withLanes(ir.getI1Type(), lanes), 1);
  return fromStored(ir, element,
                    ir.make<LLVM::masked_gather>(type, pointers, mask,
                                                 ValueRange{ir.zero(type)},
                                                 elementBytes()));
}

void Buffer::prefetch(Ir &ir, Int index, Int bytes, bool forWriting) const {
  constexpr uint32_t kEveryLevel = 3;
  constexpr uint32_t kDataCache = 1;
  LLVM::Prefetch::create(ir, ir.advance(pointerTo(ir, index), bytes),
                         forWriting, kEveryLevel, kDataCache);
}

} // namespace summa::codegen
