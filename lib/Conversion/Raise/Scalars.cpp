//===- Scalars.cpp - What a constant or a divisor stands for --------------===//

#include "Conversion/Raise/Scalars.h"

#include "Support/ExtentOrigin.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;
using namespace summa;
using namespace summa::raising;

/// How many ops are looked at for one value.
constexpr int kMostSteps = 256;

bool raising::isMap(Operation *op) {
  auto map = dyn_cast_if_present<linalg::LinalgOp>(op);
  return map && map.hasPureTensorSemantics() && op->getNumResults() == 1 &&
         map.getNumReductionLoops() == 0 && isMemoryEffectFree(op) &&
         map.getMatchingIndexingMap(map.getDpsInitOperand(0)).isPermutation();
}

/// A value whose elements make up those of `value`, or null.
static Value findSource(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    return isMap(owner) && argument.getArgNumber() < owner->getNumOperands()
               ? owner->getOperand(argument.getArgNumber())
               : Value();
  }
  Operation *op = value.getDefiningOp();
  if (isMap(op))
    return op->getRegion(0).front().getTerminator()->getOperand(0);
  const bool moves =
      isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
          tensor::SplatOp, tosa::ReshapeOp, tosa::TileOp>(op) ||
      (isa<tensor::FromElementsOp>(op) && op->getNumOperands() == 1);
  return moves ? op->getOperand(0) : Value();
}

static Value skipMoves(Value value) {
  for (int step = 0; step < kMostSteps; ++step) {
    Value source = findSource(value);
    if (!source)
      break;
    value = source;
  }
  return value;
}

TypedAttr raising::findConstant(Value value) {
  Attribute constant;
  if (!matchPattern(skipMoves(value), m_Constant(&constant)))
    return {};
  if (auto splat = dyn_cast<SplatElementsAttr>(constant))
    constant = splat.getSplatValue<Attribute>();
  return isa<IntegerAttr, FloatAttr>(constant) ? cast<TypedAttr>(constant)
                                               : TypedAttr();
}

static double nearestIn(Type type, double number) {
  return isa<FloatType>(type) ? FloatAttr::get(type, number).getValueAsDouble()
                              : number;
}

namespace {
/// A number times some dynamic extents, or divided by them.
struct Product {
  double number = 1;
  SmallVector<ExtentOrigin> extents = {};
  bool divides = false;

  static Product of(ExtentOrigin extent) {
    return extent.value ? Product{1, {extent}}
                        : Product{static_cast<double>(extent.number)};
  }
  static Product of(Value x, ArrayRef<int64_t> axes) {
    Product count;
    for (int64_t axis : axes)
      count.multiply(of(findOrigin(x, axis)));
    return count;
  }

  Product inverse() const { return {1 / number, extents, !divides}; }
  /// False if the outcome has no such form.
  bool multiply(const Product &other) {
    if (extents.empty())
      divides = other.divides;
    number *= other.number;
    extents.append(other.extents);
    return other.extents.empty() || divides == other.divides;
  }
  bool hasExtentsOf(const Product &other) const {
    return (extents.empty() || divides == other.divides) &&
           std::ranges::is_permutation(extents, other.extents);
  }
};

/// Reads the ops that compute a value of the type `goal`.
class Evaluator {
public:
  explicit Evaluator(Type goal) : goal(goal) {}

  std::optional<Product> evaluate(Value value) {
    if (++steps > kMostSteps)
      return std::nullopt;
    value = skipMoves(value);
    if (TypedAttr constant = findConstant(value)) {
      auto real = dyn_cast<FloatAttr>(constant);
      return Product{
          real ? real.getValueAsDouble()
               : cast<IntegerAttr>(constant).getValue().signedRoundToDouble()};
    }
    if (value.getType().isIndex())
      if (ExtentOrigin origin = findOrigin(value); origin.value != value)
        return Product::of(origin);
    Operation *op = value.getDefiningOp();
    std::optional<Product> product = op ? evaluateOp(op) : std::nullopt;
    Type type = getElementTypeOrSelf(value);
    if (!product || !holds(type, *product))
      return std::nullopt;
    if (product->extents.empty())
      product->number = nearestIn(type, product->number);
    return product;
  }

private:
  std::optional<Product> evaluateOp(Operation *op) {
    const bool converts =
        isa<arith::ExtFOp, arith::ExtSIOp, arith::IndexCastOp,
            arith::IndexCastUIOp, arith::SIToFPOp, arith::TruncFOp,
            arith::UIToFPOp>(op) ||
        (isa<tosa::CastOp>(op) &&
         isa<FloatType>(getElementTypeOrSelf(op->getResult(0))));
    if (!converts &&
        !isa<arith::DivFOp, arith::MulFOp, arith::MulIOp, tosa::ReciprocalOp>(
            op))
      return std::nullopt;
    std::optional<Product> left = evaluate(op->getOperand(0));
    if (!left || converts)
      return left;
    if (isa<tosa::ReciprocalOp>(op))
      return left->inverse();
    const std::optional<Product> right = evaluate(op->getOperand(1));
    if (right &&
        left->multiply(isa<arith::DivFOp>(op) ? right->inverse() : *right))
      return left;
    return std::nullopt;
  }

  /// Whether `type` loses no more of `product` than can be accounted for.
  bool holds(Type type, const Product &product) const {
    auto real = dyn_cast<FloatType>(type);
    if (!real)
      return type.isIndex() || type.isInteger(32) || type.isInteger(64);
    auto wanted = dyn_cast<FloatType>(goal);
    return product.extents.empty() ||
           (wanted && APFloat::isRepresentableBy(wanted.getFloatSemantics(),
                                                 real.getFloatSemantics()));
  }

  Type goal;
  int steps = 0;
};
} // namespace

bool raising::isCount(Value divisor, Value x, ArrayRef<int64_t> axes) {
  Type type = getElementTypeOrSelf(divisor);
  const std::optional<Product> found = Evaluator(type).evaluate(divisor);
  const Product count = Product::of(x, axes);
  return found && found->hasExtentsOf(count) && std::isfinite(found->number) &&
         (found->number == count.number ||
          found->number == nearestIn(type, count.number));
}

bool raising::isReciprocalCount(Value factor, Value x, ArrayRef<int64_t> axes) {
  Type type = getElementTypeOrSelf(factor);
  const std::optional<Product> found = Evaluator(type).evaluate(factor);
  const Product count = Product::of(x, axes);
  if (!found || !found->hasExtentsOf(count.inverse()) || found->number == 0)
    return false;
  // Front ends round the count or not, and may pass through f32 to a half.
  const double exact = 1 / count.number;
  const double single =
      type.isF64() ? exact : static_cast<double>(static_cast<float>(exact));
  return llvm::is_contained(
      {exact, nearestIn(type, exact), nearestIn(type, single),
       nearestIn(type, 1 / nearestIn(type, count.number))},
      found->number);
}
