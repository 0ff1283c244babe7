// One library with a part of every kind.
#include <warpsim/block_placement.h>
#include <warpsim/chip_observer.h>
#include <warpsim/dram_scheduler.h>

#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <utility>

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
