// One library with a part of every kind.
#include <warpsim/block_placement.h>
#include <warpsim/cache_policy.h>
#include <warpsim/chip_observer.h>
#include <warpsim/dram_scheduler.h>
#include <warpsim/prefetcher.h>
#include <warpsim/warp_policy.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "script.h"

namespace warpsim::test {

class ScriptedPlacement final : public BlockPlacement, public Scripted {
 public:
  explicit ScriptedPlacement(const Setup& setup) : Scripted(setup.part), sms_(setup.sms) {}

  uint32_t place(const Block& block, std::span<const Room> rooms, uint64_t /*cycle*/) override {
    require(!rooms.empty() && block.index < block.blocks_in_grid, "a block and a room");
    switch (enter()) {
      case kRandom:
        return !block.must_start && below(3) == 0 ? kWait : rooms[below(rooms.size())].sm;
      case kAnswersOutOfRange:
        return sms_;
      case kBreaksOtherRule:
        return kWait;
      default:
        return rooms.front().sm;
    }
  }

 private:
  uint32_t sms_;
};

class ScriptedDram final : public DramScheduler, public Scripted {
 public:
  explicit ScriptedDram(const Setup& setup) : Scripted(setup.part), banks_(setup.banks) {}

  size_t pick(std::span<const Request> queue, uint64_t now) override {
    require(std::ranges::is_sorted(queue, {}, &Request::arrival), "the oldest first");
    for (const Request& request : queue)
      require(request.arrival <= now && request.start >= now && request.bank < banks_, "sense");
    const Conduct conduct = enter();
    if (conduct == kRandom) return below(queue.size());
    if (conduct != kStock) return queue.size();
    const auto first_ready = std::ranges::min_element(queue, {}, [](const Request& request) {
      return std::pair(!request.row_open, request.start);
    });
    return static_cast<size_t>(first_ready - queue.begin());
  }

 private:
  uint32_t banks_;
};

/// It keeps its own copy of the tags, which the cache's must match.
class ScriptedCache final : public CachePolicy, public Scripted {
 public:
  explicit ScriptedCache(const Setup& setup)
      : Scripted(setup.part), sets_(setup.sets), ways_(setup.ways) {}

  bool bypass(const CacheAccess& /*access*/, uint32_t /*set*/) override {
    return enter() == kRandom && below(3) == 0;
  }

  uint32_t victim(uint32_t set, std::span<const Candidate> candidates) override {
    for (const Candidate& held : candidates)
      require(lines_.at({set, held.way}) == held.line, "a line that was inserted");
    const Conduct conduct = enter();
    if (conduct == kRandom) return candidates[below(candidates.size())].way;
    return conduct == kStock ? CachePolicy::victim(set, candidates) : ways_;
  }

  void on_insert(const CacheAccess& access, uint32_t set, uint32_t way) override {
    require(set < sets_ && way < ways_, "a way of the cache");
    enter();
    lines_[{set, way}] = access.line;
  }

  void on_reuse(const CacheAccess& access, uint32_t set, uint32_t way) override {
    require(lines_.at({set, way}) == access.line, "the line that was inserted");
  }

 private:
  uint32_t sets_;
  uint32_t ways_;
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> lines_;
};

class ScriptedPrefetcher final : public Prefetcher, public Scripted {
 public:
  explicit ScriptedPrefetcher(const Setup& setup) : Scripted(setup.part) {}

  void on_access(const CacheAccess& access, Outcome /*outcome*/,
                 std::vector<uint64_t>& lines) override {
    require(lines.empty(), "an empty list");
    const Conduct conduct = enter();
    if (conduct == kAnswersOutOfRange) lines.resize(kMostLines + 1);
    if (conduct != kRandom) return;
    // Nearby, outside any allocation, and anywhere at all.
    lines = {access.line + below(16) - 8, access.line + below(10000), ~uint64_t{0} >> below(64)};
  }
};

/// Its stock conduct is that of gto.
class ScriptedWarps final : public WarpPolicy, public Scripted {
 public:
  static constexpr auto kCounters = std::to_array<PartCounter>({
      {"calls", "calls", "Of pick"},
      {"foreseen", "lookups", "By its own warps, of a load that was their next instruction"},
      {"unforeseen", "lookups", "Their others"},
  });

  explicit ScriptedWarps(const Setup& setup)
      : Scripted(setup.part),
        view_(setup.view),
        foreseen_(setup.part.counter("foreseen")),
        unforeseen_(setup.part.counter("unforeseen")) {}

  uint32_t pick(WarpMask ready, WarpMask /*held_up*/) override {
    require((ready & ~announced_) == 0, "ready warps whose instruction is known");
    require(view_.cycle() >= std::exchange(next_slot_, view_.cycle() + 1), "one pick a cycle");
    conduct_ = enter();
    if (conduct_ == kAnswersOutOfRange) return 64;
    if (conduct_ == kRandom) {
      // The cycle is part of the choice, so that a test finds one that depends on the host.
      const auto from = static_cast<int>((below(64) + view_.cycle()) % 64);
      greedy_ = std::rotl(warp_bit(static_cast<uint32_t>(std::countr_zero(std::rotr(ready, from)))),
                          from);
    }
    for (auto oldest = by_age_.begin(); (greedy_ & ready) == 0; ++oldest)
      greedy_ = warp_bit(*oldest);
    announced_ &= ~greedy_;
    return static_cast<uint32_t>(std::countr_zero(greedy_));
  }

