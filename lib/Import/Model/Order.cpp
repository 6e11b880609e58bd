//===- Order.cpp - Sorting a graph's nodes --------------------------------===//

#include "Import/Model/Order.h"

#include "Support/Error.h"

using namespace llvm;

namespace {
struct Visit {
  size_t node;
  /// How many of its predecessors have been looked at.
  size_t seen = 0;
};
} // namespace

/// The last node on `path` reads `start`, and each other one reads the next.
static Error cycleError(ArrayRef<Visit> path, size_t start,
                        function_ref<std::string(size_t)> describe) {
  constexpr size_t kMostNamed = 10;
  path = path.drop_until([&](Visit visit) { return visit.node == start; });
  std::string text = describe(start);
  for (const Visit &visit : reverse(path.drop_front().take_back(kMostNamed)))
    text += " -> " + describe(visit.node);
  if (path.size() > kMostNamed + 1)
    text += " -> ...";
  return summa::makeError("the graph has a cycle: {0} -> {1}", text,
                          describe(start));
}

Expected<std::vector<size_t>>
summa::sortTopologically(ArrayRef<SmallVector<size_t>> predecessors,
                         function_ref<std::string(size_t)> describe) {
  enum class State : uint8_t { New, OnPath, Placed };
  std::vector<State> states(predecessors.size(), State::New);
  std::vector<size_t> order;
  std::vector<Visit> path;
  const auto enter = [&](size_t node) {
    if (states[node] != State::New)
      return;
    states[node] = State::OnPath;
    path.push_back({node});
  };
  for (size_t root = 0; root < predecessors.size(); ++root) {
    enter(root);
    while (!path.empty()) {
      Visit &visit = path.back();
      if (visit.seen == predecessors[visit.node].size()) {
        states[visit.node] = State::Placed;
        order.push_back(visit.node);
        path.pop_back();
        continue;
      }
      const size_t next = predecessors[visit.node][visit.seen++];
      if (states[next] == State::OnPath)
        return cycleError(path, next, describe);
      enter(next);
    }
  }
  return order;
}
