//===- Arithmetic.cpp - Scalar ops, applied to lanes ----------------------===//

#include "CodeGen/Arithmetic.h"

#include "CodeGen/Memory.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace summa::codegen {
namespace {

using IntIs = arith::CmpIPredicate;
using FloatIs = arith::CmpFPredicate;

bool isHalf(Type type) { return type.isF16() || type.isBF16(); }

/// Integer lanes with operators, for writing formulas on the bits of floats.
struct Bits {
  Ir &ir;
  Value value;

  Bits of(int64_t number) const {
    return {ir, ir.integer(value.getType(), number)};
  }
  template <typename Op>
  Bits apply(const Bits &rhs) const {
    return {ir, ir.make<Op>(value, rhs.value)};
  }
  Bits operator+(const Bits &rhs) const { return apply<arith::AddIOp>(rhs); }
  Bits operator|(const Bits &rhs) const { return apply<arith::OrIOp>(rhs); }
  Bits operator+(int64_t rhs) const { return *this + of(rhs); }
  Bits operator|(int64_t rhs) const { return *this | of(rhs); }
  Bits operator&(int64_t rhs) const { return apply<arith::AndIOp>(of(rhs)); }
  Bits operator<<(int64_t rhs) const { return apply<arith::ShLIOp>(of(rhs)); }
  Bits operator>>(int64_t rhs) const { return apply<arith::ShRUIOp>(of(rhs)); }
  Value is(IntIs predicate, int64_t rhs) const {
    return ir.compare(predicate, value, of(rhs).value);
  }
  /// These bits, but `other` where the condition holds.
  Bits unless(Value condition, const Bits &other) const {
    return {ir, ir.select(condition, other.value, value)};
  }
};

template <typename Op>
Value castTo(Ir &ir, Type element, Value value) {
  return ir.make<Op>(withLanes(element, laneCount(value)), value);
}

Bits bitsOf(Ir &ir, Value f32) {
  return {ir, castTo<arith::BitcastOp>(ir, ir.getI32Type(), f32)};
}

Value floatOf(const Bits &bits) {
  return castTo<arith::BitcastOp>(bits.ir, bits.ir.getF32Type(), bits.value);
}

constexpr int64_t kF32Magnitude = 0x7fffffff;
constexpr int64_t kF32Infinity = 0x7f800000;
constexpr int64_t kF16Infinity = 0x7c00;
constexpr int64_t kF16Sign = 0x8000;
/// The bits of mantissa that f32 has beyond f16.
constexpr int64_t kF16Shift = 13;
/// The difference between the exponent biases of f32 and f16.
constexpr int64_t kRebias = int64_t{112} << 23;

Value widenHalf(Ir &ir, Type type, Value carried) {
  if (type.isF16() && ir.machine.convertsF16)
    return castTo<arith::ExtFOp>(ir, ir.getF32Type(),
                                 castTo<arith::BitcastOp>(ir, type, carried));
  const int lanes = laneCount(carried);
  if (type.isBF16() && lanes * sizeof(float) == kCacheLine) {
    // At this width one shuffle does what takes an extension and a shift.
    const Value spread =
        ir.shuffle(carried, ir.zero(carried.getType()), 2 * lanes,
                   [&](int lane) { return lane % 2 == 0 ? lanes : lane / 2; });
    return ir.make<LLVM::BitcastOp>(withLanes(ir.getF32Type(), lanes), spread);
  }
  const Bits half{ir, castTo<arith::ExtUIOp>(ir, ir.getI32Type(), carried)};
  if (type.isBF16())
    return floatOf(half << 16);

  const Bits magnitude = half & (kF16Sign - 1);
  // A subnormal counts units of 2^-24.
  const Value units =
      castTo<arith::SIToFPOp>(ir, ir.getF32Type(), magnitude.value);
  const Bits subnormal = bitsOf(
      ir, ir.make<arith::MulFOp>(units, ir.real(units.getType(), 0x1p-24)));
  const Bits normal = (magnitude << kF16Shift) + kRebias;
  const Bits result = normal.unless(magnitude.is(IntIs::slt, 0x400), subnormal)
                          .unless(magnitude.is(IntIs::sge, kF16Infinity),
                                  normal | kF32Infinity);
  return floatOf(result | ((half & kF16Sign) << 16));
}

/// Drops the low `count` bits, rounding to nearest even.
Bits roundOff(const Bits &bits, int64_t count) {
  return (bits + ((int64_t{1} << (count - 1)) - 1) + ((bits >> count) & 1)) >>
         count;
}

Bits f16Bits(const Bits &bits) {
  Ir &ir = bits.ir;
  const Bits magnitude = bits & kF32Magnitude;
  // Next to 0.5, the last place of an f32 is that of an f16 subnormal.
  const Value positive = floatOf(magnitude);
  const Bits subnormal =
      bitsOf(ir, ir.make<arith::AddFOp>(positive,
                                        ir.real(positive.getType(), 0.5))) &
      0x7ff;
  constexpr int64_t kLeastNormal = 0x38800000;
  constexpr int64_t kBeyondRange = 0x47800000;
  return roundOff(magnitude + -kRebias, kF16Shift)
             .unless(magnitude.is(IntIs::slt, kLeastNormal), subnormal)
             .unless(magnitude.is(IntIs::sge, kBeyondRange),
                     bits.of(kF16Infinity))
             .unless(magnitude.is(IntIs::sgt, kF32Infinity), bits.of(0x7e00)) |
         ((bits >> 16) & kF16Sign);
}

/// f64 to f32, with the last bit set if that is inexact. Rounding the result
/// again, to a half type, is then the same as rounding once.
Value roundToOdd(Ir &ir, Value wide) {
  const Value nearest = castTo<arith::TruncFOp>(ir, ir.getF32Type(), wide);
  const Value back = castTo<arith::ExtFOp>(ir, ir.getF64Type(), nearest);
  const Value backSize = ir.make<math::AbsFOp>(back);
  const Value grew =
      ir.compare(FloatIs::OGT, backSize, ir.make<math::AbsFOp>(wide));
  const Bits bits = bitsOf(ir, nearest);
  const Bits towardZero = bits.unless(grew, bits + -1);
  return floatOf(
      bits.unless(ir.compare(FloatIs::ONE, back, wide), towardZero | 1));
}

Value narrowToHalf(Ir &ir, Type type, Value value) {
  if (getElementTypeOrSelf(value).isF64())
    value = roundToOdd(ir, value);
  if (type.isF16() && ir.machine.convertsF16)
    return castTo<arith::BitcastOp>(ir, ir.getI16Type(),
                                    castTo<arith::TruncFOp>(ir, type, value));
  const Bits bits = bitsOf(ir, value);
  const Bits half =
      type.isF16()
          ? f16Bits(bits)
          : roundOff(bits, 16).unless(ir.compare(FloatIs::UNO, value, value),
                                      (bits >> 16) | 0x40);
  return ir.resize(half.value, ir.getI16Type());
}

/// An integer as an f64 that rounds to a half type as the integer does.
Value toF64ForHalf(Ir &ir, Value integer) {
  if (getElementTypeOrSelf(integer).isInteger(64)) {
    // Beyond 2^53, keep the low 11 bits only as one that says "not zero".
    constexpr int64_t kLow = 0x7ff;
    const Bits bits{ir, integer};
    const Value isLarge =
        (bits + (int64_t{1} << 53)).is(IntIs::ugt, int64_t{1} << 54);
    integer =
        bits.unless(isLarge, (bits | ((bits & kLow) + kLow)) & ~kLow).value;
  }
  return castTo<arith::SIToFPOp>(ir, ir.getF64Type(), integer);
}

/// x / 0 is 0, and the least integer over -1 wraps.
Value divide(Ir &ir, const Bits &lhs, const Bits &rhs) {
  if (getElementTypeOrSelf(lhs.value).isInteger(1))
    return ir.make<arith::AndIOp>(lhs.value, rhs.value);
  const Value isTrivial = (rhs + 1).is(IntIs::ule, 1);
  const Bits quotient =
      lhs.apply<arith::DivSIOp>(rhs.unless(isTrivial, rhs.of(1)));
  return quotient.unless(isTrivial, lhs.apply<arith::MulIOp>(rhs)).value;
}

Value emitConstant(Ir &ir, TypedAttr value) {
  if (!isHalf(value.getType()))
    return ir.make<arith::ConstantOp>(value);
  return ir.integer(
      ir.getI16Type(),
      cast<FloatAttr>(value).getValue().bitcastToAPInt().getSExtValue());
}

Value emitSelect(Ir &ir, ArrayRef<Value> operands, int lanes) {
  Value condition = operands[0];
  // LLVM would turn a choice between whole vectors into a branch.
  if (laneCount(condition) != lanes)
    condition = Lanes::first(ir, lanes, choose({ir, condition}, lanes, 0)).mask;
  const Value ifTrue = ir.splat(operands[1], lanes);
  return ir.select(condition, ifTrue, ir.splat(operands[2], lanes));
}

/// The op with operands of f32 in place of the half types, and a result that is
/// not yet narrowed to one.
Value emitWide(Ir &ir, Operation *op, ArrayRef<Value> operands) {
  const Type stated = op->getResult(0).getType();
  const Type type = withLanes(isHalf(stated) ? ir.getF32Type() : stated,
                              laneCount(operands.front()));
  if (isa<arith::ExtFOp, arith::TruncFOp>(op) &&
      (isHalf(stated) || operands.front().getType() == type))
    return operands.front();
  if (isa<arith::SIToFPOp>(op) && isHalf(stated))
    return toF64ForHalf(ir, operands.front());
  if (isa<arith::DivSIOp>(op))
    return divide(ir, {ir, operands[0]}, {ir, operands[1]});
  if (isa<arith::ShLIOp, arith::ShRSIOp>(op)) {
    const Bits value{ir, operands[0]};
    const Bits amount =
        Bits{ir, operands[1]} & (stated.getIntOrFloatBitWidth() - 1);
    return (isa<arith::ShLIOp>(op) ? value.apply<arith::ShLIOp>(amount)
                                   : value.apply<arith::ShRSIOp>(amount))
        .value;
  }
  if (isa<arith::FPToSIOp>(op))
    return ir.make<LLVM::CallIntrinsicOp>(
        type, ir.getStringAttr("llvm.fptosi.sat"), operands);

  OperationState state(ir.getLoc(), op->getName(), operands, type);
  if (const Attribute predicate = op->getAttr("predicate"))
    state.addAttribute("predicate", predicate);
  return static_cast<OpBuilder &>(ir).create(state)->getResult(0);
}

} // namespace

Type carrierOf(Type type) {
  return isHalf(type) ? IntegerType::get(type.getContext(), 16) : type;
}

Value emitScalarOp(Ir &ir, Operation *op, ArrayRef<Value> operands) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return emitConstant(ir, constant.getValue());
  int lanes = 1;
  for (const Value operand : operands)
    lanes = std::max(lanes, laneCount(operand));
  if (isa<arith::SelectOp>(op))
    return emitSelect(ir, operands, lanes);

  SmallVector<Value> wide;
  for (const auto [type, operand] :
       llvm::zip_equal(op->getOperandTypes(), operands))
    wide.push_back(
        ir.splat(isHalf(type) ? widenHalf(ir, type, operand) : operand, lanes));
  const Value result = emitWide(ir, op, wide);
  const Type type = op->getResult(0).getType();
  return isHalf(type) ? narrowToHalf(ir, type, result) : result;
}

} // namespace summa::codegen
