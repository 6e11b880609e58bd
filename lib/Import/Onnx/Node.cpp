//===- Node.cpp - A node as it is translated ------------------------------===//

#include "Import/Onnx/Node.h"

#include "Import/OnnxSchema/OnnxSchema.h"
#include "Support/Error.h"
#include "summa/Dialect/Snpu/IR/SnpuOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace summa::importer {

const Operand &Node::in(size_t input) const {
  static const Operand absent;
  return has(input) ? *inputs[input] : absent;
}

SmallVector<size_t> Node::all() const {
  return llvm::to_vector(llvm::seq(std::max<size_t>(inputs.size(), 1)));
}

int64_t Node::integer(StringRef name, int64_t fallback) const {
  const auto attribute = attributes.getAs<IntegerAttr>(name);
  return attribute ? attribute.getInt() : fallback;
}

double Node::real(StringRef name, double fallback) const {
  const auto attribute = attributes.getAs<FloatAttr>(name);
  return attribute ? attribute.getValueAsDouble() : fallback;
}

StringRef Node::text(StringRef name) const {
  const auto attribute = attributes.getAs<StringAttr>(name);
  return attribute ? attribute.getValue() : "";
}

ArrayRef<int64_t> Node::integers(StringRef name) const {
  const auto attribute = attributes.getAs<DenseI64ArrayAttr>(name);
  return attribute ? attribute.asArrayRef() : ArrayRef<int64_t>();
}

std::optional<Tensor> Node::tensor(StringRef name) const {
  const std::optional<NamedAttribute> attribute = attributes.getNamed(name);
  onnx::AttributeProto proto;
  if (!attribute || llvm::errorToBool(toOnnxAttribute(*attribute, proto)))
    return std::nullopt;
  return llvm::expectedToOptional(fromOnnxTensor(proto.t()));
}

Type Node::elementType(StringRef name) const {
  const int64_t number = integer(name, 0);
  return llvm::isInt<32>(number) ? fromOnnxType(b.getContext(), number)
                                 : Type();
}

std::optional<SmallVector<int64_t>> Node::list(StringRef name, size_t input) {
  if (!has(input))
    return SmallVector<int64_t>(integers(name));
  std::optional<SmallVector<int64_t>> elements = in(input).integers();
  if (!elements)
    refuseUnknown(input, name);
  return elements;
}

std::optional<SmallVector<int64_t>> Node::axes(ArrayRef<int64_t> axes,
                                               int64_t rank) {
  auto normalized = build::normalizeAxes(axes, rank);
  if (!normalized)
    refuse(llvm::formatv("expected axes from {0} to {1}, found [{2}]", -rank,
                         rank - 1, llvm::make_range(axes.begin(), axes.end())));
  return normalized;
}

std::optional<int64_t> Node::axis(int64_t axis, int64_t rank) {
  const auto normalized = axes(axis, rank);
  return normalized ? std::optional(normalized->front()) : std::nullopt;
}

void Node::setType(Type element, std::optional<Extents> shape, size_t output) {
  if (output >= outputs.size())
    return;
  if (shape && shape->size() > kMaxRank)
    refuse(llvm::formatv("expected a rank of at most {0}, found {1}", kMaxRank,
                         shape->size()));
  if (!element || (shape && shape->size() > kMaxRank))
    shape.reset();
  if (shape)
    for (Extent &extent : *shape) {
      if (extent.factor < 0) {
        refuse("its result would have a negative extent");
        extent = Extent::unknown();
      }
      extent.hasSignedSymbol = false;
    }
  outputs[output].element = element;
  outputs[output].shape = std::move(shape);
}

void Node::refuse(const Twine &why) {
  if (reason.empty())
    reason = why.str();
}

void Node::refuseUnknown(size_t input, StringRef role) {
  if (in(input).input.empty())
    refuse("its input '" + role + "' is known only at run time");
  else
    refuse(llvm::formatv("it needs the value of its input '{0}': give "
                         "--input={1}=FILE.npy",
                         role, in(input).input));
}

bool Node::requireRank(size_t input) {
  if (!has(input))
    refuse("its input " + Twine(input) + " is missing");
  else if (!in(input).shape)
    refuse("the rank of its input " + Twine(input) + " is not known");
  return in(input).shape.has_value();
}

void Node::requireSameExtent(const Number &left, const Number &right,
                             int64_t axis, bool mayHideOne) {
  if (left == right || left.is(1) || right.is(1) ||
      (left.isStatic() && right.isStatic()))
    return;
  if (!isRunWhole) {
    if (mayHideOne)
      refuse("it is not known which of its inputs' extents are 1");
    return;
  }
  std::string name = cast<NameLoc>(names.front()).getName().str();
  // A message holds no NUL, and braces only around its values.
  std::ranges::replace_if(
      name, [](char c) { return c == '\0' || c == '{' || c == '}'; }, '?');
  const SmallVector<Value> both = {toIndex(b, left), toIndex(b, right)};
  snpu::CheckOp::create(
      b, arith::CmpIOp::create(b, arith::CmpIPredicate::eq, both[0], both[1]),
      (type + " '" + name + "': expected equal extents in dimension " +
       Twine(axis) +
       ", found {0} and {1}; an extent of 1 is repeated only if the model "
       "declares it as 1")
          .str(),
      both);
}

void Node::translate(ArrayRef<size_t> operands,
                     function_ref<Value(MutableArrayRef<Value>)> build,
                     size_t output) {
  Operand &result = outputs[output];
  SmallVector<Type> types;
  const auto require = [&](const Operand &operand) {
    if (!toElementType(toProgramType(operand.element)))
      refuse(llvm::formatv("Summa does not compute on {0}", operand.element));
  };
  for (const size_t operand : operands)
    if (requireRank(operand)) {
      require(in(operand));
      types.push_back(in(operand).type(b.getContext()));
    }
  if (result.shape)
    require(result);
  if (!reason.empty() || result.constant)
    return;
  // Only opaque ops take the value of a folded shape.
  if (result.numbers)
    return refuse("it computes a shape for an op that is left");

  b.setLoc(names[output]);
  Value value;
  const bool built = result.shape && b.attempt([&] {
    SmallVector<Value> values;
    for (const size_t operand : operands)
      values.push_back(in(operand).compute(b));
    value = build(values);
    if (value)
      value = build::refine(b, value, toStaticShape(*result.shape));
    return value && storageOf(getTensorType(value).getElementType()) ==
                        storageOf(toProgramType(result.element));
  });
  if (!built)
    return refuse(llvm::formatv("Summa has no such op for ({0})",
                                llvm::make_range(types.begin(), types.end())));
  for (auto [extent, known] : llvm::zip_equal(*result.shape, getShapeOf(value)))
    if (ShapedType::isStatic(known))
      extent = known;
  result.value = value;
}

void addRule(Rules &rules, StringRef types, Rule rule) {
  for (const StringRef type : llvm::split(types, ' '))
    rules[type] = rule;
}

} // namespace summa::importer
