//===- Tensor.cpp - A tensor in host memory -------------------------------===//

#include "Execution/Tensor.h"

#include "Execution/HalfFloat.h"
#include "Execution/MemoryLimit.h"
#include "Support/Error.h"
#include "Support/Quantized.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <sys/mman.h>

using namespace summa;

static_assert(std::numeric_limits<long double>::digits >= 64,
              "a long double must hold every i64");

mlir::Type summa::storageOf(mlir::Type type) {
  auto quantized = llvm::dyn_cast<mlir::quant::QuantizedType>(type);
  return quantized
             ? mlir::IntegerType::get(type.getContext(),
                                      quantized.getStorageTypeIntegralWidth())
             : type;
}

std::optional<ElementType> summa::toElementType(mlir::Type type) {
  if (isSupportedQuantized(type))
    return llvm::cast<mlir::quant::QuantizedType>(type).isSigned()
               ? toElementType(storageOf(type))
               : ElementType::U8;
  if (type.isSignlessInteger(8))
    return ElementType::I8;
  if (type.isSignlessInteger(16))
    return ElementType::I16;
  if (type.isSignlessInteger(1))
    return ElementType::I1;
  if (type.isSignlessInteger(32))
    return ElementType::I32;
  if (type.isSignlessInteger(64))
    return ElementType::I64;
  if (type.isF16())
    return ElementType::F16;
  if (type.isBF16())
    return ElementType::BF16;
  if (type.isF32())
    return ElementType::F32;
  if (type.isF64())
    return ElementType::F64;
  return std::nullopt;
}

namespace {
struct TypeFacts {
  llvm::StringLiteral name;
  uint8_t dlpackCode;
  uint8_t bits;
};
} // namespace

static const TypeFacts &factsOf(ElementType type) {
  // DLPack names this code kDLBool from version 0.8.
  constexpr uint8_t dlpackBool = 6;
  static constexpr TypeFacts facts[] = {
      {"i1", dlpackBool, 8}, {"i8", kDLInt, 8},       {"u8", kDLUInt, 8},
      {"i16", kDLInt, 16},   {"i32", kDLInt, 32},     {"i64", kDLInt, 64},
      {"f16", kDLFloat, 16}, {"bf16", kDLBfloat, 16}, {"f32", kDLFloat, 32},
      {"f64", kDLFloat, 64}};
  return facts[static_cast<size_t>(type)];
}

llvm::StringRef summa::toString(ElementType type) { return factsOf(type).name; }

int64_t summa::byteWidth(ElementType type) { return factsOf(type).bits / 8; }

bool summa::isFloat(ElementType type) {
  const uint8_t code = factsOf(type).dlpackCode;
  return code == kDLFloat || code == kDLBfloat;
}

DLDataType summa::toDLPack(ElementType type) {
  return {factsOf(type).dlpackCode, factsOf(type).bits, /*lanes=*/1};
}

long double summa::roundTo(ElementType type, long double value) {
  switch (type) {
  case ElementType::F16:
    return decodeF16(encodeF16(value));
  case ElementType::BF16:
    return decodeBF16(encodeBF16(value));
  case ElementType::F32:
    return static_cast<float>(value);
  case ElementType::F64:
    return static_cast<double>(value);
  default:
    llvm_unreachable("not a float type");
  }
}

int64_t summa::wrapTo(ElementType type, int64_t value) {
  switch (type) {
  case ElementType::I1:
    return value & 1;
  case ElementType::I8:
    return llvm::SignExtend64<8>(value);
  case ElementType::U8:
    return static_cast<uint8_t>(value);
  case ElementType::I16:
    return static_cast<int16_t>(value);
  case ElementType::I32:
    return static_cast<int32_t>(value);
  case ElementType::I64:
    return value;
  default:
    llvm_unreachable("not an integer type");
  }
}

std::string summa::typeString(ElementType type, llvm::ArrayRef<int64_t> shape) {
  std::string text = "tensor<";
  for (const int64_t extent : shape) {
    text += mlir::ShapedType::isDynamic(extent) ? "?" : std::to_string(extent);
    text += 'x';
  }
  return text + toString(type).str() + '>';
}

std::optional<int64_t> summa::countElements(llvm::ArrayRef<int64_t> shape) {
  if (llvm::any_of(shape, [](int64_t extent) { return extent < 0; }))
    return std::nullopt;
  if (llvm::is_contained(shape, 0))
    return 0;
  int64_t count = 1;
  for (const int64_t extent : shape)
    if (llvm::MulOverflow(count, extent, count))
      return std::nullopt;
  return count;
}

/// What all tensors take together, since Linux judges each request alone.
static std::atomic<uint64_t> heldBytes = 0;

/// Large buffers ask for huge pages, which spare a streaming kernel most of
/// its TLB misses.
static std::byte *allocateBytes(size_t bytes) {
  constexpr size_t cacheLine = 64;
  constexpr size_t hugePage = size_t{2} << 20;
  const bool large = bytes >= 2 * hugePage;
  void *memory = nullptr;
  if (posix_memalign(&memory, large ? hugePage : cacheLine,
                     std::max<size_t>(bytes, 1)) != 0)
    return nullptr;
  if (large)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte *>(memory);
}

