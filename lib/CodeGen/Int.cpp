//===- Int.cpp - Integers that may be known while compiling ---------------===//

#include "CodeGen/Int.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace summa::codegen {

using Predicate = arith::CmpIPredicate;

Int::Int(ImplicitLocOpBuilder &builder, Value value) {
  if (const std::optional<int64_t> number = getConstantIntValue(value)) {
    known = *number;
    return;
  }
  this->builder = &builder;
  this->value = value;
}

Value Int::materialize(ImplicitLocOpBuilder &at) const {
  return value ? value : arith::ConstantIntOp::create(at, known, 64);
}

namespace {

template <typename Op, typename Fold>
Int apply(Int lhs, Int rhs, Fold fold) {
  if (lhs.isStatic() && rhs.isStatic())
    return static_cast<int64_t>(fold(lhs.known, rhs.known));
  ImplicitLocOpBuilder &builder = *(lhs.value ? lhs : rhs).builder;
  const Value left = lhs.materialize(builder);
  return {builder, Op::create(builder, left, rhs.materialize(builder))};
}

Bool compare(Predicate predicate, Int lhs, Int rhs) {
  if (lhs.value == rhs.value)
    return applyCmpPredicate(predicate, APInt(64, lhs.known, true),
                             APInt(64, rhs.known, true));
  ImplicitLocOpBuilder &builder = *(lhs.value ? lhs : rhs).builder;
  const Value left = lhs.materialize(builder);
  return {builder, arith::CmpIOp::create(builder, predicate, left,
                                         rhs.materialize(builder))};
}

bool areSame(Int lhs, Int rhs) {
  return lhs.value == rhs.value && lhs.known == rhs.known;
}

} // namespace

Int operator+(Int lhs, Int rhs) {
  if (lhs.is(0) || rhs.is(0))
    return lhs.is(0) ? rhs : lhs;
  return apply<arith::AddIOp>(lhs, rhs, std::plus<uint64_t>());
}

Int operator-(Int lhs, Int rhs) {
  return rhs.is(0) ? lhs
                   : apply<arith::SubIOp>(lhs, rhs, std::minus<uint64_t>());
}

Int operator*(Int lhs, Int rhs) {
  if (lhs.is(0) || rhs.is(1))
    return lhs;
  if (rhs.is(0) || lhs.is(1))
    return rhs;
  return apply<arith::MulIOp>(lhs, rhs, std::multiplies<uint64_t>());
}

Int operator/(Int lhs, Int rhs) {
  if (lhs.is(0) || rhs.is(1))
    return lhs;
  return apply<arith::DivUIOp>(lhs, rhs, std::divides<uint64_t>());
}

Int operator%(Int lhs, Int rhs) {
  if (lhs.is(0) || rhs.is(1))
    return 0;
  return apply<arith::RemUIOp>(lhs, rhs, std::modulus<uint64_t>());
}

Int ceilDiv(Int lhs, Int rhs) { return (lhs + (rhs - 1)) / rhs; }

Int roundUp(Int value, Int multiple) {
  return ceilDiv(value, multiple) * multiple;
}

Int min(Int lhs, Int rhs) {
  return areSame(lhs, rhs) ? lhs
                           : apply<arith::MinSIOp>(lhs, rhs, std::ranges::min);
}

Int max(Int lhs, Int rhs) {
  return areSame(lhs, rhs) ? lhs
                           : apply<arith::MaxSIOp>(lhs, rhs, std::ranges::max);
}

Int choose(Bool condition, Int ifTrue, Int ifFalse) {
  if (!condition.value || areSame(ifTrue, ifFalse))
    return condition.known ? ifTrue : ifFalse;
  ImplicitLocOpBuilder &builder = *condition.builder;
  const Value first = ifTrue.materialize(builder);
  return {builder, arith::SelectOp::create(builder, condition.value, first,
                                           ifFalse.materialize(builder))};
}

Bool operator==(Int lhs, Int rhs) { return compare(Predicate::eq, lhs, rhs); }
Bool operator!=(Int lhs, Int rhs) { return compare(Predicate::ne, lhs, rhs); }
Bool operator<(Int lhs, Int rhs) { return compare(Predicate::slt, lhs, rhs); }
Bool operator<=(Int lhs, Int rhs) { return compare(Predicate::sle, lhs, rhs); }
Bool operator>(Int lhs, Int rhs) { return compare(Predicate::sgt, lhs, rhs); }
Bool operator>=(Int lhs, Int rhs) { return compare(Predicate::sge, lhs, rhs); }

Bool operator!(Bool operand) {
  if (!operand.value)
    return !operand.known;
  ImplicitLocOpBuilder &builder = *operand.builder;
  return {builder,
          arith::XOrIOp::create(builder, operand.value,
                                arith::ConstantIntOp::create(builder, 1, 1))};
}

Bool operator&(Bool lhs, Bool rhs) {
  if (lhs.is(false) || rhs.is(true))
    return lhs;
  if (rhs.is(false) || lhs.is(true))
    return rhs;
  return {*lhs.builder,
          arith::AndIOp::create(*lhs.builder, lhs.value, rhs.value)};
}

Bool operator|(Bool lhs, Bool rhs) {
  if (lhs.is(true) || rhs.is(false))
    return lhs;
  if (rhs.is(true) || lhs.is(false))
    return rhs;
  return {*lhs.builder,
          arith::OrIOp::create(*lhs.builder, lhs.value, rhs.value)};
}

} // namespace summa::codegen
