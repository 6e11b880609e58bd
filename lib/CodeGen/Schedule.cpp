//===- Schedule.cpp - How a launch is to run ------------------------------===//

#include "CodeGen/Schedule.h"

#include "CodeGen/Candidates.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace summa::codegen {

/// Whether the bound holds, if the static extents settle that.
static std::optional<bool> holds(const KernelShape &shape, const Bound &bound) {
  if (bound.isPerSegment) {
    const std::optional<int64_t> segments = shape.axes.front().extent;
    const std::optional<int64_t> rows = shape.axes[bound.firstAxis].extent;
    if (!segments || !rows)
      return std::nullopt;
    const int64_t mean = *rows / std::max<int64_t>(*segments, 1);
    return mean >= bound.least && mean <= bound.most;
  }
  uint64_t product = 1;
  bool isKnown = true;
  for (const int axis : llvm::seq(bound.firstAxis, bound.endAxis)) {
    const std::optional<int64_t> extent = shape.axes[axis].extent;
    product = llvm::SaturatingMultiply<uint64_t>(product, extent.value_or(1));
    isKnown &= extent.has_value();
  }
  // A dynamic 0 could still meet the bound, but suits the last variant too.
  if (std::cmp_greater(product, bound.most))
    return false;
  return isKnown ? std::optional(std::cmp_greater_equal(product, bound.least))
                 : std::nullopt;
}

Variants chooseSchedule(const KernelShape &shape, const Machine &machine) {
  Variants variants;
  for (Variant &variant : listCandidates(shape, machine)) {
    if (llvm::any_of(variant.bounds, [&](const Bound &bound) {
          return holds(shape, bound) == false;
        }))
      continue;
    llvm::erase_if(variant.bounds, [&](const Bound &bound) {
      return holds(shape, bound) == true;
    });
    if (variants.emplace_back(std::move(variant)).bounds.empty())
      break;
  }
  return variants;
}

int countRoundings(const KernelShape &shape, const Variant &variant) {
  const auto tree = [](int64_t terms) {
    return static_cast<int>(llvm::Log2_64_Ceil(terms));
  };
  const int inCell = variant.cellSteps + tree(variant.cellLanes);
  if (variant.form == Form::Sweep)
    return tree(reducedCount(shape).value_or(1));
  if (variant.form == Form::ShortRows)
    return kFoldRun + tree(variant.lanes);
  if (variant.form == Form::Cells)
    return inCell;
  // Kahan's sum is within two roundings; adding its correction is a third.
  constexpr int kCompensated = 3;
  const bool isRows = variant.form == Form::Rows;
  return tree(isRows ? variant.unroll
                     : std::max(variant.unroll, variant.streams)) +
         variant.run + inCell + (variant.gathersRuns ? kCombineRun : 0) +
         kCompensated + (isRows || variant.packs ? tree(variant.lanes) : 0) +
         (variant.minChunk ? kCombineRun + kCompensated : 0);
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Variant &variant) {
  constexpr const char *kForms[] = {"rows", "short rows", "cells", "columns",
                                    "sweep"};
  os << (variant.packs ? "packed " : "")
     << (variant.interleaves ? "interleaved " : "")
     << kForms[static_cast<int>(variant.form)] << ", " << variant.lanes
     << " lanes, " << variant.streams
     << (variant.streams == 1 ? " stream" : " streams");
  if (variant.group > 1)
    os << ", in groups of " << variant.group;
  if (variant.minChunk)
    os << ", split into chunks of at least " << *variant.minChunk;
  if (variant.form == Form::Columns && variant.cellAxes > 0)
    os << ", then cells";
  for (const Bound &bound : variant.bounds) {
    os << (&bound == variant.bounds.begin() ? ", if " : " and ");
    llvm::interleave(
        llvm::seq(bound.firstAxis, bound.endAxis), os,
        [&](int axis) { os << "n" << axis; }, " * ");
    if (bound.isPerSegment)
      os << " / n0";
    if (bound.most == kUnbounded)
      os << " >= " << bound.least;
    else
      os << " <= " << bound.most;
  }
  return os;
}

} // namespace summa::codegen
