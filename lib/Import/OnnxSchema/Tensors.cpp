//===- Tensors.cpp - ONNX's element types and tensors ---------------------===//

#include "Import/OnnxSchema/OnnxSchema.h"
#include "Support/Error.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Builders.h"

#include <bit>
#include <cstring>

using namespace mlir;
using namespace summa;
using onnx::TensorProto;

static_assert(std::endian::native == std::endian::little,
              "ONNX's raw data is little-endian");

namespace {
/// The types that ONNX gained after release 1.12.
enum NewerType : int32_t {
  kFloat8E4M3FN = 17,
  kFloat8E4M3FNUZ,
  kFloat8E5M2,
  kFloat8E5M2FNUZ,
  kUint4,
  kInt4,
  kFloat4E2M1,
  kFloat8E8M0,
  kUint2,
  kInt2
};
} // namespace

/// In the order of ElementType.
static constexpr int32_t kHeldTypes[] = {
    TensorProto::BOOL,    TensorProto::INT8,     TensorProto::UINT8,
    TensorProto::INT16,   TensorProto::INT32,    TensorProto::INT64,
    TensorProto::FLOAT16, TensorProto::BFLOAT16, TensorProto::FLOAT,
    TensorProto::DOUBLE};

Type summa::fromOnnxType(MLIRContext *context, int32_t dataType) {
  Builder b(context);
  switch (dataType) {
  case TensorProto::FLOAT:
    return b.getF32Type();
  case TensorProto::DOUBLE:
    return b.getF64Type();
  case TensorProto::FLOAT16:
    return b.getF16Type();
  case TensorProto::BFLOAT16:
    return b.getBF16Type();
  case TensorProto::BOOL:
    return b.getI1Type();
  case TensorProto::INT8:
    return b.getI8Type();
  case TensorProto::INT16:
    return b.getI16Type();
  case TensorProto::INT32:
    return b.getI32Type();
  case TensorProto::INT64:
    return b.getI64Type();
  case TensorProto::UINT8:
    return b.getIntegerType(8, /*isSigned=*/false);
  case TensorProto::UINT16:
    return b.getIntegerType(16, /*isSigned=*/false);
  case TensorProto::UINT32:
    return b.getIntegerType(32, /*isSigned=*/false);
  case TensorProto::UINT64:
    return b.getIntegerType(64, /*isSigned=*/false);
  case TensorProto::COMPLEX64:
    return ComplexType::get(b.getF32Type());
  case TensorProto::COMPLEX128:
    return ComplexType::get(b.getF64Type());
  case kFloat8E4M3FN:
    return b.getType<Float8E4M3FNType>();
  case kFloat8E4M3FNUZ:
    return b.getType<Float8E4M3FNUZType>();
  case kFloat8E5M2:
    return b.getType<Float8E5M2Type>();
  case kFloat8E5M2FNUZ:
    return b.getType<Float8E5M2FNUZType>();
  case kFloat8E8M0:
    return b.getType<Float8E8M0FNUType>();
  case kFloat4E2M1:
    return b.getType<Float4E2M1FNType>();
  case kUint4:
    return b.getIntegerType(4, /*isSigned=*/false);
  case kInt4:
    return b.getIntegerType(4);
  case kUint2:
    return b.getIntegerType(2, /*isSigned=*/false);
  case kInt2:
    return b.getIntegerType(2);
  default:
    return {};
  }
}

int32_t summa::toOnnxType(Type elementType) {
  MLIRContext *context = elementType.getContext();
  if (auto quantized = dyn_cast<quant::QuantizedType>(elementType))
    elementType = IntegerType::get(
        context, quantized.getStorageTypeIntegralWidth(),
        quantized.isSigned() ? IntegerType::Signless : IntegerType::Unsigned);
  for (int32_t dataType = 1; dataType <= kInt2; ++dataType)
    if (fromOnnxType(context, dataType) == elementType)
      return dataType;
  return TensorProto::UNDEFINED;
}

int32_t summa::toOnnxType(ElementType type) {
  return kHeldTypes[static_cast<size_t>(type)];
}

std::optional<ElementType> summa::elementTypeOfOnnx(int32_t dataType) {
  const int32_t *found = llvm::find(kHeldTypes, dataType);
  if (found == std::end(kHeldTypes))
    return std::nullopt;
  return static_cast<ElementType>(found - kHeldTypes);
}

/// How many elements the field for `type` holds, where there is no raw data.
static int64_t countListed(const TensorProto &proto, ElementType type) {
  switch (type) {
  case ElementType::F32:
    return proto.float_data_size();
  case ElementType::F64:
    return proto.double_data_size();
  case ElementType::I64:
    return proto.int64_data_size();
  default:
    return proto.int32_data_size();
  }
}

static Shape shapeOf(const TensorProto &proto) {
  return {proto.dims().begin(), proto.dims().end()};
}

