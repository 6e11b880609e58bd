//===- Loops.h - The loops behind the interpreter's ops ---------*- C++ -*-===//
//
// A fold is a copyable object with `add(element, position)`, where `element`
// indexes the input and `position` counts the elements folded before it. Each
// result gets a copy of its own, which sees its elements in index order.
//
//===----------------------------------------------------------------------===//

#ifndef SUMMA_INTERPRETER_LOOPS_H
#define SUMMA_INTERPRETER_LOOPS_H

#include "Execution/Strides.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace summa::interpreter {

/// Arithmetic in double is exact for f64, and rounds to the narrower types as
/// their own would.
inline double floatAt(const Tensor &tensor, int64_t index) {
  return static_cast<double>(tensor.getFloat(index));
}

/// A new tensor whose element i is `valueAt(i)`: an integer or a bool for an
/// integer type, else a float.
template <typename ValueAt>
llvm::Expected<Tensor> generate(ElementType type, llvm::ArrayRef<int64_t> shape,
                                ValueAt valueAt) {
  llvm::Expected<Tensor> result = Tensor::allocate(type, shape);
  if (!result)
    return result;
  for (int64_t i = 0, count = result->elementCount(); i < count; ++i) {
    if constexpr (std::is_integral_v<decltype(valueAt(i))>)
      result->setInt(i, static_cast<int64_t>(valueAt(i)));
    else
      result->setFloat(i, valueAt(i));
  }
  return result;
}

inline llvm::Expected<Tensor> zeros(ElementType type,
                                    llvm::ArrayRef<int64_t> shape) {
  llvm::Expected<Tensor> result = Tensor::allocate(type, shape);
  if (result)
    std::memset(result->data(), 0, result->byteCount());
  return result;
}

/// Copies bits between tensors of one element type.
inline void copyElements(const Tensor &to, int64_t toIndex, const Tensor &from,
                         int64_t fromIndex, int64_t count = 1) {
  const int64_t width = byteWidth(to.type());
  std::memcpy(to.data() + (toIndex * width), from.data() + (fromIndex * width),
              count * width);
}

inline int64_t bitWidth(ElementType type) {
  return type == ElementType::I1 ? 1 : 8 * byteWidth(type);
}

/// Truncates toward zero and saturates at the ends of the signed `type`. A NaN
/// gives 0.
inline int64_t toInteger(ElementType type, long double value) {
  if (std::isnan(value))
    return 0;
  const int64_t bits = bitWidth(type);
  return static_cast<int64_t>(
      std::clamp<long double>(value, llvm::minIntN(bits), llvm::maxIntN(bits)));
}

/// Stores a number in a tensor of any type, rounding or truncating it.
inline void setNumber(const Tensor &tensor, int64_t index, long double value) {
  if (isFloat(tensor.type()))
    tensor.setFloat(index, value);
  else
    tensor.setInt(index, toInteger(tensor.type(), value));
}

/// `shape` with another extent in dimension 0.
inline Shape withRows(llvm::ArrayRef<int64_t> shape, int64_t rows) {
  Shape result(shape);
  result.front() = rows;
  return result;
}

/// The elements in one row, or 0 if the tensor has none at all.
inline int64_t rowWidth(const Tensor &tensor) {
  return rowMajorStrides(tensor.shape()).front();
}

/// A shape and the dimensions of it that are reduced.
class Reduction {
public:
  /// Negative axes count from the end.
  Reduction(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> axes)
      : shape(shape), reduced(shape.size()) {
    for (const int64_t axis : axes)
      reduced[axis < 0 ? axis + shape.size() : axis] = true;
  }

  Shape resultShape(bool keepDims) const {
    Shape result;
    for (auto [extent, isReduced] : llvm::zip_equal(shape, reduced))
      if (!isReduced || keepDims)
        result.push_back(isReduced ? 1 : extent);
    return result;
  }

  /// The elements per result. It can overflow, and then saturates, only if
  /// there are no results.
  int64_t count() const {
    return countElements(select(shape, true, shape.size()))
        .value_or(std::numeric_limits<int64_t>::max());
  }

