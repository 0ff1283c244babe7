#include "compiler/ir/liveness.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <queue>
#include <utility>

#include "compiler/ir/flow_graph.h"

namespace warpsim {
namespace {

bool has_effect(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  if (opcode == Opcode::kLoad || opcode == Opcode::kLoadMatrix || node.loaded_source != kNoSource)
    return node.access.coherent;
  // Reading a timer latches its high word.
  if (opcode == Opcode::kReadSpecial) {
    const auto special = node.operation.variant_as<Special>();
    return special == Special::kClockLow || special == Special::kNanosecondsLow;
  }
  return opcode >= Opcode::kStep && opcode != Opcode::kTexture &&
         opcode != Opcode::kTransposeMatrix;
}

bool is_dead(const Node& node, const RegisterSet& live) {
  const auto is_read = [&](uint32_t reg) { return reg == kStackPointer || live.contains(reg); };
  const auto written = node.destinations();
  return !has_effect(node) && std::none_of(written.begin(), written.end(), is_read);
}

/// The edges into each block, as linked lists. Edge 2n or 2n + 1 comes from block n.
struct IncomingEdges {
  explicit IncomingEdges(const Body& body)
      : first(body.blocks.size(), kNoNode), next(2 * body.blocks.size()) {
    for (uint32_t block = 0, edge = 0; block < body.blocks.size(); ++block) {
      for (const uint32_t to : successors(body, block)) {
        if (to != kNoNode) next[edge] = std::exchange(first[to], edge);
        ++edge;
      }
    }
  }

  std::vector<uint32_t> first;
  std::vector<uint32_t> next;
};

/// `counts(node, live_after)` says whether the node's reads keep their registers alive.
template <class Counts>
std::vector<RegisterSet> solve_liveness(const Body& body, Counts counts) {
  const IncomingEdges edges(body);
  std::vector<RegisterSet> at_end(body.blocks.size());
  // The last block that is stale goes first, so a loop settles before the code in front of it.
  std::vector<bool> stale(body.blocks.size(), true);
  std::priority_queue<uint32_t> stale_again;
  // By block: its share of the sum. Sets only grow, so this does too.
  std::vector<uint64_t> shares(body.blocks.size());
  LimitedCount sum(kLivenessLimit);
  RegisterSet live;
  const auto visit = [&](uint32_t block) {
    stale[block] = false;
    live = at_end[block];
    uint64_t share = live.size();
    for (auto node = body.blocks[block].rbegin(); node != body.blocks[block].rend(); ++node) {
      if (counts(*node, live)) step_back(*node, live);
      share += live.size();
      if (share > kLivenessLimit.most) break;
    }
    sum.add(share - std::exchange(shares[block], share));
    for (uint32_t edge = edges.first[block]; edge != kNoNode; edge = edges.next[edge]) {
      const uint32_t before = edge / 2;
      if (!at_end[before].unite(live) || stale[before]) continue;
      stale[before] = true;
      stale_again.push(before);
    }
  };
  for (auto block = static_cast<uint32_t>(body.blocks.size()); block-- > 0;) {
    for (visit(block); !stale_again.empty();) {
      const uint32_t again = stale_again.top();
      stale_again.pop();
      visit(again);
    }
  }
  return at_end;
}

}  // namespace

size_t RegisterSet::place_of(uint32_t reg) const {
  if (members_.empty()) return 0;
  // Unlike std::lower_bound, this leaves the host no branch to mispredict.
  size_t first = 0;
  for (size_t count = size(); count > 1; count -= count / 2)
    first += members_[first + count / 2 - 1] < reg ? count / 2 : 0;
  return first + (members_[first] < reg ? 1 : 0);
}

void RegisterSet::insert(uint32_t reg) {
  const auto position = begin() + static_cast<ptrdiff_t>(place_of(reg));
  if (position == end() || *position != reg) members_.insert(position, reg);
}

void RegisterSet::erase(uint32_t reg) {
  const auto position = begin() + static_cast<ptrdiff_t>(place_of(reg));
  if (position != end() && *position == reg) members_.erase(position);
}

bool RegisterSet::unite(const RegisterSet& other) {
  if (members_.empty()) return !(members_ = other.members_).empty();
  if (std::includes(begin(), end(), other.begin(), other.end())) return false;
  std::vector<uint32_t> both;
  both.reserve(size() + other.size());
  std::set_union(begin(), end(), other.begin(), other.end(), std::back_inserter(both));
  members_ = std::move(both);
  return true;
}

bool RegisterSet::contains(uint32_t reg) const {
  const size_t place = place_of(reg);
  return place != size() && members_[place] == reg;
}

void step_back(const Node& node, RegisterSet& live) {
  if (node.overwrites()) {
    for (const uint32_t reg : node.destinations()) live.erase(reg);
  }
  for_each_read(node, [&](uint32_t reg) {
    if (reg >= kFirstVirtualRegister) live.insert(reg);
  });
}

std::vector<RegisterSet> live_at_block_ends(const Body& body) {
  return solve_liveness(body,
                        [](const Node& /*node*/, const RegisterSet& /*live*/) { return true; });
}

RegisterSet live_at_start(const Body& body, uint32_t block, RegisterSet at_end) {
  for (auto node = body.blocks[block].rbegin(); node != body.blocks[block].rend(); ++node)
    step_back(*node, at_end);
  return at_end;
}

std::vector<uint32_t> count_reads(const Body& body) {
  std::vector<uint32_t> counts(body.register_count());
  for_each_node(
      body, [&](const Node& node) { for_each_read(node, [&](uint32_t reg) { ++counts[reg]; }); });
  return counts;
}

std::vector<uint32_t> count_writes(const Body& body) {
  std::vector<uint32_t> counts(body.register_count());
  for_each_node(body, [&](const Node& node) {
    for (const uint32_t reg : node.destinations()) ++counts[reg];
  });
  return counts;
}

void remove_dead_code(Body& body) {
  std::vector<RegisterSet> at_end = solve_liveness(body, std::not_fn(is_dead));
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    RegisterSet& live = at_end[block];
    BasicBlock& nodes = body.blocks[block];
    auto kept = nodes.rbegin();
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (is_dead(*node, live)) continue;
      bool any_read = false;
      for (uint32_t& reg : node->destinations()) {
        if (reg != kStackPointer && !live.contains(reg)) reg = kSink;
        any_read |= reg != kSink;
      }
      // Nothing then waits for the atomic's reply.
      if (node->operation.opcode == Opcode::kAtomic && !any_read) node->destination_count = 0;
      step_back(*node, live);
      *kept++ = *node;
    }
    nodes.erase(nodes.begin(), kept.base());
  }
}

}  // namespace warpsim
