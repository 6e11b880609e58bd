//===- Graph.cpp - A Paddle program, whatever its file's format -----------===//

#include "Import/Paddle/Graph.h"

#include "Execution/Tensor.h"
#include "Support/Error.h"

using namespace mlir;

namespace summa::paddle {

const Operand *Op::findInput(StringRef slot) const {
  const Operand *found = llvm::find_if(
      inputs, [&](const Operand &input) { return input.slot == slot; });
  return found == inputs.end() ? nullptr : found;
}

int64_t Op::getInteger(StringRef name, int64_t fallback) const {
  if (const auto flag = attributes.getAs<BoolAttr>(name))
    return flag.getValue() ? 1 : 0;
  const auto number = attributes.getAs<IntegerAttr>(name);
  return number ? number.getInt() : fallback;
}

double Op::getFloat(StringRef name, double fallback) const {
  if (const auto number = attributes.getAs<FloatAttr>(name))
    return number.getValueAsDouble();
  return attributes.getAs<IntegerAttr>(name)
             ? static_cast<double>(getInteger(name, 0))
             : fallback;
}

StringRef Op::getText(StringRef name, StringRef fallback) const {
  const auto text = attributes.getAs<StringAttr>(name);
  return text ? text.getValue() : fallback;
}

Type getElementType(Builder builder, int64_t code) {
  switch (code) {
  case 0:
    return builder.getI1Type();
  case 1:
    return builder.getI16Type();
  case 2:
    return builder.getI32Type();
  case 3:
    return builder.getI64Type();
  case 4:
    return builder.getF16Type();
  case 5:
    return builder.getF32Type();
  case 6:
    return builder.getF64Type();
  case 20:
    return builder.getIntegerType(8, /*isSigned=*/false);
  case 21:
    return builder.getI8Type();
  case 22:
    return builder.getBF16Type();
  case 23:
    return ComplexType::get(builder.getF32Type());
  case 24:
    return ComplexType::get(builder.getF64Type());
  default:
    return {};
  }
}

llvm::Expected<Type> makeTensorType(Builder builder, Type element,
                                    ArrayRef<int64_t> extents) {
  if (extents.size() > kMaxRank)
    return makeError("it has rank {0}, but the limit is rank {1}",
                     extents.size(), kMaxRank);
  if (!element)
    return builder.getNoneType();
  const auto shape = llvm::map_to_vector(extents, [](int64_t extent) {
    return extent < 0 ? ShapedType::kDynamic : extent;
  });
  if (!countElements(llvm::filter_to_vector(
          shape, [](int64_t extent) { return extent > 0; })))
    return makeError("expected fewer than 2^63 elements, found {0}",
                     Type(RankedTensorType::get(shape, element)));
  return RankedTensorType::get(shape, element);
}

DictionaryAttr makeAttributes(Builder builder, ArrayRef<NamedAttribute> all) {
  DenseSet<StringRef> taken = {"",           "op_callstack", "op_device",
                               "op_role",    "op_role_var",  "op_namescope",
                               "struct_name"};
  SmallVector<NamedAttribute> kept;
  for (const NamedAttribute &attribute : all)
    if (taken.insert(attribute.getName()).second)
      kept.push_back(attribute);
  return builder.getDictionaryAttr(kept);
}

} // namespace summa::paddle
