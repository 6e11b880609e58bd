//===- MemoryLimit.cpp - How much memory a process may fill ---------------===//

#include "Execution/MemoryLimit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <sys/sysinfo.h>

using namespace llvm;
using namespace summa;

/// Empty if the file cannot be read.
static std::string readText(const Twine &path) {
  const auto file = MemoryBuffer::getFileAsStream(path);
  return file ? (*file)->getBuffer().str() : "";
}

/// Lowers `limit` to the number in `file` of a group and of each one above it.
/// A container may see its own group as the top, and the others not at all.
static void lowerTo(uint64_t &limit, const Twine &mount, StringRef group,
                    StringRef file) {
  for (; !group.empty(); group = sys::path::parent_path(group))
    if (uint64_t stated = 0; to_integer(
            StringRef(readText(mount + group + "/" + file)).trim(), stated, 10))
      limit = std::min(limit, stated);
}

MemoryLimit summa::findMemoryLimit(MemorySizes machine, StringRef root) {
  const std::string mount = (root + "/sys/fs/cgroup").str();
  const std::string lines = readText(root + "/proc/self/cgroup");
  MemorySizes left = machine;
  const uint64_t whole = machine.physical + machine.swap;
  uint64_t together = whole;
  for (const StringRef line : split(lines, '\n')) {
    const auto [controllers, group] = line.split(':').second.split(':');
    // The group lies outside those that this process can see.
    if (group.starts_with("/.."))
      continue;
    if (controllers.empty()) {
      lowerTo(left.physical, mount, group, "memory.max");
      lowerTo(left.swap, mount, group, "memory.swap.max");
    } else if (controllers == "memory") {
      lowerTo(left.physical, mount + "/memory", group, "memory.limit_in_bytes");
      lowerTo(together, mount + "/memory", group,
              "memory.memsw.limit_in_bytes");
    }
  }
  const uint64_t bytes = std::min(left.physical + left.swap, together);
  return {bytes, bytes < whole ? "container" : "machine"};
}

MemoryLimit summa::findMemoryLimit() {
  struct sysinfo info = {};
  if (sysinfo(&info) != 0)
    return {UINT64_MAX, "machine"};
  const uint64_t unit = info.mem_unit;
  return findMemoryLimit({info.totalram * unit, info.totalswap * unit}, "");
}
