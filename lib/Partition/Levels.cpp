//===- Levels.cpp - Which ops share a subgraph ----------------------------===//

#include "Partition/Levels.h"

#include "summa/Dialect/Snpu/IR/SnpuOps.h"
#include "summa/Dialect/Summa/IR/SummaOps.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace summa::partition {
namespace {

/// Leaving ops can lower the levels of others, and so leave more. Every round
/// ends with a valid plan, so their number can be bounded.
constexpr int kMaxRounds = 4;
constexpr unsigned kAnyLevel = UINT_MAX;

enum class Role { Taken, Left, Copied };

struct Node {
  Operation *op = nullptr;
  Role role = Role::Taken;
  SmallVector<unsigned, 2> producers;
  /// The first level at which a taken op, or a left one, can read the results.
  unsigned forTaken = 0, forLeft = 0;
  /// The first level that a taken op can have, and the last one at which it
  /// delays no left op.
  unsigned earliest = 0, latest = kAnyLevel;
  /// Whether the results cross an edge wherever the op's users are put.
  bool escapes = false;
};

/// Reductions, pools, lookups and their gradients: what Summa is called for.
bool isWorthACall(Operation *op) {
  return isa<SummaDialect, snpu::SnpuDialect>(op->getDialect()) &&
         !isa<ScaleOp, BroadcastPOp, snpu::ScaleOp, snpu::BroadcastOp,
              snpu::TransposeOp>(op);
}

class Planner {
public:
  Planner(Block &block, Admission &admission);
  Plan run();

private:
  void leave(Node &node, std::string reason);
  /// Sets `forTaken` and `forLeft`, with a taken op at `choose(node, first)`.
  void place(function_ref<unsigned(const Node &, unsigned)> choose);
  void findLatest();
  void assignLevels();
  /// Leaves the connected parts of a level that are refused or not worth a
  /// call. Returns whether there were any.
  bool prune();

  Admission &admission;
  std::vector<Node> nodes;
  Plan plan;
};

Planner::Planner(Block &block, Admission &admission) : admission(admission) {
  DenseMap<Operation *, unsigned> positions;
  for (Operation &op : block) {
    positions[&op] = nodes.size();
    Node &node = nodes.emplace_back();
    node.op = &op;
    op.walk([&](Operation *reader) {
      for (const Value operand : reader->getOperands())
        if (Operation *producer = operand.getDefiningOp();
            producer && producer->getBlock() == &block)
          node.producers.push_back(positions.at(producer));
    });
    if (&op == &block.back())
      node.role = Role::Left;
    else if (isCopied(&op))
      node.role = Role::Copied;
    else if (std::string reason = admission.findObjection(&op); !reason.empty())
      leave(node, std::move(reason));
  }
}

void Planner::leave(Node &node, std::string reason) {
  node.role = Role::Left;
  plan.reasons[node.op] = std::move(reason);
}

void Planner::place(function_ref<unsigned(const Node &, unsigned)> choose) {
  for (Node &node : nodes) {
    unsigned forTaken = 0, forLeft = 0;
    for (const unsigned producer : node.producers) {
      forTaken = std::max(forTaken, nodes[producer].forTaken);
      forLeft = std::max(forLeft, nodes[producer].forLeft);
    }
    if (node.role == Role::Left) {
      forTaken = forLeft;
    } else if (node.role == Role::Taken) {
      forTaken = choose(node, forTaken);
      forLeft = forTaken + 1;
    }
    node.forTaken = forTaken;
    node.forLeft = forLeft;
  }
}

/// Expects every op to be at its first level.
void Planner::findLatest() {
  for (Node &node : nodes) {
    node.earliest = node.forTaken;
    node.latest = kAnyLevel;
    node.escapes = false;
  }
  for (Node &node : llvm::reverse(nodes)) {
    // Level 0 stands for "as early as it can be".
    if (node.role == Role::Left || node.latest == kAnyLevel)
      node.latest = 0;
    if (node.role == Role::Taken)
      node.latest = std::max(node.latest, node.forTaken);
    for (const unsigned position : node.producers) {
      Node &producer = nodes[position];
      producer.latest = std::min(producer.latest, node.latest);
      producer.escapes |=
          node.role == Role::Left || node.forTaken > producer.forTaken;
    }
  }
}

/// An op that only feeds a later subgraph joins it, unless that would make one
/// more tensor cross an edge. So a mask stays with the mean that it masks.
void Planner::assignLevels() {
  place([](const Node &, unsigned first) { return first; });
  findLatest();
  place([&](const Node &node, unsigned first) {
    const bool isHeld = llvm::any_of(node.producers, [&](unsigned position) {
      const Node &producer = nodes[position];
      return producer.role == Role::Taken && producer.forTaken == first &&
             !producer.escapes;
    });
    return isHeld ? first : std::max(first, node.latest);
  });
}

bool Planner::prune() {
  // A copied op connects the ops of a level only if it reads one of them.
  const auto isInLevel = [](const Node &node) {
    return node.forLeft > node.forTaken;
  };
  llvm::IntEqClasses parts(nodes.size());
  for (const auto [position, node] : llvm::enumerate(nodes))
    for (const unsigned producer : node.producers)
      if (isInLevel(node) && isInLevel(nodes[producer]) &&
          node.forTaken == nodes[producer].forTaken)
        parts.join(position, producer);
  parts.compress();
  llvm::MapVector<unsigned, SmallVector<Node *>> members;
  for (const auto [position, node] : llvm::enumerate(nodes))
    if (node.role == Role::Taken)
      members[parts[position]].push_back(&node);

  // With nothing left, there is no framework to hand the work to.
  const bool isWhole = plan.reasons.empty();
  bool changed = false;
  for (const auto &[part, group] : members) {
    // A reduction that could run earlier is no reason for a later call.
    const SmallVector<Node *> natives = llvm::filter_to_vector(
        group, [](Node *node) { return node->forTaken == node->earliest; });
    const auto isAnchor = [](Node *node) { return isWorthACall(node->op); };
    const bool isWorth =
        isWhole || llvm::any_of(natives.empty() ? group : natives, isAnchor);
    const std::string reason =
        isWorth ? admission.findJointObjection(llvm::map_to_vector(
                      group, [](Node *node) { return node->op; }))
                : "it would share a subgraph with no reduction, pool or lookup";
    if (reason.empty())
      continue;
    changed = true;
    for (Node *node : isWorth || natives.empty() ? group : natives)
      leave(*node, reason);
  }
  return changed;
}

Plan Planner::run() {
  for (int round = 0; round < kMaxRounds; ++round) {
    assignLevels();
    if (!prune())
      break;
  }
  // The ops that the last round left still have the levels of taken ones.
  place([](const Node &node, unsigned) { return node.forTaken; });
  for (const Node &node : ArrayRef(nodes).drop_back()) {
    const unsigned level =
        node.role == Role::Taken ? node.forTaken : node.forLeft;
    plan.levels.resize(std::max<size_t>(plan.levels.size(), level + 1));
    Level &placed = plan.levels[level];
    (node.role == Role::Taken ? placed.taken : placed.left).push_back(node.op);
  }
  return std::move(plan);
}

} // namespace

Plan planLevels(Block &block, Admission &admission) {
  return Planner(block, admission).run();
}

} // namespace summa::partition
