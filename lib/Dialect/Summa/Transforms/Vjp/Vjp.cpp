//===- Vjp.cpp - The pass that adds backward functions --------------------===//

#include "summa/Dialect/Summa/Transforms/Vjp.h"

#include "Dialect/Summa/Transforms/Vjp/Linear.h"
#include "Support/Inline.h"
#include "Support/Reshape.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/CSE.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using func::FuncOp;

namespace summa {
namespace {

constexpr StringLiteral kNameAttribute = "summa.name";

bool isFloat(Type type) { return isa<FloatType>(getElementTypeOrSelf(type)); }

SmallVector<int64_t> findFloats(TypeRange types) {
  SmallVector<int64_t> positions;
  for (auto [position, type] : llvm::enumerate(types))
    if (isFloat(type))
      positions.push_back(position);
  return positions;
}

std::string getVjpName(FuncOp function) {
  return (function.getName() + "_vjp").str();
}

/// Those of `function`, then the cotangents.
SmallVector<Type> getVjpArguments(FuncOp function) {
  SmallVector<Type> types(function.getArgumentTypes());
  llvm::copy_if(function.getResultTypes(), std::back_inserter(types), isFloat);
  return types;
}

InFlightDiagnostic refuse(FuncOp function) {
  return emitError(function.getLoc())
         << "cannot differentiate @" << function.getName() << ": ";
}

LogicalResult checkType(FuncOp function, StringRef role, int64_t position,
                        Type type) {
  if (linear::isDifferentiable(type))
    return success();
  return refuse(function) << "expected " << role << " " << position
                          << " to be f16, bf16, f32 or f64, or a ranked tensor "
                             "of one, found "
                          << type;
}

LogicalResult checkRequest(FuncOp function, ArrayRef<int64_t> wrt) {
  if (!function.getBody().hasOneBlock())
    return refuse(function) << "expected a body of one block, found "
                            << function.getBody().getBlocks().size();
  if (Operation *last = &function.front().back(); !isa<func::ReturnOp>(last))
    return refuse(function)
           << "expected it to end in func.return, found " << last->getName();
  DenseSet<int64_t> seen;
  for (int64_t position : wrt) {
    if (position < 0 || position >= function.getNumArguments())
      return refuse(function)
             << "expected wrt to name arguments in [0, "
             << function.getNumArguments() << "), found " << position;
    if (!seen.insert(position).second)
      return refuse(function) << "expected distinct arguments in wrt, found "
                              << position << " twice";
    if (failed(checkType(function, "argument", position,
                         function.getArgumentTypes()[position])))
      return failure();
  }
  for (int64_t position : findFloats(function.getResultTypes()))
    if (failed(checkType(function, "result", position,
                         function.getResultTypes()[position])))
      return failure();
  return success();
}

/// Names gradients after what they are the gradients of, and no two alike.
class GradientNames {
public:
  void reserve(StringAttr name) {
    if (name)
      taken.insert(name);
  }

