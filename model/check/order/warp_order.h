#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "check/order/knowledge.h"
#include "isa/operation.h"

namespace warpsim {

/// What some threads know to have happened, and how much of it a flag of theirs would pass on.
struct Awareness {
  Knowledge known;
  /// What lies behind a fence for the device, and behind one for the block.
  Knowledge flushed{};
  Knowledge fenced{};
  /// What relaxed reads have come by, and the next fence makes known.
  Knowledge unclaimed{};

  void add(const Awareness& other) {
    known.add(other.known);
    flushed.add(other.flushed);
    fenced.add(other.fenced);
    unclaimed.add(other.unclaimed);
  }
};

/// That of some lanes of one warp. The facts that change most often are kept beside the rest.
struct View : Awareness {
  LaneMask lanes = kAllLanes;
  /// From their last __syncwarp, and from their last shuffle or vote, which orders only reads.
  Fact met{};
  Fact shuffled{};
  /// Each knows of its own cp.async up to then.
  Instant copies_until = 0;
};

/// The views of a warp's lanes, and how what the warp does by itself changes them.
class WarpOrder {
 public:
  /// `threads` are the lanes that exist.
  void start(AgentGroup block, uint32_t index, LaneMask threads, const Knowledge& known);

  [[nodiscard]] const std::vector<View>& views() const { return views_; }
  [[nodiscard]] const View& view_of(uint32_t lane) const {
    return *std::ranges::find_if(
        views_, [lane](const View& view) { return (view.lanes & lane_bit(lane)) != 0; });
  }
  /// An access that is older must not stand for a new one, since facts may tell the two apart.
  [[nodiscard]] Instant epoch() const { return epoch_; }
  [[nodiscard]] LaneMask threads() const { return threads_; }

  /// Calls `visit(view, lanes)` for all of the lanes. `in_order` goes from the lowest up, as an
  /// atomic does.
  template <class Visit>
  void visit_views(LaneMask lanes, bool in_order, Visit visit) const {
    while (lanes != 0) {
      const View& view = view_of(lowest(lanes));
      const LaneMask own =
          lanes & (in_order ? first_lanes(lowest(lanes & ~view.lanes)) : view.lanes);
      visit(view, own);
      lanes &= ~own;
    }
  }
  /// Calls `change` with views that have just these lanes.
  template <class Change>
  void change_views(LaneMask lanes, Change change) {
    for (size_t i = 0, count = views_.size(); i < count; ++i) {
      const LaneMask own = views_[i].lanes & lanes;
      if (own == 0) continue;
      if (own != views_[i].lanes) {
        views_.push_back(views_[i]);
        views_.back().lanes &= ~own;
        views_[i].lanes = own;
      }
      change(views_[i]);
    }
  }

  void meet(LaneMask lanes, Instant now);
  void shuffle(LaneMask lanes, Instant now);
  /// `barrier` is the instant of the block's last, here and below.
  void fence(LaneMask lanes, bool whole_device, Instant barrier, Instant now);
  /// Lets the lanes know what their relaxed reads have come by.
  void claim(LaneMask lanes);
  /// What the lanes pass on when they arrive somewhere. If that is `relaxed`, it is only what they
  /// have read or fenced.
  Awareness publish(LaneMask lanes, bool relaxed, Instant barrier, Instant now);
  void learn(LaneMask lanes, const Awareness& news);

  /// What the lanes bring to a barrier of the whole block, which itself speaks for their accesses.
  [[nodiscard]] Awareness bring(LaneMask live) const;
  void leave_barrier(const Awareness& gathered, Instant now);

  void commit(Token token, LaneMask lanes, Instant now);
  /// Until no more than `left` groups are pending.
  void await(Token token, LaneMask lanes, uint32_t left, bool reads_only);
  /// All cp.async of the lanes so far, for an mbarrier that they will arrive at.
  Fact copies_so_far(LaneMask lanes, Instant now);

 private:
  struct Commit {
    LaneMask lanes;
    Instant instant;
  };

  [[nodiscard]] Fact own_fact(LaneMask lanes, Instant now, bool reads_only) const {
    return {now, lanes | ~threads_, agent_of(kFirstWarp, index_), reads_only};
  }
  [[nodiscard]] Fact copies_fact(const View& view) const {
    return {view.copies_until, view.lanes, agent_of(kFirstCopier, index_)};
  }
  [[nodiscard]] Knowledge all_of(const View& view, Instant barrier, Instant now) const;
  void complete(Token token, const Commit& group, bool reads_only);

  AgentGroup block_ = 0;
  uint32_t index_ = 0;
  LaneMask threads_ = 0;
  Instant epoch_ = 0;
  std::vector<View> views_;
  /// By Token, the oldest first.
  std::array<std::vector<Commit>, 3> commits_;
};

}  // namespace warpsim
