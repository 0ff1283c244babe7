// The stock scheduler with the policy lrr or oldest_block, as a part for sm.scheduler_module.
#include <warpsim/parts.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace {

using warpsim::warp_bit;
using warpsim::WarpMask;

/// Warps take turns. One that is passed over while it lacks only its unit is owed a turn.
class Turns {
 public:
  uint32_t pick(WarpMask ready, WarpMask held_up) {
    if ((ready & owed_) != 0) {
      last_repaid_ = first_after(last_repaid_, ready & owed_);
      owed_ &= ~warp_bit(last_repaid_);
      return last_repaid_;
    }
    const uint32_t next = first_after(last_, ready);
    for (last_ = (last_ + 1) % kWarps; last_ != next; last_ = (last_ + 1) % kWarps)
      owed_ |= held_up & warp_bit(last_);
    return next;
  }

 private:
  static constexpr uint32_t kWarps = 64;

  static uint32_t first_after(uint32_t last, WarpMask warps) {
    const WarpMask later = warps & ~WarpMask{1} << last;
    return static_cast<uint32_t>(std::countr_zero(later != 0 ? later : warps));
  }

  WarpMask owed_ = 0;
  uint32_t last_ = kWarps - 1;
  uint32_t last_repaid_ = kWarps - 1;
};

class Scheduler final : public warpsim::SchedulerPart {
 public:
  static constexpr auto kParameters = std::to_array<warpsim::PartParameter>(
      {{"by_block", 0, 0, 1, "0 for lrr, and 1 for oldest_block"}});

  explicit Scheduler(const Setup& setup)
      : SchedulerPart(setup), by_block_(setup.part.parameter("by_block") != 0) {}

 private:
  /// Warps that take turns among themselves.
  struct Group {
    uint64_t block = 0;
    WarpMask warps = 0;
    Turns turns{};
  };

  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    if (request.kind == Request::Kind::kSlot) {
      Group& first = *std::ranges::find_if(
          groups_, [&request](const Group& group) { return (group.warps & request.ready) != 0; });
      request.warp = first.turns.pick(request.ready & first.warps, request.held_up & first.warps);
    } else if (request.kind == Request::Kind::kReset) {
      groups_.clear();
    } else if (request.kind == Request::Kind::kWarpStarted) {
      if (groups_.empty() || (by_block_ && groups_.back().block != request.block))
        groups_.push_back({request.block});
      groups_.back().warps |= warp_bit(request.warp);
    } else if (request.kind == Request::Kind::kWarpEnded && by_block_) {
      for (Group& group : groups_) group.warps &= ~warp_bit(request.warp);
      std::erase_if(groups_, [](const Group& group) { return group.warps == 0; });
    }
    return tlm::TLM_COMPLETED;
  }

  bool by_block_;
  /// The oldest first.
  std::vector<Group> groups_;
};

}  // namespace

WARPSIM_EXPORT_PART(SchedulerPart, Scheduler)
