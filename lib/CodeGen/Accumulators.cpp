//===- Accumulators.cpp - The running state of folds ----------------------===//

#include "CodeGen/Accumulators.h"

#include "CodeGen/Combiners.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace summa::kernel;

namespace summa::codegen {

Partials emitTerms(Point &point, Value row) {
  const Frame &frame = point.getFrame();
  Partials terms;
  for (FoldOp fold : frame.kernel.folds) {
    const Type type = termType(fold);
    const Value input = fold.getInput();
    const Value term =
        type == input.getType()
            ? point.emitLanes(input)
            : frame.ir.resize(point.emitLanes(narrowSummand(fold)), type);
    terms.push_back({term, row});
  }
  return terms;
}

Accumulators::Accumulators(const Frame &frame, int lanes, int64_t count,
                           Type rowType, int64_t unroll, bool isForTile)
    : ir(frame.ir), lanes(lanes), unroll(unroll) {
  for (FoldOp fold : frame.kernel.folds) {
    const Type type = isForTile ? termType(fold) : fold.getResult().getType();
    State &state = states.emplace_back();
    state.combiner = fold.getCombiner();
    state.value = Buffer::onStack(ir, type, count * lanes);
    if (state.combiner == Combiner::FirstMax) {
      // Packed lanes need their rows to tell which zero or NaN came first.
      const bool hasTies = isa<FloatType>(type) || !isForTile;
      if (!fold.getRow().use_empty() || (frame.variant.packs && hasTies))
        state.row = Buffer::onStack(ir, rowType, count * lanes);
      else if (!hasTies)
        state.combiner = Combiner::Max;
    } else if (state.combiner == Combiner::Sum && isa<FloatType>(type)) {
      state.total = Buffer::onStack(ir, type, count * lanes);
      state.correction = Buffer::onStack(ir, type, count * lanes);
    }
  }
}

Value Accumulators::identity(const State &state) const {
  return identityOf(ir, state.combiner, withLanes(state.value.element, lanes));
}

void Accumulators::forEachSlot(const Slots &slots, SlotBody body) {
  ir.loop(
      0, slots.count, 1,
      [&](Int slot) {
        for (const State &state : states)
          body(state, (slots.first + slot) * lanes);
      },
      unroll);
}

bool Accumulators::hasTotals() const {
  return llvm::any_of(states,
                      [](const State &state) { return state.total.data; });
}

void Accumulators::forEachTotal(const Slots &slots, Bool wanted,
                                SlotBody body) {
  ir.when(wanted & hasTotals(), [&] {
    forEachSlot(slots, [&](const State &state, Int index) {
      if (state.total.data)
        body(state, index);
    });
  });
}

void Accumulators::clear(const State &state, Int index) {
  state.value.store(ir, index, lanes, identity(state));
  if (state.row.data)
    state.row.store(ir, index, lanes, ir.zero(state.row.element));
}

void Accumulators::clear(const Slots &slots) {
  forEachSlot(slots,
              [&](const State &state, Int index) { clear(state, index); });
}

void Accumulators::clearTotals(const Slots &slots, Bool wanted) {
  forEachTotal(slots, wanted, [&](const State &state, Int index) {
    state.total.store(ir, index, lanes, identity(state));
    state.correction.store(ir, index, lanes, identity(state));
  });
}

/// One step of Kahan's summation.
void Accumulators::flush(const Slots &slots, Bool wanted) {
  forEachTotal(slots, wanted, [&](const State &state, Int index) {
    const Value before = state.total.load(ir, index, lanes);
    const Value run = state.value.load(ir, index, lanes);
    const Value addend =
        ir.make<arith::AddFOp>(run, state.correction.load(ir, index, lanes));
    const Value after = ir.make<arith::AddFOp>(before, addend);
    const Value lost =
        ir.make<arith::SubFOp>(addend, ir.make<arith::SubFOp>(after, before));
    // Beside an infinite total the correction would be NaN.
    const Value size = ir.make<math::AbsFOp>(lost);
    const Value isFinite = ir.compare(arith::CmpFPredicate::OLT, size,
                                      ir.real(lost.getType(), HUGE_VAL));
    const Value zero = identity(state);
    state.total.store(ir, index, lanes, after);
    state.correction.store(ir, index, lanes, ir.select(isFinite, lost, zero));
    state.value.store(ir, index, lanes, zero);
  });
}

void Accumulators::takeTotals(const Slots &slots, Bool wanted) {
  forEachTotal(slots, wanted, [&](const State &state, Int index) {
    const Value total = state.total.load(ir, index, lanes);
    state.value.store(
        ir, index, lanes,
        ir.make<arith::AddFOp>(total, state.correction.load(ir, index, lanes)));
  });
}

void Accumulators::fold(Int count, Int majors, Int steps,
                        std::optional<int> run,
                        function_ref<void(Int, Int, Int)> body) {
  const Slots slots{count};
  clear(slots);
  if (!run || !hasTotals()) {
    ir.loop(0, majors, 1, [&](Int major) { body(major, 0, steps); });
    return;
  }

  const Bool isLong = majors * steps > *run;
  clearTotals(slots, isLong);
  const Int majorsPerRun = majors.is(1) ? 1 : max(*run / max(steps, 1), 1);
  ir.loop(0, majors, majorsPerRun, [&](Int firstMajor) {
    const Int endMajor = min(firstMajor + majorsPerRun, majors);
    ir.loop(0, steps, *run, [&](Int first) {
      const Int end = min(first + *run, steps);
      ir.loop(firstMajor, endMajor, 1,
              [&](Int major) { body(major, first, end); });
      flush(slots, isLong);
    });
  });
  takeTotals(slots, isLong);
}

void Accumulators::hold(int64_t slots, function_ref<void()> body) {
  const SmallVector<State, 2> homes = states;
  // LLVM keeps an array in registers if all its indices are constants.
  for (State &state : states) {
    state.value = Buffer::onStack(ir, state.value.element, slots * lanes);
    if (state.row.data)
      state.row = Buffer::onStack(ir, state.row.element, slots * lanes);
    for (const int64_t slot : llvm::seq(slots))
      clear(state, slot * lanes);
  }
  body();
  SmallVector<Partials> results;
  for (const int64_t slot : llvm::seq(slots))
    results.push_back(get(slot));
  states = homes;
  for (const int64_t slot : llvm::seq(slots))
    add(slot, results[slot]);
}

void Accumulators::keepWhere(Value isKept, const State &state, Int index,
                             const Partial &candidate) {
  for (const auto &[buffer, value] : {std::pair(state.value, candidate.value),
                                      std::pair(state.row, candidate.row)}) {
    if (!buffer.data)
      continue;
    Value kept = ir.select(isKept, value, buffer.load(ir, index, lanes));
    // LLVM would make this a masked store, which is slow on AMD's cores.
    if (ir.machine.masks(buffer.elementBytes()))
      kept = ir.make<LLVM::FreezeOp>(kept);
    buffer.store(ir, index, lanes, kept);
  }
}

/// In a tree, so that a pass waits for the one before it only once.
static Partial firstMax(Ir &ir, ArrayRef<Partial> terms) {
  if (terms.size() == 1)
    return terms.front();
  const Partial early = firstMax(ir, terms.take_front(terms.size() / 2));
  const Partial late = firstMax(ir, terms.drop_front(terms.size() / 2));
  const Value wins = beats(ir, late.value, early.value);
  return {ir.select(wins, late.value, early.value),
          early.row ? ir.select(wins, late.row, early.row) : Value()};
}

void Accumulators::add(Int slot, ArrayRef<Partials> terms) {
  const Int index = slot * lanes;
  for (const auto [fold, state] : llvm::enumerate(states)) {
    if (state.combiner == Combiner::FirstMax) {
      const Partial best =
          firstMax(ir, llvm::map_to_vector(terms, [&](const Partials &term) {
                     return Partial{term[fold].value,
                                    state.row.data ? term[fold].row : Value()};
                   }));
      keepWhere(beats(ir, best.value, state.value.load(ir, index, lanes)),
                state, index, best);
      continue;
    }
    SmallVector<Value> values;
    for (const Partials &term : terms)
      values.push_back(term[fold].value);
    const Value step = combine(ir, state.combiner, values);
    state.value.store(ir, index, lanes,
                      combine(ir, state.combiner,
                              {state.value.load(ir, index, lanes), step}));
  }
}

Partials Accumulators::get(Int slot) const {
  Partials partials;
  for (const State &state : states)
    partials.push_back(
        {state.value.load(ir, slot * lanes, lanes),
         state.row.data ? state.row.load(ir, slot * lanes, lanes) : Value()});
  return partials;
}

void Accumulators::set(Int slot, const Partials &partials) {
  for (const auto [state, partial] : llvm::zip_equal(states, partials)) {
    state.value.store(ir, slot * lanes, lanes, partial.value);
    if (state.row.data)
      state.row.store(ir, slot * lanes, lanes, partial.row);
  }
}

void Accumulators::neutralise(Partials &term, Value mask) const {
  if (!mask)
    return;
  for (auto [partial, state] : llvm::zip_equal(term, states))
    partial.value = ir.select(mask, partial.value, identity(state));
}

void Accumulators::merge(Partials other, Value mask) {
  neutralise(other, mask);
  const Partials current = get(0);
  for (const auto [state, mine, theirs] :
       llvm::zip_equal(states, current, other)) {
    if (state.combiner != Combiner::FirstMax) {
      state.value.store(
          ir, 0, lanes,
          combine(ir, state.combiner, {mine.value, theirs.value}));
      continue;
    }
    const Value isEarlier = ir.make<arith::AndIOp>(
        mask, ir.compare(arith::CmpIPredicate::slt, theirs.row, mine.row));
    const Value loses = beats(ir, mine.value, theirs.value);
    const Value holdsOwn =
        ir.make<arith::XOrIOp>(loses, ir.integer(loses.getType(), 1));
    keepWhere(
        ir.select(isEarlier, holdsOwn, beats(ir, theirs.value, mine.value)),
        state, 0, theirs);
  }
}

} // namespace summa::codegen
