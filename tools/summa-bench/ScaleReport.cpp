//===- ScaleReport.cpp - How speed changes with size ----------------------===//

#include "ScaleReport.h"

#include "Support/Error.h"
#include "Table.h"

using namespace summa;
using namespace summa::bench;

static std::string percentChange(double factor) {
  return (factor < 1 ? "" : "+") + fixed(100 * (factor - 1), 0) + "%";
}

llvm::Error bench::compareSizes(llvm::ArrayRef<Workload> small,
                                llvm::ArrayRef<Workload> large,
                                const Settings &settings, bool markdown,
                                llvm::raw_ostream &stream) {
  const Table table(stream,
                    {"Workload", "MB", "Scaled MB", "Limit", "Static",
                     "Dynamic", "Static / limit", "Dynamic / limit",
                     "Workspace kB", "Bound kB"},
                    markdown);
  std::vector<std::string> notes, contendedRows;
  for (const auto [smallOne, largeOne] : llvm::zip_equal(small, large)) {
    Measurement before, after;
    if (llvm::Error error = measure(smallOne, settings).moveInto(before))
      return withContext(smallOne.name, std::move(error));
    if (llvm::Error error = measure(largeOne, settings).moveInto(after))
      return withContext(largeOne.name + ", scaled", std::move(error));

    const double growth =
        static_cast<double>(after.bytes) / static_cast<double>(before.bytes);
    std::vector<std::string> cells = {
        after.name, megabytes(before.bytes), megabytes(after.bytes),
        percentChange(after.limitSeconds / before.limitSeconds / growth)};
    for (const auto [from, to] : llvm::zip_equal(before.summa, after.summa))
      cells.push_back(
          percentChange(to.speed.seconds / from.speed.seconds / growth));
    for (const auto [from, to] : llvm::zip_equal(before.summa, after.summa)) {
      const double change = to.speed.ratio / from.speed.ratio;
      if (change > 1.2)
        notes.push_back(llvm::formatv(
            "{0}: {1} grows by over 20%, from {2} to {3}", after.name,
            table.titles()[cells.size()], fixed(from.speed.ratio, 2),
            fixed(to.speed.ratio, 2)));
      cells.push_back(fixed(to.speed.ratio, 2) + " (" + percentChange(change) +
                      ")");
    }
    cells.push_back(kilobytes(after.workspaceBytes()));
    cells.push_back(kilobytes(after.workspaceBound));
    table.printRow(cells);
    if (before.contended || after.contended)
      contendedRows.push_back(after.name);
  }
  stream << "\nLimit, Static, Dynamic: the change in time per byte. The other "
            "columns are those of the scaled size. "
         << (settings.checks ? "All" : "No") << " values were checked.\n";
  printNotes(stream, notes, contendedRows);
  return llvm::Error::success();
}
