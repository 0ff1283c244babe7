#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>

#include "isa/lanes.h"

namespace warpsim {

/// Goes up through a run. It gives the order of the one schedule, which happens-before never
/// contradicts.
using Instant = uint64_t;

/// A block of some launch, or a chain of commands each of which follows the one before.
using AgentGroup = uint64_t;

/// What makes accesses within a group, and has up to 32 lanes. Asynchronous work has agents of its
/// own, since no barrier waits for it.
using Agent = uint16_t;
inline constexpr uint32_t kMostWarpsInBlock = 64;
/// All of a chain, or all warps of a block.
inline constexpr Agent kEveryone = 0;
inline constexpr Agent kFirstWarp = 1;
/// By warp: its cp.async, its bulk stores and, for the first of a warpgroup, their wgmma.
inline constexpr Agent kFirstCopier = kFirstWarp + kMostWarpsInBlock;
inline constexpr Agent kFirstStorer = kFirstCopier + kMostWarpsInBlock;
inline constexpr Agent kFirstMultiplier = kFirstStorer + kMostWarpsInBlock;
/// For each mbarrier, the bulk copies that complete on it.
inline constexpr Agent kFirstLoader = kFirstMultiplier + kMostWarpsInBlock;

constexpr Agent agent_of(Agent first, size_t index) { return static_cast<Agent>(first + index); }

/// Says that what some lanes did up to an instant has happened.
struct Fact {
  Instant until = 0;
  LaneMask lanes = 0;
  Agent agent = kEveryone;
  bool reads_only = false;

  bool operator==(const Fact&) const = default;

  [[nodiscard]] LaneMask lanes_covered(Agent other, Instant instant, bool writes) const {
    const bool applies = other == agent || (agent == kEveryone && other < kFirstCopier);
    return applies && instant <= until && !(writes && reads_only) ? lanes : 0;
  }
};

/// A vector clock, as a set of facts. Copies share their structure, so one costs nothing, and
/// joining two costs only as much as they differ.
class Knowledge {
 public:
  /// The lanes of the agent whose access at that instant is known to have happened.
  [[nodiscard]] LaneMask lanes_covered(AgentGroup group, Agent agent, Instant instant,
                                       bool writes) const;
  /// Whether it has any fact of the group.
  [[nodiscard]] bool mentions(AgentGroup group) const { return find(group) != nullptr; }
  [[nodiscard]] bool empty() const { return root_ == nullptr; }

  void add(AgentGroup group, std::initializer_list<Fact> facts);
  void add(const Knowledge& other) {
    if (other.root_ != root_ && other.root_ != nullptr) root_ = join(root_, other.root_);
  }

  /// True only if they are equal, but not always then.
  bool operator==(const Knowledge&) const = default;

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  [[nodiscard]] const Node* find(AgentGroup group) const;
  static Tree join(const Tree& first, const Tree& second);
  static Tree join_nodes(const Tree& first, const Tree& second);

  Tree root_;
};

}  // namespace warpsim