  void on_start(uint32_t warp, uint64_t /*block*/) override {
    by_age_.push_back(warp);
    note(warp, true);
  }
  void on_end(uint32_t warp) override {
    std::erase(by_age_, warp);
    greedy_ &= ~warp_bit(warp);
    note(warp, false);
  }
  void on_long_wait(uint32_t warp, LongWait wait) override {
    note(warp, wait != LongWait::kBarrier);
  }
  void on_next_instruction(uint32_t warp) override {
    announced_ |= warp_bit(warp);
    const InstructionInfo next = view_.next_instruction(warp);
    if (next.kind == InstructionInfo::Kind::kLoad) loads_[warp].insert(next.pc);
  }

  void on_cache_access(uint32_t warp, const CacheAccess& access, bool /*hit*/) override {
    require(warp == kOtherWarp || access.pc != CacheAccess::kUnknown, "the pc of its own load");
    if (warp != kOtherWarp) (loads_[warp].contains(access.pc) ? foreseen_ : unforeseen_).add();
    require(access.cycle == view_.cycle(), "the present cycle");
    if (conduct_ == kBreaksOtherRule) set_eligible(0);
    choose_eligible();
  }
  void on_eviction(uint64_t /*line*/) override { choose_eligible(); }

 private:
  void note(uint32_t warp, bool runs) {
    running_ = runs ? running_ | warp_bit(warp) : running_ & ~warp_bit(warp);
    choose_eligible();
  }

  void choose_eligible() {
    if (conduct_ != kRandom) return;
    const WarpMask some = running_ & (below(1U << 31) ^ view_.cycle());
    set_eligible(some != 0 ? some : running_);
  }

  const View& view_;
  Part::Counter foreseen_;
  Part::Counter unforeseen_;
  Conduct conduct_ = kStock;
  std::vector<uint32_t> by_age_;
  WarpMask greedy_ = 0;
  uint64_t next_slot_ = 0;
  WarpMask running_ = 0;
  WarpMask announced_ = 0;
  /// By warp, the pcs of the loads that were announced.
  std::map<uint32_t, std::set<uint32_t>> loads_;
};

/// Its counter `digest` depends on all that it is told, and on the order.
class ScriptedObserver final : public ChipObserver, public Scripted {
 public:
  static constexpr auto kCounters = std::to_array<PartCounter>({
      {"calls", "calls", "Of on_issue"},
      {"thread_instructions", "instructions", "Enabled lanes"},
      {"global_bytes", "bytes", "That lanes asked for"},
      {"address_sum", "bytes", "Of the global lanes"},
      {"l1_hits", "lookups", "That hit"},
      {"l2_misses", "lookups", "That missed"},
      {"digest", "none", "Of all events"},
  });

  explicit ScriptedObserver(const Setup& setup) : Scripted(setup.part), part_(setup.part) {}

  void on_grid_start(const Grid& grid, uint64_t /*cycle*/) override { grids_.insert(grid.number); }

  void on_issue(const Issue& issue) override {
    enter();
    require(grids_.contains(issue.warp.grid) && !issue.text.empty(), "a grid and a text");
    require(issue.text.find("bra") == std::string::npos ||
                issue.instruction.kind == InstructionInfo::Kind::kBranch,
            "the kind");
    require(std::exchange(last_cycle_, issue.cycle) <= issue.cycle, "issues in order");
    part_.counter("thread_instructions").add(static_cast<uint64_t>(std::popcount(issue.enabled)));
    mix(issue.cycle ^ issue.id << 20);
  }

  void on_access(const Access& access) override {
    for (uint32_t lane = 0; lane < access.addresses.size(); ++lane) {
      mix(access.addresses[lane] ^ access.id);
      if ((access.lanes >> lane & 1) == 0 ||
          access.instruction.space != InstructionInfo::Space::kGlobal)
        continue;
      part_.counter("global_bytes").add(access.bytes_per_lane);
      part_.counter("address_sum").add(access.addresses[lane]);
    }
  }

  void on_lookup(const Lookup& lookup) override {
    if (lookup.cache == "l1" && lookup.hit) part_.counter("l1_hits").add();
    if (lookup.cache == "l2" && !lookup.hit) part_.counter("l2_misses").add();
    mix(lookup.cycle ^ lookup.address << 20 ^ lookup.number);
  }

  void on_grid_end(const Grid& grid, uint64_t /*cycle*/) override {
    require(grids_.erase(grid.number) == 1, "a grid that started");
    part_.counter("digest").add(digest_ >> 32);
  }

 private:
  void mix(uint64_t value) { digest_ = (digest_ ^ value) * 0x9e3779b97f4a7c15 + 1; }

  Part& part_;
  std::set<uint64_t> grids_;
  uint64_t last_cycle_ = 0;
  uint64_t digest_ = 0;
};

}  // namespace warpsim::test

WARPSIM_EXPORT_PART(BlockPlacement, warpsim::test::ScriptedPlacement)
WARPSIM_EXPORT_PART(DramScheduler, warpsim::test::ScriptedDram)
WARPSIM_EXPORT_PART(ChipObserver, warpsim::test::ScriptedObserver)
WARPSIM_EXPORT_PART(CachePolicy, warpsim::test::ScriptedCache)
WARPSIM_EXPORT_PART(Prefetcher, warpsim::test::ScriptedPrefetcher)
WARPSIM_EXPORT_PART(WarpPolicy, warpsim::test::ScriptedWarps)