llvm::Expected<Tensor> Tensor::allocate(ElementType type,
                                        llvm::ArrayRef<int64_t> shape) {
  const auto refuse = [&](const llvm::Twine &cause) {
    return makeError("cannot allocate {0}: {1}", summa::typeString(type, shape),
                     cause.str());
  };
  if (llvm::any_of(shape, [](int64_t extent) { return extent < 0; }))
    return refuse("an extent is negative");
  std::optional<int64_t> bytes = countElements(shape);
  if (bytes)
    bytes = llvm::checkedMul(*bytes, byteWidth(type));
  if (!bytes)
    return refuse("its size overflows 64 bits");
  const uint64_t size = *bytes;
  // Linux may grant more and kill the process when it is touched, and
  // AddressSanitizer aborts where malloc would fail.
  static const MemoryLimit limit = findMemoryLimit();
  if (size > limit.bytes)
    return refuse("it needs " + llvm::Twine(size) + " bytes, and this " +
                  limit.owner + "'s memory is " + llvm::Twine(limit.bytes) +
                  " bytes");
  if (const uint64_t held = heldBytes; held + size > limit.bytes)
    return refuse("it needs " + llvm::Twine(size) +
                  " bytes, and other tensors hold " + llvm::Twine(held) +
                  " of this " + limit.owner + "'s " + llvm::Twine(limit.bytes));
  std::byte *memory = allocateBytes(size);
  if (!memory)
    return refuse("out of memory for " + llvm::Twine(size) + " bytes");
  heldBytes += size;
  const auto release = [size](std::byte *allocated) {
    std::free(allocated);
    heldBytes -= size;
  };
  return Tensor(type, shape, {memory, release});
}

Tensor Tensor::view(ElementType type, llvm::ArrayRef<int64_t> shape,
                    void *data) {
  return {type,
          shape,
          {std::shared_ptr<std::byte>(), static_cast<std::byte *>(data)}};
}

Tensor Tensor::reshaped(llvm::ArrayRef<int64_t> shape) const {
  assert(countElements(shape) == elementCount() && "element counts differ");
  return {elementType, shape, storage};
}

int64_t Tensor::elementCount() const {
  // Unsigned, since the extents before a zero may overflow.
  uint64_t count = 1;
  for (const int64_t extent : extents)
    count *= extent;
  return static_cast<int64_t>(count);
}

template <typename T>
static T load(const std::byte *data, int64_t index) {
  T value;
  std::memcpy(&value, data + (index * sizeof(T)), sizeof(T));
  return value;
}

template <typename T>
static void store(std::byte *data, int64_t index, T value) {
  std::memcpy(data + (index * sizeof(T)), &value, sizeof(T));
}

long double Tensor::getFloat(int64_t index) const {
  switch (elementType) {
  case ElementType::F16:
    return decodeF16(load<uint16_t>(data(), index));
  case ElementType::BF16:
    return decodeBF16(load<uint16_t>(data(), index));
  case ElementType::F32:
    return load<float>(data(), index);
  case ElementType::F64:
    return load<double>(data(), index);
  default:
    return static_cast<long double>(getInt(index));
  }
}

int64_t Tensor::getInt(int64_t index) const {
  switch (elementType) {
  case ElementType::I1:
  case ElementType::U8:
    return load<uint8_t>(data(), index);
  case ElementType::I8:
    return llvm::SignExtend64<8>(load<uint8_t>(data(), index));
  case ElementType::I16:
    return load<int16_t>(data(), index);
  case ElementType::I32:
    return load<int32_t>(data(), index);
  case ElementType::I64:
    return load<int64_t>(data(), index);
  default:
    llvm_unreachable("not an integer tensor");
  }
}

void Tensor::setFloat(int64_t index, long double value) const {
  switch (elementType) {
  case ElementType::F16:
    return store(data(), index, encodeF16(value));
  case ElementType::BF16:
    return store(data(), index, encodeBF16(value));
  case ElementType::F32:
    return store(data(), index, static_cast<float>(value));
  case ElementType::F64:
    return store(data(), index, static_cast<double>(value));
  default:
    llvm_unreachable("not a float tensor");
  }
}

void Tensor::setInt(int64_t index, int64_t value) const {
  switch (elementType) {
  case ElementType::I1:
    return store(data(), index, static_cast<uint8_t>(value & 1));
  case ElementType::I8:
  case ElementType::U8:
    return store(data(), index, static_cast<uint8_t>(value));
  case ElementType::I16:
    return store(data(), index, static_cast<int16_t>(value));
  case ElementType::I32:
    return store(data(), index, static_cast<int32_t>(value));
  case ElementType::I64:
    return store(data(), index, value);
  default:
    llvm_unreachable("not an integer tensor");
  }
}

std::string Tensor::typeString() const {
  return summa::typeString(elementType, extents);
}

DLTensor Tensor::toDLPack() const {
  return {.data = data(),
          .device = {kDLCPU, 0},
          .ndim = static_cast<int>(extents.size()),
          .dtype = summa::toDLPack(elementType),
          .shape = const_cast<int64_t *>(extents.data()),
          .strides = nullptr,
          .byte_offset = 0};
}
