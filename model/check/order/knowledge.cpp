#include "check/order/knowledge.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>
#include <vector>

namespace warpsim {

/// Of a radix tree of groups without nodes that have one child.
struct Knowledge::Node {
  /// A leaf's group, or the bits above `bit` that all groups below have.
  AgentGroup key = 0;
  /// The one that decides between the children; 0 in a leaf.
  uint64_t bit = 0;
  std::array<Tree, 2> children{};
  std::vector<Fact> facts{};
  /// The last tree that it was found to contain. All blocks of a grid bring the same one.
  mutable std::weak_ptr<const Node> absorbed{};

  [[nodiscard]] bool spans(AgentGroup group) const { return (group & -(bit << 1)) == key; }
  [[nodiscard]] bool has_absorbed(const Tree& other) const {
    return !absorbed.owner_before(other) && !other.owner_before(absorbed);
  }
};

namespace {

/// A fact comes before all that it can make needless.
bool comes_first(const Fact& a, const Fact& b) {
  return std::tie(a.agent, b.until, a.reads_only, b.lanes) <
         std::tie(b.agent, a.until, b.reads_only, a.lanes);
}

void drop_needless(std::vector<Fact>& sorted) {
  Fact everyone;
  Agent agent = kEveryone;
  LaneMask written = 0;
  LaneMask read = 0;
  for (Fact& fact : sorted) {
    if (std::exchange(agent, fact.agent) != fact.agent) written = read = 0;
    fact.lanes &=
        ~(fact.reads_only ? read : written) & ~everyone.lanes_covered(fact.agent, fact.until, true);
    read |= fact.lanes;
    if (!fact.reads_only) written |= fact.lanes;
    if (fact.agent == kEveryone && fact.lanes != 0) everyone = fact;
  }
  std::erase_if(sorted, [](const Fact& fact) { return fact.lanes == 0; });
}

}  // namespace

const Knowledge::Node* Knowledge::find(AgentGroup group) const {
  const Node* node = root_.get();
  while (node != nullptr && node->bit != 0)
    node = node->spans(group) ? node->children[(group & node->bit) != 0 ? 1 : 0].get() : nullptr;
  return node != nullptr && node->key == group ? node : nullptr;
}

LaneMask Knowledge::lanes_covered(AgentGroup group, Agent agent, Instant instant,
                                  bool writes) const {
  const Node* leaf = find(group);
  if (leaf == nullptr) return 0;
  LaneMask lanes = leaf->facts.front().lanes_covered(agent, instant, writes);
  for (auto fact = std::ranges::lower_bound(leaf->facts, agent, {}, &Fact::agent);
       fact != leaf->facts.end() && fact->agent == agent; ++fact)
    lanes |= fact->lanes_covered(agent, instant, writes);
  return lanes;
}

void Knowledge::add(AgentGroup group, std::initializer_list<Fact> facts) {
  Node leaf{.key = group, .facts = facts};
  std::erase_if(leaf.facts, [](const Fact& fact) { return fact.until == 0; });
  std::ranges::sort(leaf.facts, comes_first);
  drop_needless(leaf.facts);
  if (!leaf.facts.empty()) root_ = join(root_, std::make_shared<const Node>(std::move(leaf)));
}

/// Returns one of the two wherever that has it all, so that trees go on sharing.
Knowledge::Tree Knowledge::join(const Tree& first, const Tree& second) {
  if (first == nullptr) return second;
  if (first == second || first->has_absorbed(second)) return first;
  if (second->has_absorbed(first)) return second;
  Tree joined = join_nodes(first, second);
  joined->absorbed = joined == second ? first : second;
  return joined;
}

Knowledge::Tree Knowledge::join_nodes(const Tree& first, const Tree& second) {
  const Tree& upper = first->bit >= second->bit ? first : second;
  const Tree& lower = first->bit >= second->bit ? second : first;
  Node node{upper->key, upper->bit};
  if (first->bit == second->bit && first->key == second->key) {
    for (size_t side = 0; node.bit != 0 && side < 2; ++side)
      node.children[side] = join(first->children[side], second->children[side]);
    node.facts.resize(first->facts.size() + second->facts.size());
    std::ranges::merge(first->facts, second->facts, node.facts.begin(), comes_first);
    drop_needless(node.facts);
  } else if (upper->bit > lower->bit && upper->spans(lower->key)) {
    node.children = upper->children;
    Tree& child = node.children[(lower->key & node.bit) != 0 ? 1 : 0];
    child = upper == first ? join(child, lower) : join(lower, child);
  } else {
    node.bit = std::bit_floor(first->key ^ second->key);
    node.key &= -(node.bit << 1);
    node.children =
        (first->key & node.bit) == 0 ? std::array{first, second} : std::array{second, first};
  }
  for (const Tree* given : {&first, &second}) {
    if ((*given)->children == node.children && (*given)->facts == node.facts) return *given;
  }
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace warpsim
