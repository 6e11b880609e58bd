//===- Checks.cpp - Run-time checks as a result of the graph --------------===//

#include "Conversion/SnpuToTosa/Exporter.h"
#include "Conversion/SnpuToTosa/Outcome.h"
#include "Support/Offsets.h"

using namespace mlir;
using namespace summa;
using namespace summa::totosa;

std::string summa::fillCheckMessage(StringRef message, size_t number,
                                    int64_t value) {
  SmallVector<StringRef> pieces;
  message.split(pieces, "{" + std::to_string(number) + "}");
  return llvm::join(pieces, std::to_string(value));
}

/// Records that `condition`, of rank 1, must hold everywhere. `buildValues` is
/// given the first position where it does not.
static void addCheck(Exporter &e, Value condition, std::string message,
                     function_ref<SmallVector<Value>(Value)> buildValues) {
  Value failures =
      e.cast(e.unary<tosa::LogicalNotOp>(condition), e.getI8Type());
  Value position = tosa::ArgMaxOp::create(
      e, RankedTensorType::get({1}, e.getI32Type()),
      e.reshape(failures, {1, getShapeOf(condition).front()}), /*axis=*/1);
  e.checks.push_back({std::move(message),
                      e.reduce<tosa::ReduceAllOp>(condition, 0),
                      buildValues(position)});
}

static Value elementAt(Exporter &e, Value vector, Value position) {
  Value column = e.reshape(vector, {getShapeOf(vector).front(), 1});
  return e.reshape(e.gather(column, position), {1});
}

void totosa::exportCheck(Exporter &e, snpu::CheckOp op) {
  Value condition = op.getCondition();
  const bool isScalar = e.scalars.contains(condition);
  if (isScalar ? e.integerOf(condition) != 0 : isEmpty(condition))
    return;
  // Scalars are known now, and may not fit i32.
  std::string message = op.getMessage().str();
  for (auto [number, value] : llvm::enumerate(op.getValues()))
    if (e.scalars.contains(value))
      message = fillCheckMessage(message, number, e.integerOf(value));
  if (isScalar)
    return e.checks.push_back({message, e.fill({1}, e.getI1Type(), 0), {}});

  const int64_t count = countOf(getShapeOf(condition));
  addCheck(e, e.whole(condition, {count}), message, [&](Value position) {
    return llvm::map_to_vector(op.getValues(), [&](Value value) {
      return e.scalars.contains(value)
                 ? e.like(position, 0)
                 : elementAt(e, e.whole(value, {count}), position);
    });
  });
}

void totosa::exportCheck(Exporter &e, snpu::CheckOffsetsOp op) {
  const int64_t rows = e.integerOf(op.getRows());
  if (areOffsetsKnownValid(op.getOffsets(), rows))
    return;
  const int64_t last = getSegmentCount(op.getOffsets());
  Value offsets = e.whole(op.getOffsets(), {last + 1});
  const auto expect = [&](int64_t position, int64_t number,
                          std::string message) {
    Value found = e.slice(offsets, 0, position, 1);
    Value passed = llvm::isInt<32>(number)
                       ? e.compare<tosa::EqualOp>(found, e.like(found, number))
                       : e.fill({1}, e.getI1Type(), 0);
    e.checks.push_back({std::move(message), passed, {found}});
  };
  expect(0, 0, kWrongFirstOffset);
  expect(last, rows, llvm::formatv(kWrongLastOffset, rows, "{0}").str());
  if (last > 0) {
    Value starts = e.slice(offsets, 0, 0, last);
    Value ends = e.slice(offsets, 0, 1, last);
    addCheck(e, e.compare<tosa::GreaterEqualOp>(ends, starts),
             kDecreasingOffsets, [&](Value position) {
               return SmallVector<Value>{position,
                                         elementAt(e, starts, position),
                                         elementAt(e, ends, position)};
             });
  }
  // Arithmetic on wrong offsets could overflow, which leaves every result of a
  // TOSA graph undefined, the outcome of the checks among them.
  e.tensors[op.getOffsets()] = {
      e.clamp(offsets, 0, std::clamp<int64_t>(rows, 0, INT32_MAX)), {last + 1}};
}

Value totosa::buildOutcome(Exporter &e) {
  Value outcome = e.fill({kTosaChecksSize}, e.getI32Type(), 0);
  for (size_t number = e.checks.size(); number > 0; --number) {
    const Check &check = e.checks[number - 1];
    SmallVector<Value> record = {e.like(outcome, number)};
    llvm::append_range(record, check.values);
    record.resize(kTosaChecksSize, e.like(outcome, 0));
    outcome = e.select(
        check.passed, outcome,
        tosa::ConcatOp::create(e, outcome.getType(), record, /*axis=*/0));
  }
  return outcome;
}
