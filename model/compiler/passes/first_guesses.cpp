#include "compiler/passes/first_guesses.h"

#include <vector>

namespace warpsim {
namespace {

bool is_swap(const Node& node) {
  return node.operation.opcode == Opcode::kAtomic &&
         node.operation.variant_as<Combine>() == Combine::kCompareAndSwap;
}

/// By register: whether a compare-and-swap expects its value, or a copy of that.
std::vector<bool> find_guesses(const Body& body) {
  std::vector<std::vector<uint32_t>> copied_from(body.register_count());
  std::vector<uint32_t> pending;
  for_each_node(body, [&](const Node& node) {
    const bool copies = node.operation.opcode == Opcode::kMove;
    for (size_t i = 0; copies && i < node.destination_count; ++i) {
      if (!node.source_slots[i].uniform)
        copied_from[node.destination_slots[i]].push_back(node.source_slots[i].index);
    }
    if (is_swap(node) && !node.source_slots[kFirstDataSource].uniform)
      pending.push_back(node.source_slots[kFirstDataSource].index);
  });
  std::vector<bool> guesses(body.register_count());
  while (!pending.empty()) {
    const uint32_t reg = pending.back();
    pending.pop_back();
    if (guesses[reg]) continue;
    guesses[reg] = true;
    pending.insert(pending.end(), copied_from[reg].begin(), copied_from[reg].end());
  }
  return guesses;
}

}  // namespace

void relax_first_guesses(Body& body) {
  if (!contains(body, Opcode::kAtomic)) return;
  const std::vector<bool> guesses = find_guesses(body);
  for_each_node(body, [&](Node& node) {
    MemoryOrder& order = node.access.order;
    if (node.operation.opcode == Opcode::kLoad && !order.strong &&
        guesses[node.destination_slots[0]])
      order.strong = order.relaxed = true;
  });
}

}  // namespace warpsim
