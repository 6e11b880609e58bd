//===- Extract.cpp - One function out of a caller's module ----------------===//

#include "Jit/Extract.h"

#include "Support/Error.h"
#include "summa/InitAll.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace summa;

/// `entry` first. A call of nothing is left for the verifier to report.
static llvm::SetVector<func::FuncOp> findCallees(ModuleOp module,
                                                 func::FuncOp entry) {
  llvm::SetVector<func::FuncOp> functions;
  functions.insert(entry);
  for (size_t next = 0; next < functions.size(); ++next)
    func::FuncOp(functions[next]).walk([&](func::CallOp call) {
      if (auto name = call.getCalleeAttr())
        if (auto callee = module.lookupSymbol<func::FuncOp>(name.getAttr()))
          functions.insert(callee);
    });
  return functions;
}

static llvm::Error checkDialects(func::FuncOp function,
                                 const DialectRegistry &known) {
  Operation *foreign = nullptr;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    const StringRef dialect = op->getName().getDialectNamespace();
    if (dialect == "builtin" || known.getDialectAllocator(dialect))
      return WalkResult::advance();
    foreign = op;
    return WalkResult::interrupt();
  });
  if (!foreign)
    return llvm::Error::success();
  return makeError("{0}: expected ops that Summa can run in @{1}, found '{2}'",
                   foreign->getLoc(), function.getName(), foreign->getName());
}

static DictionaryAttr keepSummas(MLIRContext *context,
                                 ArrayRef<NamedAttribute> attributes) {
  return DictionaryAttr::get(
      context, llvm::filter_to_vector(attributes, [](NamedAttribute named) {
        return named.getName().strref().starts_with("summa.") ||
               named.getName().strref().starts_with("snpu.");
      }));
}

/// Drops what the caller's own dialects have attached.
static void dropAnnotations(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  const auto filter = [&](ArrayAttr lists) {
    return ArrayAttr::get(
        context, llvm::map_to_vector(lists, [&](Attribute list) -> Attribute {
          auto dictionary = dyn_cast<DictionaryAttr>(list);
          return dictionary ? keepSummas(context, dictionary.getValue()) : list;
        }));
  };
  if (const ArrayAttr lists = function.getArgAttrsAttr())
    function.setArgAttrsAttr(filter(lists));
  if (const ArrayAttr lists = function.getResAttrsAttr())
    function.setResAttrsAttr(filter(lists));
  function.walk([&](Operation *op) {
    op->setDiscardableAttrs(
        keepSummas(context, llvm::to_vector(op->getDiscardableAttrs())));
  });
}

llvm::Expected<std::string> summa::extractFunction(func::FuncOp entry) {
  auto module = entry->getParentOfType<ModuleOp>();
  DialectRegistry known;
  registerDialects(known);
  OwningOpRef<ModuleOp> copy = ModuleOp::create(module.getLoc());
  for (func::FuncOp function : findCallees(module, entry)) {
    if (llvm::Error error = checkDialects(function, known))
      return error;
    const func::FuncOp clone = function.clone();
    copy->push_back(clone);
    dropAnnotations(clone);
  }
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (failed(writeBytecodeToFile(*copy, stream)))
    return makeError("cannot copy @{0}", entry.getName());
  return bytes;
}
