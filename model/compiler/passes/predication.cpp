#include "compiler/passes/predication.h"

#include <map>
#include <utility>
#include "compiler/ir/dependencies.h"
#include "compiler/ir/flow_graph.h"
#include "compiler/ir/liveness.h"
#include "compiler/ir/variance.h"
#include "compiler/passes/costs.h"

namespace warpsim {
namespace {

void mark_divergent_branches(Body& body) {
  const std::vector<bool> varies = varying_registers(body);
  for (BasicBlock& block : body.blocks) {
    if (Node* branch = final_branch(block))
      branch->may_diverge = branch->guard != Guard::kAlways && varies[branch->guard_register];
  }
}

class Predicator {
 public:
  Predicator(Body& body, const GpuConfig& config)
      : body_(body),
        config_(config),
        graph_(forward_graph(body)),
        predecessors_(reversed(graph_)),
        live_at_end_(live_at_block_ends(body)) {}

  void try_branch(uint32_t block) {
    const Node* last = final_branch(body_.blocks[block]);
    if (last == nullptr || last->guard == Guard::kAlways) return;
    const Node branch = *last;
    const uint32_t next = block + 1;
    const uint32_t taken = branch.target;
    // A side that is the join itself is empty.
    const uint32_t join = after(next) == taken || after(next) == after(taken) ? after(next) : next;
    if (join == kNoNode || next == taken || (taken != join && after(taken) != join)) return;
    if (!is_short(measure(next, join, branch), measure(taken, join, branch), branch)) return;

    BasicBlock guarded;
    if (next != join) append(next, opposite(branch.guard), branch, live_before(taken), guarded);
    if (taken != join) append(taken, branch.guard, branch, live_before(join), guarded);
    guarded.push_back(node_beside(branch, {Opcode::kBranch}, {}));
    guarded.back().target = join;
    converted_.emplace_back(block, std::move(guarded));
  }

  /// The sides are then out of reach, and simplify_branches drops them.
  void apply() {
    for (const auto& [block, guarded] : converted_) {
      BasicBlock& nodes = body_.blocks[block];
      nodes.insert(nodes.erase(nodes.end() - 1), guarded.begin(), guarded.end());
    }
  }

 private:
  struct Side {
    /// In machine instructions; more than any limit if one of them cannot take the guard.
    uint64_t length = 0;
    bool loads = false;
  };

  /// Where a block leads, if it has one way in and one way on.
  [[nodiscard]] uint32_t after(uint32_t block) const {
    const bool straight = block != 0 && predecessors_[block].size() == 1 &&
                          graph_[block].size() == 1 && graph_[block][0] < body_.blocks.size();
    return straight ? graph_[block][0] : kNoNode;
  }

  /// Kept, because one long block may be the join of many branches.
  const RegisterSet& live_before(uint32_t block) {
    const auto [entry, added] = live_before_.try_emplace(block);
    if (added) entry->second = live_at_start(body_, block, live_at_end_[block]);
    return entry->second;
  }

  [[nodiscard]] Side measure(uint32_t block, uint32_t join, const Node& branch) const {
    Side side;
    if (block == join) return side;
    for (const Node& node : body_.blocks[block]) {
      const Opcode opcode = node.operation.opcode;
      if (opcode == Opcode::kBranch) continue;
      if (node.guard != Guard::kAlways || keeps_its_place(node) ||
          node.writes(branch.guard_register) ||
          (opcode == Opcode::kAtomic && config_.compiler.predicated_by_side))
        return {kNoNode};
      side.length += instructions_in(node, body_, config_);
      side.loads = side.loads || is_long_load(node);
    }
    return side;
  }

  /// A guarded load can start early, so it repays a longer side.
  [[nodiscard]] bool is_short(Side first, Side second, const Node& branch) const {
    const CompilerConfig& compiler = config_.compiler;
    const uint32_t limit =
        std::max(branch.may_diverge ? compiler.predicated_divergent : compiler.predicated_uniform,
                 first.loads || second.loads ? compiler.predicated_loading : 0);
    return (compiler.predicated_by_side ? std::max(first.length, second.length)
                                        : first.length + second.length) <= limit;
  }

  /// `kept` is what the threads that skip this side still need.
  void append(uint32_t side, Guard guard, const Node& branch, const RegisterSet& kept,
              BasicBlock& guarded) const {
    for (Node node : body_.blocks[side]) {
      if (node.operation.opcode == Opcode::kBranch) continue;
      node.guard = guard;
      node.guard_register = branch.guard_register;
      node.fresh = std::none_of(node.destinations().begin(), node.destinations().end(),
                                [&](uint32_t reg) { return kept.contains(reg); });
      guarded.push_back(node);
    }
  }

  Body& body_;
  const GpuConfig& config_;
  Graph graph_;
  Graph predecessors_;
  std::vector<RegisterSet> live_at_end_;
  std::map<uint32_t, RegisterSet> live_before_;
  std::vector<std::pair<uint32_t, BasicBlock>> converted_;
};

}  // namespace

void predicate_short_branches(Body& body, const GpuConfig& config) {
  mark_divergent_branches(body);
  Predicator predicator(body, config);
  for (uint32_t block = 0; block < body.blocks.size(); ++block) predicator.try_branch(block);
  predicator.apply();
  simplify_branches(body);
}

}  // namespace warpsim
