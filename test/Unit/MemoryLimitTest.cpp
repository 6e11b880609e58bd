//===- MemoryLimitTest.cpp - The limits of control groups -----------------===//

#include "Execution/MemoryLimit.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <map>
#include <unistd.h>

namespace summa {
namespace {

/// For a machine of 1,000 bytes and 500 of swap, whose `/sys/fs/cgroup` holds
/// `files`.
std::string limitOf(const std::string &groups,
                    const std::map<std::string, std::string> &files) {
  const std::filesystem::path root =
      testing::TempDir() + "summa-groups-" + std::to_string(getpid());
  const auto write = [](const std::filesystem::path &path,
                        const std::string &text) {
    create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", groups);
  for (const auto &[name, text] : files)
    write(root / "sys/fs/cgroup" / name, text);
  const MemoryLimit limit = findMemoryLimit({1000, 500}, root.native());
  remove_all(root);
  return limit.owner.str() + " " + std::to_string(limit.bytes);
}

TEST(MemoryLimit, IsTheMachinesUnlessAGroupHasLess) {
  EXPECT_EQ(limitOf("", {}), "machine 1500");
  EXPECT_EQ(limitOf("0::/a", {{"a/memory.max", "max"}}), "machine 1500");
  EXPECT_EQ(limitOf("0::/a", {{"b/memory.max", "10"}}), "machine 1500");
  EXPECT_EQ(limitOf("0::/../a", {{"memory.max", "10"}}), "machine 1500");
  EXPECT_EQ(limitOf("4:memory:/",
                    {{"memory/memory.limit_in_bytes", "9223372036854771712"}}),
            "machine 1500");
}

TEST(MemoryLimit, CountsTheSwapThatAGroupMayUse) {
  EXPECT_EQ(limitOf("0::/", {{"memory.max", "100"}}), "container 600");
  EXPECT_EQ(limitOf("0::/", {{"memory.max", "100"}, {"memory.swap.max", "0"}}),
            "container 100");
  EXPECT_EQ(
      limitOf("4:memory:/", {{"memory/memory.limit_in_bytes", "100"},
                             {"memory/memory.memsw.limit_in_bytes", "200"}}),
      "container 200");
}

TEST(MemoryLimit, IsTheLeastOfTheGroupsAbove) {
  EXPECT_EQ(limitOf("0::/a/b:c", {{"a/b:c/memory.max", "300"},
                                  {"a/memory.max", "400"},
                                  {"a/memory.swap.max", "20"}}),
            "container 320");
  EXPECT_EQ(limitOf("5:cpu:/\n4:memory:/docker/1f\n0::/",
                    {{"memory/memory.limit_in_bytes", "100"}}),
            "container 600");
}

} // namespace
} // namespace summa
