//===- Report.cpp - What was taken, and what was left and why -------------===//

#include "Partition/Report.h"

#include "Partition/ValueNames.h"
#include "summa/Dialect/Summa/IR/OpaqueOp.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace summa::partition {

static constexpr size_t kLineWidth = 100;

static std::string getKind(Operation *op) {
  auto opaque = dyn_cast<OpaqueOp>(op);
  return opaque ? opaque.getTitle() : op->getName().getStringRef().str();
}

/// The model's name for the op, or else its place in the file.
static std::string getLabel(Operation *op) {
  for (const OpResult result : op->getResults())
    if (!result.use_empty() && !getLocationName(result).empty())
      return getLocationName(result).str();
  if (const auto named = op->getLoc()->findInstanceOf<NameLoc>())
    return named.getName().str();
  if (const auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    return "line " + std::to_string(place.getLine());
  return "unnamed";
}

void OpList::add(Operation *op, StringRef reason) {
  labels[reason.str()][getKind(op)].push_back(getLabel(op));
  ++count;
}

void OpList::print(raw_ostream &out, StringRef heading) const {
  for (const auto &[reason, kinds] : labels) {
    out << "\n  " << heading << reason;
    for (const auto &[kind, names] : kinds) {
      std::string line = llvm::formatv("    {0} {1}:", names.size(), kind);
      for (const std::string &name : names) {
        if (line.size() + name.size() + 2 > kLineWidth)
          out << "\n" << std::exchange(line, "     ");
        line += " " + name + (&name == &names.back() ? "" : ",");
      }
      out << "\n" << line;
    }
  }
}

std::string countOf(int64_t count, StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string countKinds(ArrayRef<Operation *> ops) {
  llvm::MapVector<OperationName, int64_t> counts;
  for (Operation *op : ops)
    ++counts[op->getName()];
  return llvm::join(llvm::map_range(counts,
                                    [](const auto &entry) {
                                      return std::to_string(entry.second) +
                                             " " +
                                             entry.first.getStringRef().str();
                                    }),
                    ", ");
}

} // namespace summa::partition
