//===- TosaFile.cpp - A TOSA file that Summa wrote ------------------------===//

#include "Target/Tosa/TosaFile.h"

#include "Conversion/SnpuToTosa/Outcome.h"
#include "Support/Error.h"
#include "Target/Tosa/Schema.h.inc"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

using namespace summa;
using llvm::StringRef;
using Names = flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>;
using TensorsByName = llvm::StringMap<const schema::Tensor *>;

static StringRef textOf(const flatbuffers::String *text) {
  return text ? StringRef(text->c_str(), text->size()) : StringRef();
}

template <typename T>
static const T *
firstOf(const flatbuffers::Vector<flatbuffers::Offset<T>> *list) {
  return list && list->size() > 0 ? list->Get(0) : nullptr;
}

/// How the graph holds a port of this type.
static std::pair<ElementType, schema::Element> storageOf(ElementType type) {
  switch (type) {
  case ElementType::I1:
    return {type, schema::Element::Bool};
  case ElementType::I8:
  case ElementType::U8:
    return {ElementType::I8, schema::Element::I8};
  case ElementType::I16:
    return {type, schema::Element::I16};
  case ElementType::I32:
  case ElementType::I64:
    return {ElementType::I32, schema::Element::I32};
  case ElementType::F16:
    return {type, schema::Element::F16};
  case ElementType::BF16:
    return {type, schema::Element::BF16};
  default:
    return {ElementType::F32, schema::Element::F32};
  }
}

/// The tensors that `names` lists, which must hold `ports`.
static llvm::Expected<std::vector<Port>> readPorts(const TensorsByName &tensors,
                                                   const Names *names,
                                                   std::vector<Port> ports) {
  llvm::erase_if(ports, std::not_fn(isInGraph));
  if (!names || names->size() != ports.size())
    return makeError("expected {0} tensors, as in the manifest, found {1}",
                     ports.size(), names ? names->size() : 0);
  for (auto [position, port] : llvm::enumerate(ports)) {
    const StringRef name = textOf(names->Get(position));
    const schema::Tensor *tensor = tensors.lookup(name);
    const auto [type, element] = storageOf(port.type);
    llvm::SmallVector<int64_t> shape;
    if (tensor && tensor->shape())
      shape.assign(tensor->shape()->begin(), tensor->shape()->end());
    if (!tensor || !llvm::json::isUTF8(name) || tensor->element() != element ||
        shape.size() > kMaxRank ||
        countElements(shape) != countElements(port.shape))
      return makeError("expected a tensor that holds '{0}' of type {1}, as in "
                       "the manifest, found none",
                       port.name, port.typeString());
    port.name = name;
    port.type = type;
    port.shape = shape;
  }
  return ports;
}

bool TosaFile::isTosa(StringRef bytes) {
  // Text may have the identifier there too, but not after an offset under 16M.
  return bytes.substr(3, 5) == StringRef("\0TOSA", 5);
}

llvm::Expected<TosaFile> TosaFile::parse(StringRef bytes) {
  // The copy is aligned as the reader needs.
  TosaFile file;
  file.bytes = bytes;
  const auto *start = reinterpret_cast<const uint8_t *>(file.bytes.data());
  bool isWhole = isTosa(bytes) && bytes.size() < FLATBUFFERS_MAX_BUFFER_SIZE;
  if (isWhole) {
    flatbuffers::Verifier verifier(start, bytes.size(), /*_max_depth=*/64,
                                   /*_max_tables=*/bytes.size());
    isWhole = schema::VerifyGraphBuffer(verifier);
  }
  const schema::Region *region =
      isWhole ? firstOf(schema::GetGraph(start)->regions()) : nullptr;
  const schema::Block *block = region ? firstOf(region->blocks()) : nullptr;
  if (!block || !block->tensors() || !firstOf(block->operators()))
    return makeError("expected a TOSA flatbuffer, found a damaged one");

  const schema::Location *location = firstOf(block->operators())->location();
  if (llvm::Error error =
          parseManifest(textOf(location ? location->text() : nullptr))
              .moveInto(file.manifest))
    return error;
  TensorsByName tensors;
  for (const schema::Tensor *tensor : *block->tensors())
    tensors[textOf(tensor->name())] = tensor;
  Signature wanted = file.manifest.signature;
  if (file.manifest.checks)
    wanted.outputs.push_back({"checks", ElementType::I32, {kTosaChecksSize}});
  if (llvm::Error error = readPorts(tensors, block->inputs(), wanted.inputs)
                              .moveInto(file.graph.inputs))
    return withContext("inputs", std::move(error));
  if (llvm::Error error = readPorts(tensors, block->outputs(), wanted.outputs)
                              .moveInto(file.graph.outputs))
    return withContext("outputs", std::move(error));

  using enum schema::Opcode;
  for (const schema::Operator *op : *block->operators())
    if (!llvm::is_contained({CONST, CONST_SHAPE, RESHAPE}, op->opcode()))
      ++file.computeOps;
  return file;
}
