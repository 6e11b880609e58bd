//===- Thread.cpp - What a thread of a GPU can do -------------------------===//
//
// NVVM's intrinsics, and PTX for predicated loads and stores, which it lacks.
// All data moves as 32-bit words.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Gpu/Thread.h"

#include "CodeGen/Arithmetic.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace summa::codegen::gpu {
namespace {

constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kSharedSpace = 3;
constexpr int64_t kWordBytes = 4;
constexpr int64_t kWordBits = 32;

using Words = SmallVector<Value>;

Value intrinsic(Ir &ir, StringRef name, ValueRange operands = {}) {
  return ir.make<LLVM::CallIntrinsicOp>(
      ir.getI32Type(), ir.getStringAttr("llvm.nvvm." + name), operands);
}

Int specialRegister(Ir &ir, StringRef name) {
  return {ir,
          ir.make<arith::ExtUIOp>(
              ir.getI64Type(), intrinsic(ir, ("read.ptx.sreg." + name).str()))};
}

void barrier(Ir &ir) {
  LLVM::CallIntrinsicOp::create(
      ir, ir.getStringAttr("llvm.nvvm.barrier.cta.sync.aligned.all"),
      ValueRange{ir.integer(ir.getI32Type(), 0)});
}

Value zeroResize(Ir &ir, Value value, Type type) {
  if (value.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return ir.make<arith::ExtUIOp>(type, value);
  return ir.resize(value, type);
}

template <typename Op>
Value shift(Ir &ir, Value value, int64_t bits) {
  return bits == 0 ? value
                   : ir.make<Op>(value, ir.integer(value.getType(), bits));
}

/// The bits that a value of `type` takes in memory.
int64_t storedBits(Type type) {
  return std::max(type.getIntOrFloatBitWidth(), 8U);
}

Words toWords(Ir &ir, Value value) {
  const Type element = getElementTypeOrSelf(value);
  const int64_t bits = storedBits(element);
  const Type i32 = ir.getI32Type();
  Words words;
  for (const int lane : llvm::seq(laneCount(value))) {
    Value raw = laneOf(ir, value, lane);
    if (isa<FloatType>(element))
      raw = ir.make<arith::BitcastOp>(ir.getIntegerType(bits), raw);
    const int64_t place = lane * bits % kWordBits;
    const Value low = shift<arith::ShLIOp>(ir, zeroResize(ir, raw, i32), place);
    if (place == 0)
      words.push_back(low);
    else
      words.back() = ir.make<arith::OrIOp>(words.back(), low);
    if (bits > kWordBits)
      words.push_back(
          ir.resize(shift<arith::ShRUIOp>(ir, raw, kWordBits), i32));
  }
  return words;
}

Value fromWords(Ir &ir, ArrayRef<Value> words, Type element, int lanes) {
  const int64_t bits = storedBits(element);
  const Type integer = ir.getIntegerType(bits);
  SmallVector<Value> values;
  for (const int lane : llvm::seq(lanes)) {
    const int64_t word = lane * bits / kWordBits;
    Value raw = zeroResize(
        ir, shift<arith::ShRUIOp>(ir, words[word], lane * bits % kWordBits),
        integer);
    if (bits > kWordBits)
      raw = ir.make<arith::OrIOp>(
          raw, shift<arith::ShLIOp>(
                   ir, zeroResize(ir, words[word + 1], integer), kWordBits));
    if (element.isInteger(1))
      raw = ir.compare(arith::CmpIPredicate::ne, raw, ir.zero(integer));
    else if (element != integer)
      raw = ir.make<arith::BitcastOp>(element, raw);
    values.push_back(raw);
  }
  return fromLanes(ir, values);
}

/// One instruction's worth of memory. Its operands are the words, then the
/// address, then the predicate.
struct Access {
  explicit Access(int64_t bytes)
      : words(static_cast<int>(llvm::divideCeil(bytes, kWordBytes))),
        type(words > 1 ? llvm::formatv("v{0}.b32", words)
                       : llvm::formatv("u{0}", 8 * bytes).str()) {}

  std::string eachWord(const char *format, StringRef separator) const {
    return llvm::join(
        llvm::map_to_vector(
            llvm::seq(words),
            [&](int word) { return llvm::formatv(false, format, word).str(); }),
        separator);
  }
  std::string registers() const {
    return words > 1 ? "{" + eachWord("${0}", ", ") + "}" : "$0";
  }

  int words;
  std::string type;
};

Value globalAddress(Ir &ir, const Buffer &buffer, Int index, int64_t bytes) {
  const Value data = toGlobal(ir, buffer.data);
  return ir(Int(ir, ir.make<LLVM::PtrToIntOp>(ir.getI64Type(), data)) +
            index * buffer.elementBytes() + bytes);
}

LLVM::InlineAsmOp assemble(Ir &ir, TypeRange results, ValueRange operands,
                           StringRef text, StringRef constraints) {
  return LLVM::InlineAsmOp::create(ir, results, operands, text, constraints,
                                   /*has_side_effects=*/results.empty(),
                                   /*is_align_stack=*/false,
                                   LLVM::TailCallKind::None, nullptr, nullptr);
}

/// An array of `count` words, which the threads of a block share.
LLVM::GlobalOp sharedArray(Ir &ir, ModuleOp module, int64_t count) {
  const std::string name = "shared." + std::to_string(count);
  auto global = module.lookupSymbol<LLVM::GlobalOp>(name);
  if (!global) {
    OpBuilder top = OpBuilder::atBlockEnd(module.getBody());
    global = LLVM::GlobalOp::create(
        top, ir.getLoc(), LLVM::LLVMArrayType::get(ir.getI32Type(), count),
        /*isConstant=*/false, LLVM::Linkage::Internal, name, Attribute(),
        kWordBytes, kSharedSpace);
  }
  return global;
}

/// Room for `count` words, until the next exchange. All of a kernel's exchanges
/// use the largest one's array: together, theirs could pass CUDA's 48 KB.
Value sharedWords(Ir &ir, int64_t count) {
  auto kernel = ir.getBlock()->getParent()->getParentOfType<LLVM::LLVMFuncOp>();
  auto module = kernel->getParentOfType<ModuleOp>();
  SmallVector<LLVM::AddressOfOp> earlier;
  kernel.walk([&](LLVM::AddressOfOp use) {
    if (use.getType().getAddressSpace() == kSharedSpace)
      earlier.push_back(use);
  });
  if (!earlier.empty()) {
    auto last =
        module.lookupSymbol<LLVM::GlobalOp>(earlier.front().getGlobalName());
    count = std::max<int64_t>(
        count, cast<LLVM::LLVMArrayType>(last.getType()).getNumElements());
  }
  LLVM::GlobalOp array = sharedArray(ir, module, count);
  for (LLVM::AddressOfOp use : earlier)
    use.setGlobalName(array.getSymName());
  return ir.make<LLVM::AddressOfOp>(array);
}

Words exchangeInBlock(Ir &ir, ArrayRef<Value> words, Int distance,
                      int threads) {
  const Value shared = sharedWords(ir, std::ssize(words) * threads);
  const Int thread = threadIndex(ir);
  const Int other(ir, ir.make<arith::XOrIOp>(ir(thread), ir(distance)));
  const auto place = [&](size_t word, Int owner) {
    return ir.make<LLVM::GEPOp>(shared.getType(), ir.getI32Type(), shared,
                                ValueRange{ir(owner + word * threads)});
  };
  for (const auto [index, word] : llvm::enumerate(words))
    LLVM::StoreOp::create(ir, word, place(index, thread));
  barrier(ir);
  Words received;
  for (const size_t index : llvm::seq(words.size()))
    received.push_back(
        ir.make<LLVM::LoadOp>(ir.getI32Type(), place(index, other)));
  barrier(ir);
  return received;
}

Words exchangeInWarp(Ir &ir, ArrayRef<Value> words, Int distance) {
  const Type i32 = ir.getI32Type();
  return llvm::map_to_vector(words, [&](Value word) {
    return intrinsic(ir, "shfl.sync.bfly.i32",
                     {ir.integer(i32, -1), word, ir.resize(ir(distance), i32),
                      ir.integer(i32, kWarp - 1)});
  });
}

} // namespace

Int threadIndex(Ir &ir) { return specialRegister(ir, "tid.x"); }

Int blockIndex(Ir &ir) { return specialRegister(ir, "ctaid.x"); }

Int gridRow(Ir &ir) { return specialRegister(ir, "ctaid.y"); }

Value toGlobal(Ir &ir, Value pointer) {
  return ir.make<LLVM::AddrSpaceCastOp>(
      ir.getType<LLVM::LLVMPointerType>(kGlobalSpace), pointer);
}

SmallVector<Value> exchange(Ir &ir, ArrayRef<Value> values, Int distance,
                            int threads) {
  Words words;
  SmallVector<size_t> starts;
  for (const Value value : values) {
    starts.push_back(words.size());
    llvm::append_range(words, toWords(ir, value));
  }
  const auto count = static_cast<int>(words.size());
  const Value all = ir.either(
      distance < kWarp, withLanes(ir.getI32Type(), count),
      [&] { return fromLanes(ir, exchangeInWarp(ir, words, distance)); },
      [&] {
        return fromLanes(ir, exchangeInBlock(ir, words, distance, threads));
      });
  for (const int word : llvm::seq(count))
    words[word] = laneOf(ir, all, word);

  SmallVector<Value> received;
  for (const auto [value, start] : llvm::zip_equal(values, starts))
    received.push_back(fromWords(ir, ArrayRef(words).drop_front(start),
                                 getElementTypeOrSelf(value),
                                 laneCount(value)));
  return received;
}

Value loadIf(Ir &ir, Bool condition, const Buffer &buffer, Int index, int lanes,
             uint32_t fill) {
  const Type element = carrierOf(buffer.element);
  const int64_t bytes = lanes * buffer.elementBytes();
  const Access access(std::min(bytes, kWidestAccess));
  Type result = ir.getI32Type();
  if (access.words > 1)
    result = LLVM::LLVMStructType::getLiteral(
        ir.getContext(), SmallVector<Type>(access.words, result));
  // Written before the address is read, so no word may share its register.
  const std::string constraints = access.eachWord("=&r", ",") + ",l,b";
  const std::string clear = "mov.b32 ${0}, " + std::to_string(fill) + ";";
  const std::string text =
      llvm::formatv("{0} @${1} ld.global.nc.{2} {3}, [${4}];",
                    access.eachWord(clear.c_str(), " "), access.words + 1,
                    access.type, access.registers(), access.words);

  if (condition.is(false))
    return fromWords(ir,
                     Words(llvm::divideCeil(bytes, kWordBytes),
                           ir.integer(ir.getI32Type(), fill)),
                     element, lanes);
  Words words;
  for (int64_t done = 0; done < bytes; done += kWidestAccess) {
    const Value address = globalAddress(ir, buffer, index, done);
    const Value loaded =
        assemble(ir, result, {address, ir(condition)}, text, constraints)
            .getRes();
    for (const int64_t word : llvm::seq(access.words))
      words.push_back(access.words > 1
                          ? ir.make<LLVM::ExtractValueOp>(loaded, word)
                          : loaded);
  }
  return fromWords(ir, words, element, lanes);
}

Int loadIntIf(Ir &ir, Bool condition, const Buffer &buffer, Int index) {
  return {ir, ir.resize(loadIf(ir, condition, buffer, index), ir.getI64Type())};
}

void storeIf(Ir &ir, Bool condition, const Buffer &buffer, Int index,
             Value value) {
  if (condition.is(false))
    return;
  const int64_t bytes = laneCount(value) * buffer.elementBytes();
  const Access access(std::min(bytes, kWidestAccess));
  const std::string text =
      llvm::formatv("@${0} st.global.{1} [${2}], {3};", access.words + 1,
                    access.type, access.words, access.registers());
  const Words words = toWords(ir, value);
  for (int64_t done = 0; done < bytes; done += kWidestAccess) {
    Words operands(ArrayRef(words).slice(done / kWordBytes, access.words));
    operands.push_back(globalAddress(ir, buffer, index, done));
    operands.push_back(ir(condition));
    assemble(ir, {}, operands, text, access.eachWord("r", ",") + ",l,b");
  }
}

Value narrowed(Ir &ir, Int count) {
  return ir.resize(ir(max(min(count, INT32_MAX), 0)), ir.getI32Type());
}

Bool isBelow(Ir &ir, Int index, Value narrowedCount) {
  return {ir, ir.compare(arith::CmpIPredicate::slt,
                         ir.splat(index, ir.getI32Type(), 1), narrowedCount)};
}

Value laneOf(Ir &ir, Value value, int lane) {
  return laneCount(value) == 1 ? value
                               : ir.make<vector::ExtractOp>(value, lane);
}

Value fromLanes(Ir &ir, ArrayRef<Value> lanes) {
  if (lanes.size() == 1)
    return lanes.front();
  return ir.make<vector::FromElementsOp>(
      withLanes(lanes.front().getType(), static_cast<int>(lanes.size())),
      lanes);
}

} // namespace summa::codegen::gpu
