//===- Attributes.cpp - ONNX's attributes as MLIR's -----------------------===//

#include "Import/OnnxSchema/OnnxSchema.h"
#include "Support/Error.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace summa;
using onnx::AttributeProto;

static constexpr StringLiteral kProtoKey = "proto";

Attribute summa::fromOnnxAttribute(MLIRContext *context,
                                   const AttributeProto &proto) {
  Builder b(context);
  switch (proto.type()) {
  case AttributeProto::INT:
    return b.getI64IntegerAttr(proto.i());
  case AttributeProto::FLOAT:
    return b.getF32FloatAttr(proto.f());
  case AttributeProto::STRING:
    return b.getStringAttr(proto.s());
  case AttributeProto::INTS:
    return b.getDenseI64ArrayAttr(llvm::to_vector(proto.ints()));
  case AttributeProto::FLOATS:
    return b.getDenseF32ArrayAttr(llvm::to_vector(proto.floats()));
  case AttributeProto::STRINGS:
    return b.getStrArrayAttr(llvm::to_vector_of<StringRef>(proto.strings()));
  default:
    return b.getDictionaryAttr(
        b.getNamedAttr(kProtoKey, b.getStringAttr(proto.SerializeAsString())));
  }
}

/// False if `value` has no form that `fromOnnxAttribute` gives.
static bool setValue(Attribute value, AttributeProto &proto) {
  if (auto integer = dyn_cast<IntegerAttr>(value)) {
    if (!integer.getType().isSignlessInteger(64))
      return false;
    proto.set_type(AttributeProto::INT);
    proto.set_i(integer.getInt());
  } else if (auto number = dyn_cast<FloatAttr>(value)) {
    proto.set_type(AttributeProto::FLOAT);
    proto.set_f(static_cast<float>(number.getValueAsDouble()));
  } else if (auto text = dyn_cast<StringAttr>(value)) {
    proto.set_type(AttributeProto::STRING);
    proto.set_s(text.str());
  } else if (auto integers = dyn_cast<DenseI64ArrayAttr>(value)) {
    proto.set_type(AttributeProto::INTS);
    for (const int64_t element : integers.asArrayRef())
      proto.add_ints(element);
  } else if (auto numbers = dyn_cast<DenseF32ArrayAttr>(value)) {
    proto.set_type(AttributeProto::FLOATS);
    for (const float element : numbers.asArrayRef())
      proto.add_floats(element);
  } else if (auto texts = dyn_cast<ArrayAttr>(value)) {
    if (!llvm::all_of(texts, llvm::IsaPred<StringAttr>))
      return false;
    proto.set_type(AttributeProto::STRINGS);
    for (const StringRef element : texts.getAsValueRange<StringAttr>())
      proto.add_strings(element.str());
  } else {
    auto wrapper = dyn_cast<DictionaryAttr>(value);
    auto bytes = wrapper ? wrapper.getAs<StringAttr>(kProtoKey) : nullptr;
    return bytes && proto.ParseFromString(bytes.str());
  }
  return true;
}

llvm::Error summa::toOnnxAttribute(NamedAttribute attribute,
                                   AttributeProto &proto) {
  if (!setValue(attribute.getValue(), proto))
    return makeError("expected attribute '{0}' to be an i64, a float, a "
                     "string, an array of one of these or a serialized "
                     "AttributeProto, found {1}",
                     attribute.getName().getValue(), attribute.getValue());
  proto.set_name(attribute.getName().str());
  return llvm::Error::success();
}