  /// The attributes of the gradient of `name`, which may be null.
  DictionaryAttr of(StringAttr name, Builder &builder) {
    if (!name)
      return builder.getDictionaryAttr({});
    std::string chosen = name.str() + "_grad";
    for (int64_t number = 2; !taken.insert(chosen).second; ++number)
      chosen = name.str() + "_grad" + std::to_string(number);
    return builder.getDictionaryAttr(
        builder.getNamedAttr(kNameAttribute, builder.getStringAttr(chosen)));
  }

private:
  StringSet<> taken;
};

/// A function of the backward signature, with a copy of the forward body.
FuncOp createVjp(FuncOp function, ArrayRef<int64_t> wrt) {
  OpBuilder builder(function.getContext());
  builder.setInsertionPointAfter(function);
  auto nameOf = [&](int64_t argument) {
    return function.getArgAttrOfType<StringAttr>(argument, kNameAttribute);
  };

  SmallVector<DictionaryAttr> argumentAttrs, resultAttrs;
  GradientNames argumentNames, resultNames;
  function.getAllArgAttrs(argumentAttrs);
  for (unsigned argument : llvm::seq(function.getNumArguments()))
    argumentNames.reserve(nameOf(argument));
  for (int64_t result : findFloats(function.getResultTypes()))
    argumentAttrs.push_back(argumentNames.of(
        function.getResultAttrOfType<StringAttr>(result, kNameAttribute),
        builder));
  SmallVector<Type> resultTypes;
  for (int64_t argument : wrt) {
    resultTypes.push_back(function.getArgumentTypes()[argument]);
    resultAttrs.push_back(resultNames.of(nameOf(argument), builder));
  }

  auto vjp = FuncOp::create(
      builder, function.getLoc(), getVjpName(function),
      builder.getFunctionType(getVjpArguments(function), resultTypes));
  vjp.setAllArgAttrs(argumentAttrs);
  vjp.setAllResultAttrs(resultAttrs);
  IRMapping mapping;
  function.getBody().cloneInto(&vjp.getBody(), mapping);
  for (Type type :
       vjp.getArgumentTypes().drop_front(function.getNumArguments()))
    vjp.front().addArgument(type, function.getLoc());
  return vjp;
}

/// Names the op that has no derivative, and the `wrt` that would not need it.
LogicalResult reportObstacle(FuncOp function, ArrayRef<int64_t> wrt,
                             const linear::Transposed &transposed) {
  SmallVector<int64_t> blocked, others;
  for (auto [position, gradient] : llvm::zip_equal(wrt, transposed.gradients))
    (gradient ? others : blocked).push_back(position);
  InFlightDiagnostic error = emitError(transposed.obstacle->getLoc());
  error << "cannot differentiate '" << transposed.obstacle->getName() << "'";
  if (auto opaque = dyn_cast<OpaqueOp>(transposed.obstacle))
    error << " (" << opaque.getFramework() << " " << opaque.getOpType() << ")";
  error << " in @" << function.getName() << ": " << transposed.reason
        << "; leave argument" << (blocked.size() > 1 ? "s " : " ") << blocked
        << " out of wrt";
  if (!others.empty())
    error << ", as in --summa-vjp=wrt="
          << llvm::join(llvm::map_to_vector(others, llvm::itostr), ",");
  return error;
}

/// Erases what no gradient needs. The forward ops, which end before `first`,
/// keep their run-time checks.
void eraseUnused(Block &body, Operation *first) {
  bool isForward = false;
  for (Operation &op :
       llvm::make_early_inc_range(llvm::drop_begin(llvm::reverse(body)))) {
    bool isDead = isForward ? isOpTriviallyDead(&op) : op.use_empty();
    isForward |= &op == first;
    if (isDead)
      op.erase();
  }
}

/// Replaces the forward results of `vjp` with the gradients.
LogicalResult differentiate(FuncOp vjp, FuncOp function,
                            ArrayRef<int64_t> wrt) {
  if (failed(inlineCalls(vjp)))
    return failure();
  Block &body = vjp.front();
  Operation *terminator = body.getTerminator();
  auto forward =
      llvm::to_vector(llvm::make_pointer_range(body.without_terminator()));
  auto arguments = llvm::map_to_vector(wrt, [&](int64_t position) -> Value {
    return body.getArgument(position);
  });

  OpBuilder builder(terminator);
  Operation *first = arith::ConstantIndexOp::create(builder, vjp.getLoc(), 0);
  linear::Program program = linear::linearize(builder, forward, arguments);
  SmallVector<Value> results;
  for (int64_t position : findFloats(terminator->getOperandTypes()))
    results.push_back(terminator->getOperand(position));
  linear::Transposed transposed =
      linear::transpose(builder, program, arguments, results,
                        body.getArguments().take_back(results.size()));
  if (transposed.obstacle)
    return reportObstacle(function, wrt, transposed);

  terminator->setOperands(transposed.gradients);
  eraseUnused(body, first);
  IRRewriter rewriter(vjp.getContext());
  DominanceInfo dominance(vjp);
  eliminateCommonSubExpressions(rewriter, dominance, vjp);
  return success();
}

class VjpPass : public PassWrapper<VjpPass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(VjpPass)

  explicit VjpPass(ArrayRef<int64_t> positions) { wrt = positions; }
  VjpPass(const VjpPass &other) : PassWrapper(other) {}

  StringRef getName() const override { return "SummaVjpPass"; }
  StringRef getArgument() const override { return "summa-vjp"; }
  StringRef getDescription() const override {
    return "Add the backward function @f_vjp for each public @f";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<SummaDialect, arith::ArithDialect, tensor::TensorDialect>();
  }

  void runOnOperation() override {
    if (failed(verifyReshapes(getOperation())))
      return signalPassFailure();
    SymbolTable symbols(getOperation());
    for (FuncOp function : llvm::to_vector(getOperation().getOps<FuncOp>()))
      if (function.isPublic() && failed(addVjp(function, symbols)))
        signalPassFailure();
  }

private:
  LogicalResult addVjp(FuncOp function, const SymbolTable &symbols) {
    if (Operation *earlier = symbols.lookup(getVjpName(function))) {
      auto vjp = dyn_cast<FuncOp>(earlier);
      if (vjp && vjp.getArgumentTypes() == ArrayRef(getVjpArguments(function)))
        return success();
      return refuse(function)
             << "@" << getVjpName(function)
             << " exists, and is no function of its arguments and cotangents";
    }
    SmallVector<int64_t> positions(wrt.begin(), wrt.end());
    if (positions.empty())
      positions = findFloats(function.getArgumentTypes());
    if (failed(checkRequest(function, positions)))
      return failure();
    FuncOp vjp = createVjp(function, positions);
    if (succeeded(differentiate(vjp, function, positions)))
      return success();
    vjp.erase();
    return failure();
  }

  ListOption<int64_t> wrt{
      *this, "wrt",
      llvm::cl::desc("The arguments to return gradients for, as in 0,2 "
                     "(default: every float argument)")};
};

} // namespace

std::unique_ptr<Pass> createVjpPass(ArrayRef<int64_t> wrt) {
  return std::make_unique<VjpPass>(wrt);
}

} // namespace summa
