//===- SnpuToTosa.cpp - The export to TOSA --------------------------------===//

#include "summa/Conversion/SnpuToTosa/SnpuToTosa.h"

#include "Conversion/SnpuToTosa/Exporter.h"
#include "Conversion/SnpuToTosa/Outcome.h"
#include "Support/Reshape.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tosa/IR/TargetEnv.h"
#include "llvm/ADT/TypeSwitch.h"

namespace summa {
#define GEN_PASS_DEF_SNPUTOTOSAPASS
#include "summa/Conversion/SnpuToTosa/SnpuToTosa.h.inc"
} // namespace summa

using namespace mlir;
using namespace summa;
using namespace summa::totosa;

/// The bytes that level 8K allows a tensor.
constexpr int64_t kMaxTensorBytes = INT32_MAX;

/// Refuses `op` unless TOSA can hold a tensor of this type.
static LogicalResult checkTensorType(Operation *op, Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || tensor.getEncoding())
    return refuse(op) << "expected a ranked tensor with no encoding, found "
                      << type;
  if (!tensor.hasStaticShape())
    return refuse(op) << "expected a static shape, found " << type
                      << "; --snpu-legalize pins shapes";
  Type element = getTosaElement(type);
  if (!element)
    return refuse(op) << "TOSA 1.0 lacks the element type "
                      << tensor.getElementType();
  uint64_t bytes = llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
  for (int64_t extent : tensor.getShape())
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, extent);
  if (bytes > kMaxTensorBytes)
    return refuse(op) << "level 8K allows a tensor " << kMaxTensorBytes
                      << " bytes at most, found " << type;
  return success();
}

static FailureOr<Held> exportTensorOp(Exporter &e, Operation *op) {
  return TypeSwitch<Operation *, FailureOr<Held>>(op)
      .Case<arith::ConstantOp, tensor::SplatOp, tensor::ExtractSliceOp,
            tensor::FromElementsOp, tensor::ReshapeOp, tensor::ConcatOp,
            snpu::BroadcastOp, snpu::GatherOp, snpu::IotaOp, snpu::PadOp,
            snpu::ReduceOp, snpu::ReduceSumOp, snpu::RescaleOp, snpu::ScaleOp,
            snpu::SegmentLengthsOp, snpu::TransposeOp>(
          [&](auto typed) { return exportOp(e, typed); })
      .Case<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
            quant::StorageCastOp>([&](auto) { return exportView(e, op); })
      .Default([&](Operation *) { return exportArithmetic(e, op); });
}

static LogicalResult exportAnyOp(Exporter &e, Operation *op) {
  if (auto check = dyn_cast<snpu::CheckOp>(op))
    return exportCheck(e, check), success();
  if (auto check = dyn_cast<snpu::CheckOffsetsOp>(op))
    return exportCheck(e, check), success();
  if (isa<snpu::SegmentReduceOp, snpu::SegmentBroadcastOp>(op))
    return refuse(op) << "TOSA has no segments; --snpu-legalize with npu=tosa "
                         "and a max-length rewrites them";
  const StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "summa")
    return refuse(op) << "run --summa-to-snpu first";
  if (!llvm::is_contained({"snpu", "arith", "math", "tensor", "quant"},
                          dialect) ||
      op->getNumResults() != 1 || op->getNumRegions() != 0)
    return refuseUnlisted(op);
  if (auto truncation = dyn_cast<arith::TruncFOp>(op);
      truncation && truncation.getRoundingmode().value_or(
                        arith::RoundingMode::to_nearest_even) !=
                        arith::RoundingMode::to_nearest_even)
    return refuse(op) << "TOSA rounds to the nearest even number alone";

  Value result = op->getResult(0);
  if (result.getType().isIntOrIndexOrFloat())
    return evaluateScalar(e, op);
  if (failed(checkTensorType(op, result.getType())))
    return failure();
  if (isEmpty(result))
    return success();
  FailureOr<Held> held = exportTensorOp(e, op);
  if (succeeded(held))
    e.tensors[result] = std::move(*held);
  return held;
}

namespace {
/// The body and signature that replace those of a function.
struct Graph {
  std::unique_ptr<Block> body = std::make_unique<Block>();
  SmallVector<DictionaryAttr> argumentAttributes, resultAttributes;
};
} // namespace

static LogicalResult addArguments(Exporter &e, func::FuncOp function,
                                  Graph &graph) {
  for (BlockArgument argument : function.getArguments()) {
    if (failed(checkTensorType(function, argument.getType())))
      return failure();
    if (isEmpty(argument))
      continue;
    const StaticShape shape(getShapeOf(argument));
    auto type = RankedTensorType::get(withinMaxRank(shape),
                                      getTosaElement(argument.getType()));
    e.tensors[argument] = {graph.body->addArgument(type, argument.getLoc()),
                           shape};
    graph.argumentAttributes.push_back(
        function.getArgAttrDict(argument.getArgNumber()));
  }
  return success();
}

