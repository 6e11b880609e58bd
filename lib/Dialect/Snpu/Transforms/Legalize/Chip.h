//===- Chip.h - What a chip can hold and compute ----------------*- C++ -*-===//

#ifndef SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_CHIP_H
#define SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_CHIP_H

#include "Support/Shapes.h"
#include "summa/Npu/Description.h"

namespace summa::snpu::legalize {

inline constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

inline int64_t ceilDiv(int64_t count, int64_t divisor) {
  return llvm::divideCeilSigned(count, divisor);
}

inline int64_t roundUp(int64_t count, int64_t multiple) {
  return ceilDiv(count, multiple) * multiple;
}

/// A shape seen as groups of adjacent dimensions, such as outer x reduced x
/// inner. Each group is a count of elements, which a chip holds in zero or more
/// dimensions, with padding at the end if their product is larger.
struct Layout {
  StaticShape counts;
  llvm::SmallVector<StaticShape> extents;

  StaticShape getPaddedCounts() const;
  StaticShape getShape() const;
  /// The dimensions of getShape() that belong to `group`.
  llvm::SmallVector<int64_t> getDims(size_t group) const;
  /// The layout of these groups, in this order.
  Layout select(llvm::ArrayRef<int64_t> groups) const;
  /// Adds a group that takes exactly one dimension.
  void addDim(int64_t count, int64_t extent);
};

/// A description, and the questions that rewrites ask of it.
class Chip {
public:
  explicit Chip(const npu::Description &description,
                mlir::MLIRContext *context);

  const npu::Description *operator->() const { return &description; }
  int64_t getMaxRank() const;
  int64_t getMaxExtent() const;

  bool takes(mlir::Type element) const;
  /// What a sum of `element` gives. Null if the chip does not take the type or
  /// lists none.
  mlir::Type getAccumulator(mlir::Type element) const;
  /// The types that the chip lists, narrowest first.
  llvm::ArrayRef<mlir::Type> getTypes() const { return types; }

  /// Adds a group of `count` elements in as few dimensions as max_extent
  /// allows, the last a multiple of `align`. Fails if the layout then exceeds
  /// max_rank.
  bool addGroup(Layout &layout, int64_t count, int64_t align = 1) const;
  /// A layout of groups with these counts, if there is one.
  std::optional<Layout> layOut(llvm::ArrayRef<int64_t> counts) const;
  /// The most elements that `rank` dimensions hold, or kNoLimit.
  int64_t getCapacity(int64_t rank) const;

private:
  npu::Description description;
  llvm::DenseMap<mlir::Type, mlir::Type> accumulators;
  llvm::SmallVector<mlir::Type> types;
};

} // namespace summa::snpu::legalize

#endif // SUMMA_DIALECT_SNPU_TRANSFORMS_LEGALIZE_CHIP_H
