#include <warpsim/warp_policy.h>

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

using warpsim::InstructionInfo;
using warpsim::warp_bit;
using warpsim::WarpMask;

/// Cache-conscious scheduling, after Rogers, O'Connor and Aamodt (MICRO 2012).
///
/// A warp that misses on a line which it had itself, and lost, would have hit with L1 to itself. It
/// then claims the shares of several warps, and its claim fades with time. Claims are granted
/// largest first, and warps for which no share is left may not load. Otherwise it is gto.
///
/// Holding warps back saves misses on lost lines, but leaves the other misses fewer warps to hide
/// behind. So a claim is in proportion to how far the first kind outnumbers the second.
class CacheConscious final : public warpsim::WarpPolicy {
 public:
  static constexpr auto kParameters = std::to_array<warpsim::PartParameter>({
      {"victim_tags", 32, 1, 1024, "Replaced lines that it remembers for each warp"},
      {"throttle", 16, 0, 1024, "Shares that a warp claims when every miss is of a lost line"},
      {"fade_cycles", 256, 1, 1000000, "In which a claim falls by one share"},
  });
  static constexpr auto kCounters = std::to_array<warpsim::PartCounter>({
      {"lost_lines", "requests", "Missed on a line that the same warp had brought in"},
  });
  static constexpr auto kSignals = std::to_array<warpsim::PartSignal>({{"loading_warps", 7}});

  explicit CacheConscious(const Setup& setup)
      : view_(setup.view),
        victim_tags_(setup.part.parameter("victim_tags")),
        throttle_(setup.part.parameter("throttle")),
        share_(setup.part.parameter("fade_cycles")),
        lost_lines_(setup.part.counter("lost_lines")),
        loading_warps_(setup.part.signal("loading_warps")) {}

  uint32_t pick(WarpMask ready, WarpMask /*held_up*/) override {
    if ((ready & warp_bit(greedy_)) == 0 || !greedy_lives_) {
      greedy_ = *std::ranges::find_if(
          by_age_, [ready](uint32_t warp) { return (ready & warp_bit(warp)) != 0; });
      greedy_lives_ = true;
    }
    return greedy_;
  }

  void on_start(uint32_t warp, uint64_t /*block*/) override {
    warps_[warp] = {};
    by_age_.push_back(warp);
    grant_claims();
  }

  void on_end(uint32_t warp) override {
    std::erase(by_age_, warp);
    std::erase_if(owners_, [warp](const auto& entry) { return entry.second == warp; });
    greedy_lives_ = greedy_lives_ && greedy_ != warp;
    grant_claims();
  }

  // A warp at a barrier gives up its claim, or those that it waits for might never get there.
  void on_long_wait(uint32_t warp, LongWait wait) override {
    warps_[warp].at_barrier = wait == LongWait::kBarrier;
    grant_claims();
  }

  void on_next_instruction(uint32_t warp) override {
    using enum InstructionInfo::Space;
    const InstructionInfo next = view_.next_instruction(warp);
    warps_[warp].loads_next = next.kind == InstructionInfo::Kind::kLoad && next.space != kShared &&
                              next.space != kConstant;
    grant_claims();
  }

  void on_cache_access(uint32_t warp, const warpsim::CacheAccess& access, bool hit) override {
    if (warp == kOtherWarp || hit) return;
    const bool lost = std::erase(warps_[warp].victims, access.line) != 0;
    owners_.try_emplace(access.line, warp);
    excess_ += ((lost ? 1 : -1) - excess_) / kMissesAveraged;
    if (!lost) return;
    lost_lines_.add();
    const auto claim =
        static_cast<uint64_t>(std::max(excess_, 0.0) * throttle_ * static_cast<double>(share_));
    warps_[warp].claims_until = std::max(warps_[warp].claims_until, view_.cycle() + claim);
    grant_claims();
  }

  void on_eviction(uint64_t line) override {
    const auto owner = owners_.extract(line);
    if (owner.empty()) return;
    std::deque<uint64_t>& victims = warps_[owner.mapped()].victims;
    victims.push_back(line);
    if (victims.size() > victim_tags_) victims.pop_front();
  }

 private:
  static constexpr double kMissesAveraged = 256;

  struct Warp {
    std::deque<uint64_t> victims;
    uint64_t claims_until = 0;
    bool at_barrier = false;
    bool loads_next = false;
  };

  /// A claim is counted in the cycles that it takes to fade. Each warp brings one share.
  void grant_claims() {
    const uint64_t now = view_.cycle();
    const auto claim_of = [this, now](uint32_t warp) {
      return share_ + std::max(warps_[warp].claims_until, now) - now;
    };
    by_claim_ = by_age_;
    std::erase_if(by_claim_, [this](uint32_t warp) { return warps_[warp].at_barrier; });
    std::ranges::stable_sort(by_claim_, std::greater(), claim_of);
    WarpMask held_back = 0;
    uint64_t granted = 0;
    uint32_t loading = 0;
    for (const uint32_t warp : by_claim_) {
      const bool may_load = granted < share_ * by_claim_.size();
      granted += claim_of(warp);
      loading += may_load ? 1 : 0;
      if (!may_load && warps_[warp].loads_next) held_back |= warp_bit(warp);
    }
    set_eligible(~held_back);
    loading_warps_.set(loading);
  }

  const View& view_;
  uint32_t victim_tags_;
  uint32_t throttle_;
  uint64_t share_;
  warpsim::Part::Counter lost_lines_;
  warpsim::Part::Signal loading_warps_;

  std::array<Warp, 64> warps_;
  std::vector<uint32_t> by_age_;
  std::vector<uint32_t> by_claim_;
  uint32_t greedy_ = 0;
  bool greedy_lives_ = false;
  /// Of the lines in L1 that its own warps brought in.
  std::unordered_map<uint64_t, uint32_t> owners_;
  /// Among recent misses, the share of lost lines less that of the others.
  double excess_ = 0;
};

WARPSIM_EXPORT_PART(WarpPolicy, CacheConscious)