static LogicalResult addResults(Exporter &e, func::ReturnOp terminator,
                                Graph &graph) {
  SmallVector<Value> results;
  for (auto [position, result] : llvm::enumerate(terminator.getOperands())) {
    if (failed(checkTensorType(terminator, result.getType())))
      return failure();
    if (isEmpty(result))
      continue;
    Value value = e.whole(result, withinMaxRank(getShapeOf(result)));
    // Each output of a graph is a tensor of its own that an op computes.
    if (isa<BlockArgument>(value) || value.getDefiningOp<tosa::ConstOp>() ||
        llvm::is_contained(results, value))
      value = e.unary<tosa::IdentityOp>(value);
    results.push_back(value);
    graph.resultAttributes.push_back(
        terminator.getParentOp().getResultAttrDict(position));
  }
  // A graph needs an output, even if the function has only empty ones.
  if (!e.checks.empty() || results.empty()) {
    results.push_back(e.unary<tosa::IdentityOp>(buildOutcome(e)));
    auto messages = llvm::map_to_vector(
        e.checks, [](const Check &check) { return StringRef(check.message); });
    graph.resultAttributes.push_back(e.getDictionaryAttr(
        e.getNamedAttr(kTosaChecksAttribute, e.getStrArrayAttr(messages))));
  }
  func::ReturnOp::create(e, results);
  return success();
}

LogicalResult totosa::exportFunction(func::FuncOp function, bool keepsShapes) {
  auto terminator = function.getBody().hasOneBlock()
                        ? dyn_cast<func::ReturnOp>(function.front().back())
                        : nullptr;
  if (!terminator)
    return refuse(function) << "expected one block that ends in func.return";
  Graph graph;
  Exporter e(function.getLoc(), function.getContext());
  e.keepsShapes = keepsShapes;
  e.setInsertionPointToEnd(graph.body.get());
  if (failed(addArguments(e, function, graph)))
    return failure();
  for (Operation &op : function.front().without_terminator()) {
    e.setLoc(op.getLoc());
    if (failed(exportAnyOp(e, &op)))
      return failure();
  }
  e.setLoc(terminator.getLoc());
  if (failed(addResults(e, terminator, graph)))
    return failure();

  for (Operation &op : llvm::make_early_inc_range(
           llvm::drop_begin(llvm::reverse(*graph.body)))) {
    Type type = op.getResult(0).getType();
    if (op.use_empty())
      op.erase();
    // A tensor that fits may not once it is widened.
    else if (isa<TensorType>(type) && failed(checkTensorType(&op, type)))
      return failure();
  }
  function.setType(e.getFunctionType(graph.body->getArgumentTypes(),
                                     graph.body->back().getOperandTypes()));
  function.setAllArgAttrs(graph.argumentAttributes);
  function.setAllResultAttrs(graph.resultAttributes);
  function.eraseBody();
  function.getBody().push_back(graph.body.release());
  return success();
}

/// Both profiles at level 8K, with the extensions that `module` uses.
static tosa::TargetEnvAttr describeTarget(ModuleOp module) {
  llvm::SmallSetVector<tosa::Extension, 2> extensions;
  module.walk([&](Operation *op) {
    for (Type type : op->getOperandTypes())
      if (getElementTypeOrSelf(type).isBF16())
        extensions.insert(tosa::Extension::bf16);
    if (auto rescale = dyn_cast<tosa::RescaleOp>(op);
        rescale &&
        rescale.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND)
      extensions.insert(tosa::Extension::doubleround);
  });
  return tosa::TargetEnvAttr::get(
      module.getContext(), tosa::SpecificationVersion::V_1_0,
      tosa::Level::eightK, {tosa::Profile::pro_int, tosa::Profile::pro_fp},
      extensions.getArrayRef());
}

namespace {
struct SnpuToTosa : summa::impl::SnpuToTosaPassBase<SnpuToTosa> {
  void runOnOperation() override {
    if (failed(verifyReshapes(getOperation())))
      return signalPassFailure();
    const WalkResult walk =
        getOperation().walk<WalkOrder::PreOrder>([](func::FuncOp function) {
          return function.isDeclaration() || succeeded(exportFunction(function))
                     ? WalkResult::skip()
                     : WalkResult::interrupt();
        });
    if (walk.wasInterrupted())
      return signalPassFailure();
    getOperation()->setAttr(tosa::TargetEnvAttr::name,
                            describeTarget(getOperation()));
  }
};
} // namespace
