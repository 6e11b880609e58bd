//===- Signature.cpp - What a function takes and returns ------------------===//

#include "Execution/Signature.h"

#include "Support/Error.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace summa;

static constexpr llvm::StringLiteral kNameAttribute = "summa.name";

std::string Port::typeString() const { return summa::typeString(type, shape); }

bool Port::accepts(const Tensor &tensor) const {
  return tensor.type() == type &&
         succeeded(verifyCompatibleShape(shape, tensor.shape()));
}

/// Describes the arguments or the results. `attributes` may be null.
static LogicalResult readPorts(func::FuncOp function, TypeRange types,
                               ArrayAttr attributes, StringRef role,
                               StringRef defaultPrefix,
                               std::vector<Port> &ports) {
  llvm::StringMap<size_t> positions;
  for (auto [position, type] : llvm::enumerate(types)) {
    const auto fail = [&] {
      return emitError(function.getLoc())
             << role << " " << position << " of @" << function.getName();
    };
    auto tensorType = dyn_cast<RankedTensorType>(type);
    if (!tensorType || tensorType.getEncoding())
      return fail() << " must be a ranked tensor with no encoding, but is "
                    << type;
    const std::optional<ElementType> element =
        toElementType(tensorType.getElementType());
    if (!element)
      return fail() << " must hold " << kElementTypeNames << ", but is "
                    << type;
    if (tensorType.getShape().size() > kMaxRank)
      return fail() << " has rank " << tensorType.getRank()
                    << ", but the limit is rank " << kMaxRank;

    std::string name = (defaultPrefix + Twine(position)).str();
    if (const Attribute given =
            attributes
                ? cast<DictionaryAttr>(attributes[position]).get(kNameAttribute)
                : Attribute()) {
      auto text = dyn_cast<StringAttr>(given);
      if (!text || text.empty() || text.getValue().contains('\0'))
        return fail() << " must have non-empty text as its " << kNameAttribute
                      << ", but has " << given;
      name = text.str();
    }
    if (auto [first, isNew] = positions.try_emplace(name, position); !isNew)
      return fail() << " is named '" << name << "', but so is " << role << " "
                    << first->second;
    ports.push_back(
        {std::move(name), *element, llvm::to_vector(tensorType.getShape())});
  }
  return success();
}

FailureOr<Signature> Signature::of(func::FuncOp function) {
  if (function.isDeclaration())
    return emitError(function.getLoc())
           << "@" << function.getName()
           << " is a declaration: it has no body to run";
  if (!function.getBody().hasOneBlock())
    return emitError(function.getLoc())
           << "@" << function.getName() << " must have one block, but has "
           << function.getBody().getBlocks().size();
  Signature signature;
  if (failed(readPorts(function, function.getArgumentTypes(),
                       function.getArgAttrsAttr(), "argument", "arg",
                       signature.inputs)) ||
      failed(readPorts(function, function.getResultTypes(),
                       function.getResAttrsAttr(), "result", "result",
                       signature.outputs)))
    return failure();
  return signature;
}

llvm::Error Signature::checkInputs(ArrayRef<Tensor> tensors) const {
  if (tensors.size() != inputs.size())
    return makeError("expected {0} inputs, but found {1}", inputs.size(),
                     tensors.size());
  for (auto [port, tensor] : llvm::zip_equal(inputs, tensors))
    if (!port.accepts(tensor))
      return makeError("{0}: expected {1}, but found {2}", port.name,
                       port.typeString(), tensor.typeString());
  return llvm::Error::success();
}
