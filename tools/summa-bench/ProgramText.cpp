//===- ProgramText.cpp - A workload as MLIR text --------------------------===//

#include "ProgramText.h"

#include "mlir/IR/BuiltinTypeInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace summa;
using namespace summa::bench;

static std::string nameOf(const Operand &operand) {
  return "%" + operand.name.str();
}

static std::string typeOf(const Operand &operand) {
  return typeString(operand.type, operand.shape);
}

static std::string declare(const Operand &operand) {
  return nameOf(operand) + ": " + typeOf(operand);
}

static std::string listOf(llvm::ArrayRef<Operand> operands,
                          std::string (*spell)(const Operand &)) {
  return llvm::join(llvm::map_range(operands, spell), ", ");
}

/// What the op's syntax has between its name and its types.
static std::string argumentsOf(const Workload &workload,
                               llvm::ArrayRef<Operand> operands) {
  std::string names = listOf(operands, nameOf);
  const auto axes =
      llvm::make_range(workload.axes.begin(), workload.axes.end());
  switch (workload.family) {
  case Family::Mean:
    return names;
  case Family::ReduceMean:
    return llvm::formatv("{0} dim [{1}]", names, axes);
  case Family::ReduceP:
    return llvm::formatv("{0} axis [{1}]", names, axes);
  case Family::SequencePool:
    return workload.poolType + " " + names;
  }
  llvm_unreachable("unknown family");
}

std::string bench::programText(const Workload &workload,
                               DynamicExtents dynamic) {
  Shape shape = workload.shape;
  int64_t sequences = workload.sequenceCount();
  if (dynamic != DynamicExtents::None)
    shape.front() = sequences = mlir::ShapedType::kDynamic;
  if (dynamic == DynamicExtents::All)
    llvm::fill(shape, mlir::ShapedType::kDynamic);

  const std::vector<Operand> operands = workload.operands(shape, sequences);
  const std::vector<Operand> results = workload.results(shape, sequences);
  return llvm::formatv("func.func @main({0}) -> ({1}) {{\n"
                       "  {2} = summa.{3} {4} : ({5}) -> ({1})\n"
                       "  return {2} : {1}\n"
                       "}\n",
                       listOf(operands, declare), listOf(results, typeOf),
                       listOf(results, nameOf), workload.opName(),
                       argumentsOf(workload, operands),
                       listOf(operands, typeOf));
}