  /// The strides that lead from a position in the input to its result.
  Shape resultStrides() const {
    Shape strides = rowMajorStrides(resultShape(/*keepDims=*/true));
    for (auto [stride, isReduced] : llvm::zip_equal(strides, reduced))
      stride = isReduced ? 0 : stride;
    return strides;
  }

  /// Calls `finish(index, fold)` for each result. The results must have been
  /// allocated, which shows that they can be counted.
  template <typename Fold, typename Finish>
  void fold(const Fold &initial, Finish finish) const;

private:
  /// Those of the first `rank` values whose dimension is reduced, or is not.
  Shape select(llvm::ArrayRef<int64_t> values, bool wanted, size_t rank) const {
    Shape selected;
    for (size_t dim = 0; dim < rank; ++dim)
      if (reduced[dim] == wanted)
        selected.push_back(values[dim]);
    return selected;
  }

  Shape shape;
  llvm::SmallVector<bool> reduced;
};

/// Folds the columns of rows of `width` elements, a block at a time so that
/// memory is read in order. `forEachRow(visit)` passes `visit` the index at
/// which each row starts; `finish(column, fold)` receives the results.
template <typename Fold, typename ForEachRow, typename Finish>
void foldColumns(int64_t width, const Fold &initial, std::vector<Fold> &folds,
                 ForEachRow forEachRow, Finish finish) {
  constexpr int64_t blockWidth = 256;
  for (int64_t first = 0; first < width; first += blockWidth) {
    const int64_t columns = std::min(blockWidth, width - first);
    folds.assign(columns, initial);
    int64_t position = 0;
    forEachRow([&](int64_t start) {
      for (int64_t column = 0; column < columns; ++column)
        folds[column].add(start + first + column, position);
      ++position;
    });
    for (int64_t column = 0; column < columns; ++column)
      finish(first + column, folds[column]);
  }
}

template <typename Fold, typename Finish>
void Reduction::fold(const Fold &initial, Finish finish) const {
  if (llvm::is_contained(resultShape(/*keepDims=*/false), 0))
    return;
  // The kept dimensions at the end form the columns.
  size_t rank = shape.size();
  int64_t width = 1;
  while (rank > 0 && !reduced[rank - 1])
    width *= shape[--rank];
  const Shape strides = rowMajorStrides(shape);
  const Shape rowShape = select(shape, true, rank);
  const Shape rowStrides = select(strides, true, rank);

  std::vector<Fold> folds;
  int64_t done = 0;
  const auto foldGroup = [&](int64_t start) {
    foldColumns(
        width, initial, folds,
        [&](auto visit) {
          forEachOffset(rowShape, rowStrides,
                        [&](int64_t offset) { visit(start + offset); });
        },
        [&](int64_t column, const Fold &fold) { finish(done + column, fold); });
    done += width;
  };
  forEachOffset(select(shape, false, rank), select(strides, false, rank),
                foldGroup);
}

/// Rows `begin` to `end`.
struct Segment {
  int64_t number, begin, end;

  int64_t length() const { return end - begin; }
};

template <typename Visit>
void forEachSegment(const Tensor &offsets, Visit visit) {
  for (int64_t s = 0, count = offsets.elementCount() - 1; s < count; ++s)
    visit(Segment{s, offsets.getInt(s), offsets.getInt(s + 1)});
}

/// Folds each column of each segment of rows of `width` elements, and calls
/// `finish(index, segment, fold)` for each result. The offsets are valid.
template <typename Fold, typename Finish>
void foldSegments(const Tensor &offsets, int64_t width, const Fold &initial,
                  Finish finish) {
  std::vector<Fold> folds;
  forEachSegment(offsets, [&](const Segment &segment) {
    foldColumns(
        width, initial, folds,
        [&](auto visit) {
          for (int64_t row = segment.begin; row < segment.end; ++row)
            visit(row * width);
        },
        [&](int64_t column, const Fold &fold) {
          finish((segment.number * width) + column, segment, fold);
        });
  });
}

} // namespace summa::interpreter

#endif // SUMMA_INTERPRETER_LOOPS_H
