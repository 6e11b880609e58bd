//===- Elementwise.cpp - Arithmetic, activations and comparisons ----------===//

#include "Import/Paddle/Translation.h"

#include "summa/Dialect/Summa/IR/SummaOps.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace summa::paddle {
namespace {

using build::Binary;

bool holdsFloats(Value x) { return isa<FloatType>(getElementTypeOrSelf(x)); }

Value scalarLike(Translation &t, double number, Value x) {
  return build::scalar(t.b, number, getElementTypeOrSelf(x));
}

/// X and Y, with the one of lower rank lined up at the attribute `axis` of the
/// other. The default, -1, is NumPy's rule.
std::optional<SmallVector<Value, 2>> getAligned(Translation &t) {
  SmallVector<Value, 2> both = {t.input("X"), t.input("Y")};
  if (getElementTypeOrSelf(both[0]) != getElementTypeOrSelf(both[1])) {
    t.refuse("its operands have different element types");
    return std::nullopt;
  }
  if (succeeded(verifyCompatibleShape(both[0].getType(), both[1].getType())))
    return both;
  const auto rankOf = [](Value x) { return getTensorType(x).getRank(); };
  const int64_t rank = std::max(rankOf(both[0]), rankOf(both[1]));
  Value &small = both[rankOf(both[0]) < rank ? 0 : 1];
  int64_t axis = t.op.getInteger("axis", -1);
  if (axis < 0)
    axis += rank - rankOf(small) + 1;
  if (axis < 0 || axis > rank) {
    t.refuse("its axis is out of range");
    return std::nullopt;
  }
  // Old releases let extents of 1 reach past the end.
  const int64_t wanted = rankOf(small) == 0 ? 0 : rank - axis;
  if (rankOf(small) > wanted)
    small = build::squeeze(t.b, small,
                           llvm::to_vector(llvm::seq(wanted, rankOf(small))));
  else
    small = build::unsqueeze(t.b, small,
                             llvm::to_vector(llvm::seq(rankOf(small), wanted)));
  if (!small)
    return std::nullopt;
  return both;
}

template <Binary Kind>
Value translateBinary(Translation &t) {
  const auto both = getAligned(t);
  return both ? build::binary(t.b, Kind, (*both)[0], (*both)[1]) : Value();
}

template <arith::CmpFPredicate ForFloats, arith::CmpIPredicate ForIntegers>
Value translateComparison(Translation &t) {
  auto both = getAligned(t);
  if (!both || failed(build::broadcast(t.b, *both)))
    return {};
  Value left = (*both)[0], right = (*both)[1];
  if (holdsFloats(left))
    return arith::CmpFOp::create(t.b, ForFloats, left, right);
  // As a signed number, true would be less than false.
  if (getElementTypeOrSelf(left).isInteger(1))
    for (Value *operand : {&left, &right})
      *operand = build::convert(t.b, *operand, t.b.getI32Type());
  return arith::CmpIOp::create(t.b, ForIntegers, left, right);
}

Value translateWhere(Translation &t) {
  SmallVector<Value> all = {t.input("Condition"), t.input("X"), t.input("Y")};
  if (failed(build::broadcast(t.b, all)))
    return {};
  return arith::SelectOp::create(t.b, all[1].getType(), all[0], all[1], all[2]);
}

Value translateSum(Translation &t) {
  Value sum = t.input("X");
  const SmallVector<Value> terms = t.inputs("X");
  for (const Value term : llvm::drop_begin(terms))
    if (sum)
      sum = build::binary(t.b, Binary::Add, sum, term);
  return sum;
}

Value scale(Translation &t, Value x, double by, double bias) {
  if (!x || (by == 1 && bias == 0))
    return x;
  return ScaleOp::create(t.b, x, by, bias);
}

/// A number that an input gives, as a tensor of rank 0 that suits `x`.
Value getScalarInput(Translation &t, StringRef slot, Value x) {
  const Value given = t.input(slot);
  const Value scalar = build::squeeze(
      t.b, given, llvm::to_vector(llvm::seq(getTensorType(given).getRank())));
  return scalar ? build::convert(t.b, scalar, getElementTypeOrSelf(x)) : scalar;
}

Value translateScale(Translation &t) {
  Value x = t.input("X");
  double bias = t.op.getFloat("bias", 0);
  if (!t.op.getFlag("bias_after_scale", true))
    x = scale(t, x, 1, std::exchange(bias, 0));
  if (const auto by = t.number("ScaleTensor", "scale", 1))
    return scale(t, x, *by, bias);
  const Value by = getScalarInput(t, "ScaleTensor", x);
  return by ? scale(t, build::binary(t.b, Binary::Multiply, x, by), 1, bias)
            : by;
}

Value translateClip(Translation &t) {
  const auto bound = [&](Binary kind, Value x, StringRef slot,
                         StringRef attribute, double fallback) -> Value {
    if (!x)
      return {};
    const std::optional<double> number = t.number(slot, attribute, fallback);
    const Value limit =
        number ? scalarLike(t, *number, x) : getScalarInput(t, slot, x);
    return limit ? build::binary(t.b, kind, x, limit) : limit;
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Value x =
      bound(Binary::Maximum, t.input("X"), "Min", "min", -kInfinity);
  return bound(Binary::Minimum, x, "Max", "max", kInfinity);
}

Value translateDropout(Translation &t) {
  if (!t.op.getFlag("is_test"))
    return t.refuse("it drops elements at random");
  if (t.op.getText("dropout_implementation") == "upscale_in_train")
    return t.input("X");
  const auto dropped = t.number("dropout_prob", "dropout_prob", 0.5);
  return dropped ? scale(t, t.input("X"), 1 - *dropped, 0) : Value();
}

Value translateCast(Translation &t) {
  const Type element = getElementType(t.b, t.op.getInteger("out_dtype", -1));
  return element ? build::convert(t.b, t.input("X"), element) : Value();
}

template <typename MathOp>
Value translateMath(Translation &t) {
  return MathOp::create(t.b, t.input("X"));
}

Value translateAbs(Translation &t) {
  return holdsFloats(t.input("X")) ? translateMath<math::AbsFOp>(t)
                                   : translateMath<math::AbsIOp>(t);
}

Value translateRelu(Translation &t) {
  const Value x = t.input("X");
  return build::binary(t.b, Binary::Maximum, x, scalarLike(t, 0, x));
}

Value translateSquare(Translation &t) {
  return build::binary(t.b, Binary::Multiply, t.input("X"), t.input("X"));
}

Value invert(Translation &t, Value x) {
  if (!x || !holdsFloats(x))
    return {};
  return build::binary(t.b, Binary::Divide, scalarLike(t, 1, x), x);
}

Value translateSigmoid(Translation &t) {
  const Value power =
      math::ExpOp::create(t.b, arith::NegFOp::create(t.b, t.input("X")));
  return invert(
      t, build::binary(t.b, Binary::Add, power, scalarLike(t, 1, power)));
}

Value translatePow(Translation &t) {
  const Value y = t.input("Y");
  const auto exponent = t.number(y ? "Y" : "FactorTensor", "factor", 1);
  if (y && getTensorType(y).getRank() > getTensorType(t.input("X")).getRank())
    return {};
  if (exponent == 2)
    return translateSquare(t);
  if (exponent == 0.5)
    return translateMath<math::SqrtOp>(t);
  if (exponent == -0.5)
    return translateMath<math::RsqrtOp>(t);
  return t.refuse("its exponent is not the constant 2, 0.5 or -0.5");
}

} // namespace

void addElementwise(Translators &translators) {
  using F = arith::CmpFPredicate;
  using I = arith::CmpIPredicate;
  translators.insert({
      {"elementwise_add", {"X Y", translateBinary<Binary::Add>}},
      {"elementwise_sub", {"X Y", translateBinary<Binary::Subtract>}},
      {"elementwise_mul", {"X Y", translateBinary<Binary::Multiply>}},
      {"elementwise_div", {"X Y", translateBinary<Binary::Divide>}},
      {"elementwise_max", {"X Y", translateBinary<Binary::Maximum>}},
      {"elementwise_min", {"X Y", translateBinary<Binary::Minimum>}},
      {"add_p", {"X Y", translateBinary<Binary::Add>}},
      {"sub_p", {"X Y", translateBinary<Binary::Subtract>}},
      {"mul_p", {"X Y", translateBinary<Binary::Multiply>}},
      {"div_p", {"X Y", translateBinary<Binary::Divide>}},
      {"equal", {"X Y", translateComparison<F::OEQ, I::eq>}},
      {"not_equal", {"X Y", translateComparison<F::UNE, I::ne>}},
      {"less_than", {"X Y", translateComparison<F::OLT, I::slt>}},
      {"less_equal", {"X Y", translateComparison<F::OLE, I::sle>}},
      {"greater_than", {"X Y", translateComparison<F::OGT, I::sgt>}},
      {"greater_equal", {"X Y", translateComparison<F::OGE, I::sge>}},
      {"where", {"Condition X Y", translateWhere}},
      {"sum", {"X", translateSum}},
      {"scale", {"X", translateScale}},
      {"clip", {"X", translateClip}},
      {"dropout", {"X", translateDropout}},
      {"cast", {"X", translateCast}},
      {"assign", {"X", [](Translation &t) { return t.input("X"); }}},
      {"abs", {"X", translateAbs}},
      {"exp", {"X", translateMath<math::ExpOp>}},
      {"log", {"X", translateMath<math::LogOp>}},
      {"sqrt", {"X", translateMath<math::SqrtOp>}},
      {"rsqrt", {"X", translateMath<math::RsqrtOp>}},
      {"tanh", {"X", translateMath<math::TanhOp>}},
      {"relu", {"X", translateRelu}},
      {"sigmoid", {"X", translateSigmoid}},
      {"square", {"X", translateSquare}},
      {"reciprocal",
       {"X", [](Translation &t) { return invert(t, t.input("X")); }}},
      {"pow", {"X", translatePow}},
      {"elementwise_pow", {"X Y", translatePow}},
  });
}

} // namespace summa::paddle
