//===- Accumulators.h - The running state of folds --------------*- C++ -*-===//

#ifndef SUMMA_CODEGEN_ACCUMULATORS_H
#define SUMMA_CODEGEN_ACCUMULATORS_H

#include "CodeGen/LaneUse.h"
#include "CodeGen/Point.h"

namespace summa::codegen {

/// What one fold has made of some elements.
struct Partial {
  Value value;
  /// Where a max found it; otherwise null.
  Value row;
};
/// One for each fold of the launch.
using Partials = SmallVector<Partial, 2>;

/// What each fold takes in at `point`, which is in `row`.
Partials emitTerms(Point &point, Value row);

/// Some adjacent slots.
struct Slots {
  Int count, first = 0;
};

/// `count` vectors, called slots, for each fold of a launch.
class Accumulators {
public:
  /// Loops over up to `unroll` slots are unrolled, which leaves them in
  /// registers. Values have the types of the folds' results.
  Accumulators(const Frame &frame, int lanes, int64_t count, Type rowType,
               int64_t unroll)
      : Accumulators(frame, lanes, count, rowType, unroll, false) {}
  /// For one tile: values are as `emitTerms` gives them, and rows are i32.
  Accumulators(const Frame &frame, int lanes, int64_t count, int64_t unroll)
      : Accumulators(frame, lanes, count, frame.ir.getI32Type(), unroll, true) {
  }

  /// Folds `majors` x `steps` steps into the first `count` slots. The body
  /// takes the steps [first, end) of one major, and adds to each slot once per
  /// step. After `run` additions, if given, sums move to compensated totals.
  void fold(Int count, Int majors, Int steps, std::optional<int> run,
            function_ref<void(Int major, Int first, Int end)> body);
  /// The parts of `fold`, for slots whose runs end at different times. The last
  /// three act only if `wanted`, and only on the sums that have totals.
  bool hasTotals() const;
  void clear(const Slots &slots);
  void clearTotals(const Slots &slots, Bool wanted);
  void flush(const Slots &slots, Bool wanted);
  void takeTotals(const Slots &slots, Bool wanted);

  /// Runs the body with the first `slots` slots in registers. All that it adds
  /// counts as one addition.
  void hold(int64_t slots, function_ref<void()> body);
  /// The terms must come later than all before them, and be in order.
  void add(Int slot, ArrayRef<Partials> terms);
  Partials get(Int slot) const;
  void set(Int slot, const Partials &partials);

  /// Leaves what changes nothing in the lanes that `mask` turns off.
  void neutralise(Partials &term, Value mask) const;
  /// Combines slot 0 with the lanes of `other` that `mask` selects, whose rows
  /// may come before or after its own.
  void merge(Partials other, Value mask);

private:
  struct State {
    kernel::Combiner combiner;
    /// The current run of a sum, or the best value of a max.
    Buffer value;
    /// Each has data only where it is needed.
    Buffer row, total, correction;
  };

  Accumulators(const Frame &frame, int lanes, int64_t count, Type rowType,
               int64_t unroll, bool isForTile);
  using SlotBody = function_ref<void(const State &, Int index)>;
  void forEachSlot(const Slots &slots, SlotBody body);
  void forEachTotal(const Slots &slots, Bool wanted, SlotBody body);
  Value identity(const State &state) const;
  void clear(const State &state, Int index);
  void keepWhere(Value isKept, const State &state, Int index,
                 const Partial &candidate);

  Ir &ir;
  int lanes;
  int64_t unroll;
  SmallVector<State, 2> states;
};

} // namespace summa::codegen

#endif // SUMMA_CODEGEN_ACCUMULATORS_H