llvm::Expected<std::optional<int64_t>>
summa::countOnnxBytes(const TensorProto &proto) {
  const std::optional<ElementType> type = elementTypeOfOnnx(proto.data_type());
  Shape factors = shapeOf(proto);
  factors.push_back(type ? byteWidth(*type) : 1);
  const std::optional<int64_t> bytes = countElements(factors);
  if (!bytes)
    return makeError("expected extents that are not negative and a size that "
                     "fits 64 bits, found [{0}]",
                     llvm::make_range(factors.begin(), factors.end() - 1));
  return type ? bytes : std::nullopt;
}

/// `raw` stands for the raw data; with none, the elements are listed.
static llvm::Error checkData(const TensorProto &proto,
                             std::optional<StringRef> raw) {
  llvm::Expected<std::optional<int64_t>> bytes = countOnnxBytes(proto);
  if (!bytes || !*bytes)
    return bytes.takeError();
  const ElementType type = *elementTypeOfOnnx(proto.data_type());
  const int64_t expected = **bytes / (raw ? 1 : byteWidth(type));
  const int64_t found = raw ? std::ssize(*raw) : countListed(proto, type);
  if (expected == found)
    return llvm::Error::success();
  return makeError("expected {0} {1} for {2}, found {3}", expected,
                   raw ? "bytes" : "elements", typeString(type, shapeOf(proto)),
                   found);
}

static llvm::Expected<Tensor> copyData(const TensorProto &proto,
                                       std::optional<StringRef> raw) {
  const std::optional<ElementType> type = elementTypeOfOnnx(proto.data_type());
  if (!type)
    return makeError("expected elements of a float type, bool, int8, uint8, "
                     "int16, int32 or int64, found ONNX's type number {0}",
                     proto.data_type());
  if (llvm::Error error = checkData(proto, raw))
    return error;
  llvm::Expected<Tensor> tensor = Tensor::allocate(*type, shapeOf(proto));
  if (!tensor || tensor->byteCount() == 0)
    return tensor;

  const void *packed = nullptr;
  if (raw)
    packed = raw->data();
  else if (type == ElementType::F32)
    packed = proto.float_data().data();
  else if (type == ElementType::F64)
    packed = proto.double_data().data();
  else if (type == ElementType::I64)
    packed = proto.int64_data().data();
  const int64_t width = byteWidth(*type);
  if (packed)
    std::memcpy(tensor->data(), packed, tensor->byteCount());
  else // Each int32 holds the bits of one element.
    for (const auto [i, bits] : llvm::enumerate(proto.int32_data()))
      std::memcpy(tensor->data() + (i * width), &bits, width);
  if (type == ElementType::I1)
    for (std::byte &byte : MutableArrayRef(tensor->data(), tensor->byteCount()))
      byte = std::byte{byte != std::byte{0}};
  return tensor;
}

static std::optional<StringRef> getRawData(const TensorProto &proto) {
  return proto.has_raw_data() ? std::optional<StringRef>(proto.raw_data())
                              : std::nullopt;
}

llvm::Error summa::checkOnnxTensor(const TensorProto &proto) {
  return checkData(proto, getRawData(proto));
}

llvm::Expected<Tensor> summa::fromOnnxTensor(const TensorProto &proto) {
  return copyData(proto, getRawData(proto));
}

llvm::Expected<Tensor> summa::fromOnnxTensor(const TensorProto &proto,
                                             StringRef bytes) {
  return copyData(proto, bytes);
}

void summa::toOnnxTensor(const Tensor &tensor, TensorProto &proto) {
  proto.set_data_type(toOnnxType(tensor.type()));
  proto.mutable_dims()->Assign(tensor.shape().begin(), tensor.shape().end());
  proto.set_raw_data(tensor.data(), tensor.byteCount());
}

llvm::Error summa::toOnnxTensor(DenseElementsAttr elements,
                                TensorProto &proto) {
  const std::optional<ElementType> type =
      elementTypeOfOnnx(toOnnxType(elements.getElementType()));
  if (!type)
    return makeError("expected a constant of {0}, found {1}", kElementTypeNames,
                     elements.getType());
  llvm::Expected<Tensor> tensor =
      Tensor::allocate(*type, elements.getType().getShape());
  if (!tensor)
    return tensor.takeError();
  const int64_t width = byteWidth(*type);
  const ArrayRef<char> raw = elements.getRawData();
  for (int64_t i = 0, count = tensor->elementCount(); i < count; ++i) {
    if (type == ElementType::I1)
      tensor->setInt(i, elements.getValues<bool>()[i]);
    else
      std::memcpy(tensor->data() + (i * width),
                  raw.data() + (elements.isSplat() ? 0 : i * width), width);
  }
  toOnnxTensor(*tensor, proto);
  return llvm::Error::success();
}
