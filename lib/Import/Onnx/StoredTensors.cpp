//===- StoredTensors.cpp - Tensors inside and beside a model --------------===//

#include "Import/Onnx/StoredTensors.h"

#include "Import/Onnx/Graph.h"
#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using onnx::TensorProto;

namespace summa::importer {
namespace {

/// A part of a file.
struct Region {
  std::string path;
  uint64_t offset = 0, length = 0;
};

bool isExternal(const TensorProto &tensor) {
  return tensor.data_location() == TensorProto::EXTERNAL;
}

/// Where the external data of `tensor` is, or nothing if its file is absent.
Expected<std::optional<Region>> locate(const TensorProto &tensor,
                                       StringRef folder) {
  StringRef location;
  std::optional<uint64_t> offset, length;
  for (const onnx::StringStringEntryProto &entry : tensor.external_data()) {
    const StringRef key = entry.key(), value = entry.value();
    if (key == "location")
      location = value;
    else if ((key == "offset" || key == "length") &&
             value.getAsInteger(10,
                                (key == "offset" ? offset : length).emplace()))
      return makeError("expected a count of bytes as the {0} of its external "
                       "data, found '{1}'",
                       key, value);
  }
  if (location.empty())
    return makeError("expected the location of its external data, found none");
  Region region{"", offset.value_or(0)};
  if (Error error = resolveInside(folder, location).moveInto(region.path))
    return error;

  Expected<std::optional<int64_t>> needed = countOnnxBytes(tensor);
  if (!needed)
    return needed.takeError();
  if (length && *needed && std::cmp_not_equal(*length, **needed))
    return makeError("expected {0} bytes of external data for its shape, found "
                     "a length of {1}",
                     **needed, *length);
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(region.path, status))
    return std::nullopt;
  if (!llvm::sys::fs::is_regular_file(status))
    return makeError("expected its external data in a file, found that {0} is "
                     "none",
                     region.path);
  const uint64_t size = status.getSize();
  const uint64_t rest = size - std::min(size, region.offset);
  region.length = length.value_or(needed->value_or(rest));
  // With neither an offset nor a length, the file is this tensor's alone.
  if (region.length > rest || (!length && !offset && region.length != size))
    return makeError(
        "expected {0} bytes from offset {1} of {2}, found {3}: the "
        "file is truncated or belongs to another model",
        region.length, region.offset, region.path, rest);
  return region;
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> read(const Region &region) {
  // Not mapped, since the file may shrink meanwhile.
  auto bytes = llvm::MemoryBuffer::getFileSlice(
      region.path, region.length, region.offset, /*IsVolatile=*/true);
  if (!bytes)
    return makeError("{0}: cannot read: {1}", region.path,
                     bytes.getError().message());
  return std::move(*bytes);
}

} // namespace

Error StoredTensors::addTo(Weights &weights, StringRef name,
                           const TensorProto &tensor) const {
  if (!isExternal(tensor)) {
    weights.add(name, path,
                [owner = model, &tensor] { return fromOnnxTensor(tensor); });
    return checkOnnxTensor(tensor);
  }
  Expected<std::optional<Region>> region = locate(tensor, folder);
  if (!region || !*region)
    return region.takeError();
  weights.add(name, (*region)->path,
              [tensor, region = **region]() -> Expected<Tensor> {
                auto bytes = read(region);
                if (!bytes)
                  return bytes.takeError();
                return fromOnnxTensor(tensor, (*bytes)->getBuffer());
              });
  return Error::success();
}

Error StoredTensors::embed(TensorProto &tensor) const {
  if (!isExternal(tensor))
    return checkOnnxTensor(tensor);
  Expected<std::optional<Region>> region = locate(tensor, folder);
  if (!region || !*region)
    return region.takeError();
  constexpr uint64_t mostBytes = uint64_t{1} << 30;
  if ((*region)->length > mostBytes)
    return Error::success();
  auto bytes = read(**region);
  if (!bytes)
    return bytes.takeError();
  tensor.set_raw_data((*bytes)->getBufferStart(), (*bytes)->getBufferSize());
  tensor.clear_data_location();
  tensor.clear_external_data();
  return Error::success();
}

Error StoredTensors::embed(onnx::NodeProto &node) const {
  llvm::SmallVector<TensorProto *> tensors;
  for (onnx::AttributeProto &attribute : *node.mutable_attribute()) {
    if (attribute.has_t())
      tensors.push_back(attribute.mutable_t());
    if (attribute.has_sparse_tensor())
      tensors.append({attribute.mutable_sparse_tensor()->mutable_values(),
                      attribute.mutable_sparse_tensor()->mutable_indices()});
    llvm::append_range(tensors,
                       llvm::make_pointer_range(*attribute.mutable_tensors()));
  }
  for (onnx::GraphProto *graph : getSubgraphs(node)) {
    llvm::append_range(tensors,
                       llvm::make_pointer_range(*graph->mutable_initializer()));
    for (onnx::NodeProto &inner : *graph->mutable_node())
      if (Error error = embed(inner))
        return error;
  }
  for (TensorProto *tensor : tensors)
    if (Error error = embed(*tensor))
      return error;
  return Error::success();
}

} // namespace summa::importer
