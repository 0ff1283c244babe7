#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <utility>

#include "check/order/warp_order.h"
#include "execution/warp.h"

namespace warpsim {

/// How barriers of every kind order the threads of one block.
class BlockOrder {
 public:
  /// Lanes that had exited when a barrier of the whole block opened.
  struct Absence {
    LaneMask lanes;
    /// The instant of the last barrier that they were at.
    Instant since;
    uint32_t barrier_pc;
  };
  struct Mbarrier {
    Awareness arrived{};
    /// As that was when the last phase ended.
    Awareness completed{};
    uint32_t phase = 0;

    void note_phase(uint32_t now) {
      if (std::exchange(phase, now) != now) completed = arrived;
    }
  };

  /// `first` is that of the first block of its cluster, which may be itself.
  void start(AgentGroup group, std::span<const Warp> warps, const Knowledge& known,
             BlockOrder& first);

  void arrive(const Warp& warp, const Instruction& barrier, uint32_t pc, Instant now);
  void resume(const Warp& warp, Instant now);
  /// A warp that has ended counts as having arrived, and has read all that it will.
  void leave_cluster(const Warp& warp, Instant now);

  WarpOrder& warp(size_t index) { return members_[index].order; }
  [[nodiscard]] AgentGroup group() const { return group_; }
  /// Of the last barrier of the whole block, or 0.
  [[nodiscard]] Instant barrier_instant() const { return barrier_instant_; }
  [[nodiscard]] std::span<const Absence> absences(size_t warp) const {
    return members_[warp].absences;
  }
  [[nodiscard]] bool has_absences() const {
    return std::ranges::any_of(members_, [](const Member& member) { return member.absent != 0; });
  }
  /// For its bulk copies that complete on the mbarrier at an address in the cluster.
  Agent loader_for(uint32_t barrier);

  /// By their offsets in shared memory.
  std::unordered_map<uint32_t, Mbarrier> mbarriers;
  /// By address: what its threads have released there to the block alone.
  std::unordered_map<uint64_t, Knowledge> flags;

 private:
  struct Member {
    WarpOrder order;
    std::vector<Absence> absences;
    LaneMask absent = 0;
    uint32_t cluster_arrivals = 0;
  };
  struct Gathering {
    Awareness awareness{};
    /// The next to arrive begins a new one.
    bool has_opened = true;
    uint32_t pc = 0;
  };

  Gathering& gathering_at(uint32_t barrier);
  void note_absences(uint32_t barrier_pc);
  void leave_warpgroup_barrier(uint32_t index, Instant now);

  AgentGroup group_ = 0;
  std::span<const Warp> warps_;
  std::vector<Member> members_;
  Instant barrier_instant_ = 0;
  std::array<Gathering, kBarriersPerBlock> gatherings_;
  BlockOrder* first_of_cluster_ = nullptr;
  /// In that one, for the even and the odd phases. No warp is two phases ahead of another.
  std::array<Awareness, 2> cluster_phases_;
  std::map<uint32_t, Agent> loaders_;
};

}  // namespace warpsim
