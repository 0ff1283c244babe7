// One library with a part of every kind.
#include <warpsim/block_placement.h>
#include <warpsim/dram_scheduler.h>

#include <algorithm>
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

}  // namespace warpsim::test

WARPSIM_EXPORT_PART(BlockPlacement, warpsim::test::ScriptedPlacement)
WARPSIM_EXPORT_PART(DramScheduler, warpsim::test::ScriptedDram)
