//===- ReadProgramDesc.cpp - __model__ and .pdmodel files -----------------===//

#include "Import/Paddle/Graph.h"
#include "Support/Error.h"
#include "Support/Nesting.h"

#include "llvm/ADT/SetVector.h"

#include <Framework.pb.h>
#include <map>

using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace summa::paddle {
namespace {

/// In the order of Paddle's numbers for them.
enum class AttributeKind : int32_t {
  Int32,
  Float32,
  Text,
  Int32s,
  Float32s,
  Texts,
  Boolean,
  Booleans,
  Block,
  Int64,
  Blocks,
  Int64s,
  Float64s,
  Variable,
  Variables,
  Float64,
  Scalar,
  Scalars
};

constexpr int32_t kLodTensor = 7;
/// Paddle 2.5 was the first to have tensors of rank 0.
constexpr int64_t kFirstWithScalars = 2'005'000;
constexpr int32_t kMaxLodLevels = 32;
/// Holds the place of a gradient that is not wanted.
constexpr llvm::StringLiteral kNoVariable = "@EMPTY@";

/// The variables of outer blocks that a block reads or writes.
struct Captures {
  llvm::SetVector<StringRef> used, written;
};

class Reader {
public:
  Reader(const proto::Program &program, Builder builder)
      : program(program), builder(builder), captures(program.blocks_size()) {}

  Expected<Graph> read();

private:
  StringRef intern(StringRef text) { return builder.getStringAttr(text); }
  Error declare(const proto::Variable &variable);
  Attribute convert(const proto::Scalar &scalar);
  Attribute convert(const proto::Attribute &attribute);
  template <typename Names>
  void addOperands(StringRef slot, const Names &names,
                   SmallVectorImpl<Operand> &operands);
  Expected<Op> convert(const proto::Op &source, unsigned depth);
  Error addCaptures(Op &op, int32_t block, unsigned depth);
  Expected<Captures> findCaptures(const proto::Block &block, unsigned depth);

  const proto::Program &program;
  Builder builder;
  Graph graph;
  std::vector<std::optional<Captures>> captures;
};

Error Reader::declare(const proto::Variable &variable) {
  const proto::LodTensorType &lod = variable.type().lod_tensor();
  const bool isTensor = variable.type().kind() == kLodTensor;
  const auto &extents = lod.tensor().extents();
  Expected<Type> type =
      makeTensorType(builder,
                     isTensor && lod.has_tensor()
                         ? getElementType(builder, lod.tensor().element())
                         : Type(),
                     ArrayRef(extents.data(), extents.size()));
  if (!type)
    return type.takeError();
  if (lod.lod_levels() < 0 || lod.lod_levels() > kMaxLodLevels)
    return makeError("expected 0 to {0} levels of LoD, found {1}",
                     kMaxLodLevels, lod.lod_levels());
  // A build from source calls itself version 0, as the oldest releases do.
  const int64_t version = program.version().number();
  const bool isOld =
      !program.has_version() || (version > 0 && version < kFirstWithScalars);
  graph.variables.insert(
      {intern(variable.name()),
       {*type, lod.lod_levels(), isTensor && variable.persistable(), isOld}});
  return Error::success();
}

Attribute Reader::convert(const proto::Scalar &scalar) {
  if (scalar.has_boolean())
    return builder.getBoolAttr(scalar.boolean());
  if (scalar.has_integer())
    return builder.getI64IntegerAttr(scalar.integer());
  if (scalar.has_real())
    return builder.getF64FloatAttr(scalar.real());
  return builder.getUnitAttr();
}

template <typename T, typename Repeated>
SmallVector<T> copy(const Repeated &values) {
  return SmallVector<T>(values.begin(), values.end());
}

Attribute Reader::convert(const proto::Attribute &attribute) {
  using enum AttributeKind;
  switch (static_cast<AttributeKind>(attribute.kind())) {
  case Int32:
    return builder.getI64IntegerAttr(attribute.int32_value());
  case Int64:
    return builder.getI64IntegerAttr(attribute.int64_value());
  case Block:
    return builder.getI64IntegerAttr(attribute.block());
  case Float32:
    return builder.getF64FloatAttr(attribute.float32_value());
  case Float64:
    return builder.getF64FloatAttr(attribute.float64_value());
  case Boolean:
    return builder.getBoolAttr(attribute.boolean());
  case Text:
    return builder.getStringAttr(attribute.text());
  case Scalar:
    return convert(attribute.scalar());
  case Int32s:
    return builder.getDenseI64ArrayAttr(
        copy<int64_t>(attribute.int32_values()));
  case Int64s:
    return builder.getDenseI64ArrayAttr(
        copy<int64_t>(attribute.int64_values()));
  case Blocks:
    return builder.getDenseI64ArrayAttr(copy<int64_t>(attribute.blocks()));
  case Float32s:
    return builder.getDenseF64ArrayAttr(
        copy<double>(attribute.float32_values()));
  case Float64s:
    return builder.getDenseF64ArrayAttr(
        copy<double>(attribute.float64_values()));
  case Booleans:
    return builder.getDenseBoolArrayAttr(copy<bool>(attribute.booleans()));
  case Texts:
    return builder.getStrArrayAttr(copy<StringRef>(attribute.texts()));
  case Scalars:
    return builder.getArrayAttr(llvm::map_to_vector(
        attribute.scalars(),
        [&](const proto::Scalar &scalar) { return convert(scalar); }));
  default:
    return builder.getUnitAttr();
  }
}

template <typename Names>
void Reader::addOperands(StringRef slot, const Names &names,
                         SmallVectorImpl<Operand> &operands) {
  for (const StringRef name : names)
    if (!name.empty() && name != kNoVariable)
      operands.push_back({intern(slot), intern(name)});
}

Expected<Op> Reader::convert(const proto::Op &source, unsigned depth) {
  if (source.type().empty())
    return makeError("expected each op to have a type, found one without");
  Op op;
  op.type = intern(source.type());
  for (const proto::Slot &slot : source.inputs())
    addOperands(slot.name(), slot.variables(), op.inputs);
  for (const proto::Slot &slot : source.outputs())
    addOperands(slot.name(), slot.variables(), op.outputs);

  SmallVector<NamedAttribute> attributes;
  SmallVector<int32_t> blocks;
  for (const proto::Attribute &attribute : source.attributes()) {
    const auto kind = static_cast<AttributeKind>(attribute.kind());
    if (kind == AttributeKind::Variable)
      addOperands(attribute.name(), ArrayRef(attribute.variable()), op.inputs);
    else if (kind == AttributeKind::Variables)
      addOperands(attribute.name(), attribute.variables(), op.inputs);
    else if (!attribute.name().empty())
      attributes.emplace_back(builder.getStringAttr(attribute.name()),
                              convert(attribute));
    if (kind == AttributeKind::Block)
      blocks.push_back(attribute.block());
    llvm::append_range(blocks, attribute.blocks());
  }
  op.attributes = makeAttributes(builder, attributes);
  // Some ops name the main block, whose variables they do not capture.
  for (const int32_t block : blocks)
    if (block != 0)
      if (Error error = addCaptures(op, block, depth))
        return error;
  return op;
}

Expected<Captures> Reader::findCaptures(const proto::Block &block,
                                        unsigned depth) {
  DenseSet<StringRef> locals;
  for (const proto::Variable &variable : block.variables())
    locals.insert(variable.name());
  Captures found;
  for (const proto::Op &source : block.ops()) {
    Expected<Op> op = convert(source, depth);
    if (!op)
      return op.takeError();
    for (const Operand &input : op->inputs)
      if (!locals.contains(input.name))
        found.used.insert(input.name);
    for (const Operand &output : op->outputs)
      if (!locals.contains(output.name)) {
        // A block that is skipped leaves the old value in place.
        found.used.insert(output.name);
        found.written.insert(output.name);
      }
  }
  return found;
}

Error Reader::addCaptures(Op &op, int32_t block, unsigned depth) {
  if (block < 0 || block >= program.blocks_size())
    return makeError("expected the op {0} to name one of the {1} blocks, found "
                     "block {2}",
                     op.type, program.blocks_size(), block);
  if (depth == maxNesting)
    return makeError("the blocks form a cycle through block {0}, or nest "
                     "deeper than the limit of {1}",
                     block, maxNesting);
  if (!captures[block])
    if (Error error = findCaptures(program.blocks(block), depth + 1)
                          .moveInto(captures[block]))
      return error;

  const auto addMissing = [&](SmallVectorImpl<Operand> &operands,
                              const llvm::SetVector<StringRef> &names) {
    DenseSet<StringRef> listed;
    for (const Operand &operand : operands)
      listed.insert(operand.name);
    for (const StringRef name : names)
      if (!listed.contains(name))
        operands.push_back({intern(("^" + name).str()), name});
  };
  addMissing(op.inputs, captures[block]->used);
  addMissing(op.outputs, captures[block]->written);
  // A gradient's block also reads the variables of its forward block.
  for (Operand &input : op.inputs)
    input.isOptional |= captures[block]->written.contains(input.name) ||
                        !graph.variables.contains(input.name);
  op.hasSubBlocks = true;
  return Error::success();
}

Expected<Graph> Reader::read() {
  for (const proto::Block &block : program.blocks())
    for (const proto::Variable &variable : block.variables())
      if (&block == &program.blocks(0) || variable.persistable())
        if (Error error = declare(variable))
          return withContext("variable '" + variable.name() + "'",
                             std::move(error));

  // The order of feed and fetch ops says nothing: their attribute `col` does.
  std::multimap<int64_t, StringRef> feeds, fetches;
  for (const proto::Op &source : program.blocks(0).ops()) {
    Expected<Op> op = convert(source, /*depth=*/0);
    if (!op)
      return op.takeError();
    if (op->type == "feed" && !op->outputs.empty())
      feeds.emplace(op->getInteger("col", 0), op->outputs.front().name);
    else if (op->type.starts_with("fetch") && op->inputs.size() == 1 &&
             op->attributes.contains("col"))
      fetches.emplace(op->getInteger("col", 0), op->inputs.front().name);
    else
      graph.ops.push_back(std::move(*op));
  }
  llvm::append_range(graph.feeds, llvm::make_second_range(feeds));
  for (const StringRef name : llvm::make_second_range(fetches))
    graph.fetches.push_back({name, name});

  // A training program has no feed ops.
  if (feeds.empty())
    for (const proto::Variable &variable : program.blocks(0).variables())
      if (variable.is_data() && !variable.persistable())
        graph.feeds.push_back(intern(variable.name()));
  return std::move(graph);
}

} // namespace

Expected<Graph> readProgramDesc(StringRef bytes, Builder builder) {
  proto::Program program;
  if (!program.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return makeError("expected a Paddle model, found a file that is truncated, "
                     "damaged or of another kind");
  if (program.blocks().empty() || program.blocks(0).ops().empty())
    return makeError("expected a Paddle model, found {0}",
                     bytes.empty() ? "an empty file" : "a file with no ops");
  return Reader(program, builder).read();
}

} // namespace summa::paddle
