//===- Folders.cpp - Folding of summa ops ---------------------------------===//

#include "Dialect/Summa/IR/Reduction.h"

using namespace mlir;
using namespace summa;

/// Larger constants, unless they are splats, are left to a kernel.
constexpr int64_t maxFoldedElements = 4096;

namespace {

/// Adds integers in i64.
class IntegerSum {
public:
  using Element = APInt;

  void add(const APInt &value, int64_t times) {
    sum += value.sext(64) * static_cast<uint64_t>(times);
  }

  APInt finish(Type type, int64_t divisor) const {
    return sum.sdiv(divisor).trunc(type.getIntOrFloatBitWidth());
  }

private:
  APInt sum = APInt::getZero(64);
};

/// Adds floats in quadruple precision, well past any accumulator's.
class FloatSum {
public:
  using Element = APFloat;

  void add(const APFloat &value, int64_t times) {
    sum = sum + convert(value, APFloat::IEEEquad()) * fromInteger(times);
  }

  APFloat finish(Type type, int64_t divisor) const {
    return convert(sum / fromInteger(divisor),
                   cast<FloatType>(type).getFloatSemantics());
  }

private:
  static APFloat fromInteger(int64_t value) {
    return {APFloat::IEEEquad(), static_cast<uint64_t>(value)};
  }

  static APFloat convert(APFloat value, const llvm::fltSemantics &semantics) {
    bool losesInfo = false;
    value.convert(semantics, APFloat::rmNearestTiesToEven, &losesInfo);
    return value;
  }

  APFloat sum = fromInteger(0);
};

} // namespace

/// The position in the result of the element at `position` in the input.
static int64_t getReducedPosition(int64_t position, ArrayRef<int64_t> shape,
                                  ArrayRef<int64_t> axes) {
  int64_t reduced = 0, stride = 1;
  for (int64_t axis : llvm::reverse(llvm::seq<int64_t>(shape.size()))) {
    if (!llvm::is_contained(axes, axis)) {
      reduced += position % shape[axis] * stride;
      stride *= shape[axis];
    }
    position /= shape[axis];
  }
  return reduced;
}

template <typename Sum>
static Attribute reduceConstant(DenseElementsAttr input, ArrayRef<int64_t> axes,
                                int64_t count, int64_t divisor,
                                RankedTensorType type) {
  using Element = typename Sum::Element;
  // One sum stands for all where they are all alike.
  SmallVector<Sum, 1> sums(1);
  if (!input.empty() && input.isSplat()) {
    sums.front().add(input.getSplatValue<Element>(), count);
  } else if (!input.empty()) {
    sums.resize(type.getNumElements());
    ArrayRef<int64_t> shape = input.getType().getShape();
    for (auto [position, value] : llvm::enumerate(input.getValues<Element>()))
      sums[getReducedPosition(position, shape, axes)].add(value, 1);
  }
  SmallVector<Element> results;
  if (type.getNumElements() != 0)
    for (const Sum &sum : sums)
      results.push_back(sum.finish(type.getElementType(), divisor));
  return DenseElementsAttr::get(type, results);
}

/// x, if each result has one element behind it; a constant, if x is one.
template <typename OpT>
static OpFoldResult foldReduction(OpT op, Attribute constant, bool isMean) {
  if (op.mayFail())
    return {};
  Reduction reduction = getReduction(op);
  int64_t count = reduction.getCount(op.getX());
  RankedTensorType type = op.getType();
  if (count == 1 && type == op.getX().getType())
    return op.getX();

  auto input = dyn_cast_if_present<DenseElementsAttr>(constant);
  if (!input || !type.hasStaticShape() ||
      (!input.isSplat() && input.size() > maxFoldedElements))
    return {};
  auto reduce = type.getElementType().isInteger() ? reduceConstant<IntegerSum>
                                                  : reduceConstant<FloatSum>;
  return reduce(input, reduction.axes, count, isMean ? count : 1, type);
}

OpFoldResult MeanOp::fold(FoldAdaptor adaptor) {
  return foldReduction(*this, adaptor.getX(), /*isMean=*/true);
}

OpFoldResult ReduceMeanOp::fold(FoldAdaptor adaptor) {
  return foldReduction(*this, adaptor.getX(), /*isMean=*/true);
}

OpFoldResult ReducePOp::fold(FoldAdaptor adaptor) {
  return foldReduction(*this, adaptor.getX(), /*isMean=*/false);
}

/// dy, if each mean had one element behind it.
template <typename OpT>
static OpFoldResult foldMeanGradient(OpT op) {
  if (!op.mayFail() && getReduction(op).getCount(op.getX()) == 1 &&
      op.getType() == op.getDy().getType())
    return op.getDy();
  return {};
}

OpFoldResult MeanGradOp::fold(FoldAdaptor) { return foldMeanGradient(*this); }

OpFoldResult ReduceMeanGradOp::fold(FoldAdaptor) {
  return foldMeanGradient(*this);
}
