//===- Arithmetic.cpp - Scalar ops, applied to lanes ----------------------===//

#include "CodeGen/Arithmetic.h"

#include "CodeGen/Bits.h"
#include "CodeGen/Memory.h"
#include "CodeGen/Transcendentals.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace summa::codegen {
namespace {

using IntIs = arith::CmpIPredicate;
using FloatIs = arith::CmpFPredicate;

bool isHalf(Type type) { return type.isF16() || type.isBF16(); }

constexpr int64_t kF32Magnitude = 0x7fffffff;
constexpr int64_t kF32Infinity = 0x7f800000;
constexpr int64_t kF16Infinity = 0x7c00;
constexpr int64_t kF16Sign = 0x8000;
/// The bits of mantissa that f32 has beyond f16.
constexpr int64_t kF16Shift = 13;
/// The difference between the exponent biases of f32 and f16.
constexpr int64_t kRebias = int64_t{112} << 23;

/// Makes each lane the upper half of an f32. One shuffle does what takes an
/// extension and a shift.
Value spreadHalves(Ir &ir, Value halves) {
  const int lanes = laneCount(halves);
  // AVX2 moves no halves between the two 16-byte parts of a register, but a
  // load can fill both with the same.
  const bool isParted = ir.machine.vectorBytes < kCacheLine;
  if (isParted)
    halves = ir.shuffle(halves, halves, 2 * lanes,
                        [&](int lane) { return lane % lanes; });
  const Value spread =
      ir.shuffle(halves, ir.zero(halves.getType()), 2 * lanes, [&](int lane) {
        const int part = isParted ? lane / lanes * lanes : 0;
        return lane % 2 == 0 ? laneCount(halves) : part + (lane / 2);
      });
  return ir.make<LLVM::BitcastOp>(withLanes(ir.getF32Type(), lanes), spread);
}

Value widenHalf(Ir &ir, Type type, Value carried) {
  if (type.isF16() && ir.machine.convertsF16)
    return castTo<arith::ExtFOp>(ir, ir.getF32Type(),
                                 castTo<arith::BitcastOp>(ir, type, carried));
  const int lanes = laneCount(carried);
  if (type.isBF16() && 4 * lanes == ir.machine.vectorBytes &&
      ir.machine.permutes(lanes))
    return spreadHalves(ir, carried);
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
Value toF64ForHalf(Ir &ir, Value integer, bool isSigned) {
  if (getElementTypeOrSelf(integer).isInteger(64)) {
    // Beyond 2^53, keep the low 11 bits only as one that says "not zero".
    constexpr int64_t kLow = 0x7ff;
    const Bits bits{ir, integer};
    constexpr int64_t kExact = int64_t{1} << 53;
    const Value isLarge = isSigned ? (bits + kExact).is(IntIs::ugt, 2 * kExact)
                                   : bits.is(IntIs::ugt, kExact);
    integer =
        bits.unless(isLarge, (bits | ((bits & kLow) + kLow)) & ~kLow).value;
  }
  return isSigned ? castTo<arith::SIToFPOp>(ir, ir.getF64Type(), integer)
                  : castTo<arith::UIToFPOp>(ir, ir.getF64Type(), integer);
}

/// Rounds toward zero. x / 0 is 0, and the least integer over -1 wraps.
Bits divide(const Bits &lhs, const Bits &rhs, bool isSigned) {
  if (getElementTypeOrSelf(lhs.value).isInteger(1))
    return lhs.apply<arith::AndIOp>(rhs);
  const Value isTrivial =
      isSigned ? (rhs + 1).is(IntIs::ule, 1) : rhs.is(IntIs::eq, 0);
  const Bits divisor = rhs.unless(isTrivial, rhs.of(1));
  const Bits quotient = isSigned ? lhs.apply<arith::DivSIOp>(divisor)
                                 : lhs.apply<arith::DivUIOp>(divisor);
  return quotient.unless(isTrivial, lhs * rhs);
}

/// Any of the quotients and remainders of integers.
Bits emitDivision(Operation *op, const Bits &lhs, const Bits &rhs) {
  using namespace arith;
  Ir &ir = lhs.ir;
  const bool isSigned = !isa<DivUIOp, RemUIOp, CeilDivUIOp>(op);
  const Bits quotient = divide(lhs, rhs, isSigned);
  if (isa<DivSIOp, DivUIOp>(op))
    return quotient;
  const Bits remainder = lhs - (quotient * rhs);
  if (isa<RemSIOp, RemUIOp>(op))
    return remainder;
  const bool roundsDown = isa<FloorDivSIOp>(op);
  const Value isDefined = rhs.is(IntIs::ne, 0);
  Value moves = ir.make<AndIOp>(isDefined, remainder.is(IntIs::ne, 0));
  if (isSigned)
    moves = ir.make<AndIOp>(
        moves,
        lhs.apply<XOrIOp>(rhs).is(roundsDown ? IntIs::slt : IntIs::sge, 0));
  return quotient.unless(moves, quotient + (roundsDown ? -1 : 1));
}

/// `Op` of those operands that are numbers. LLVM's own may call a library.
template <typename Op>
Value ignoringNaN(Ir &ir, Value lhs, Value rhs) {
  const auto numberOr = [&](Value value, Value other) {
    return ir.select(ir.compare(FloatIs::UNO, value, value), other, value);
  };
  const Value first = numberOr(lhs, rhs);
  return ir.make<Op>(first, numberOr(rhs, lhs));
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
  const Value first = operands.front();
  const Value last = operands.back();
  if (isa<arith::SIToFPOp, arith::UIToFPOp>(op) && isHalf(stated))
    return toF64ForHalf(ir, first, isa<arith::SIToFPOp>(op));
  const auto saturate = [&](StringRef intrinsic) {
    return ir.make<LLVM::CallIntrinsicOp>(type, ir.getStringAttr(intrinsic),
                                          operands);
  };

  using namespace arith;
  return TypeSwitch<Operation *, Value>(op)
      .Case<DivSIOp, DivUIOp, RemSIOp, RemUIOp, CeilDivSIOp, CeilDivUIOp,
            FloorDivSIOp>(
          [&](auto) { return emitDivision(op, {ir, first}, {ir, last}).value; })
      .Case<ShLIOp, ShRSIOp, ShRUIOp>([&]<typename Op>(Op) {
        const Bits amount =
            Bits{ir, last} & (stated.getIntOrFloatBitWidth() - 1);
        return ir.make<Op>(first, amount.value);
      })
      .Case([&](FPToSIOp) { return saturate("llvm.fptosi.sat"); })
      .Case([&](FPToUIOp) { return saturate("llvm.fptoui.sat"); })
      .Case([&](MaxNumFOp) { return ignoringNaN<MaximumFOp>(ir, first, last); })
      .Case([&](MinNumFOp) { return ignoringNaN<MinimumFOp>(ir, first, last); })
      .Case([&](math::RsqrtOp) {
        const Value root = ir.make<math::SqrtOp>(first);
        return ir.make<DivFOp>(ir.real(type, 1), root);
      })
      .Case([&](math::ExpOp) { return emitExp(ir, first); })
      .Case([&](math::LogOp) { return emitLog(ir, first); })
      .Case([&](math::TanhOp) { return emitTanh(ir, first); })
      .Default([&](Operation *) {
        OperationState state(ir.getLoc(), op->getName(), operands, type);
        if (const Attribute predicate = op->getAttr("predicate"))
          state.addAttribute("predicate", predicate);
        return static_cast<OpBuilder &>(ir).create(state)->getResult(0);
      });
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
  if (auto bitcast = dyn_cast<arith::BitcastOp>(op))
    return castTo<arith::BitcastOp>(ir, carrierOf(bitcast.getType()),
                                    operands.front());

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
