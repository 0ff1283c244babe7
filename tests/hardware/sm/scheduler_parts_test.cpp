// The scheduler's small classes, each against the plainest way to do its job.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "hardware/sm/scheduler/busy_ports.h"
#include "hardware/sm/scheduler/policies/oldest_block.h"

namespace warpsim::test {
namespace {

TEST(BusyPorts, AreThoseWhoseFreeCycleIsStillToCome) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    BusyPorts ports;
    std::array<Cycle, kPortCount> free_cycles{};
    Cycle now = 100;
    for (int step = 0; step < 2000; ++step) {
      ports.advance_to(now += random() % (random() % 8 == 0 ? 40 : 3));
      PortMask busy = 0;
      for (uint32_t port = 0; port < kPortCount; ++port)
        busy |= free_cycles[port] > now ? 1U << port : 0;
      ASSERT_EQ(ports.busy(), busy) << "seed " << seed << ", step " << step;

      const auto port = static_cast<uint32_t>(random() % kPortCount);
      const Cycle end = random() % 16 == 0 ? kNever : now - 2 + random() % 14;
      free_cycles[port] <= now ? ports.hold(port, end) : ports.set_free_cycle(port, end);
      free_cycles[port] = end;
      ASSERT_EQ(ports.free_cycle(1U << port), end);
    }
  }
}

TEST(NextInTurn, GoesRoundFromEveryWarp) {
  for (uint32_t last = 0; last < kMaxWarpsPerScheduler; ++last) {
    EXPECT_EQ(next_in_turn(warp_bit(last), last), last);
    EXPECT_EQ(next_in_turn(~WarpMask{0}, last), (last + 1) % kMaxWarpsPerScheduler);
    EXPECT_EQ(next_in_turn(warp_bit(5) | warp_bit(40), last), last >= 5 && last < 40 ? 40U : 5U);
  }
}

TEST(OldestBlock, PicksAsAListOfBlocksByAgeDoes) {
  struct AgedBlock {
    uint64_t index = 0;
    WarpMask warps = 0;
    RoundRobin turns{};
  };
  for (uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    OldestBlock policy({});
    std::vector<AgedBlock> by_age;
    WarpMask live = 0;
    const auto any_of = [&random](WarpMask warps) {
      return next_in_turn(warps, low_word(random()) % kMaxWarpsPerScheduler);
    };
    for (int step = 0; step < 2000; ++step) {
      // It fills up and then empties, in turns.
      if (live == 0 || (live != ~WarpMask{0} && random() % 8 < (step / 400 % 2 == 0 ? 6U : 2U))) {
        const uint32_t warp = any_of(~live);
        const uint64_t block = random() % (2 + seed % 2 * 1000);
        if (by_age.empty() || by_age.back().index != block) by_age.push_back({block});
        by_age.back().warps |= warp_bit(warp);
        live |= warp_bit(warp);
        policy.on_start(warp, block);
      } else {
        const uint32_t warp = any_of(live);
        live &= ~warp_bit(warp);
        for (AgedBlock& block : by_age) block.warps &= live;
        std::erase_if(by_age, [](const AgedBlock& block) { return block.warps == 0; });
        policy.on_end(warp);
      }
      const WarpMask ready = live & random() & random();
      if (ready == 0) continue;
      const WarpMask held_up = live & ~ready & random();
      AgedBlock& oldest = *std::ranges::find_if(
          by_age, [ready](const AgedBlock& block) { return (block.warps & ready) != 0; });
      ASSERT_EQ(policy.pick(ready, held_up),
                oldest.turns.pick(ready & oldest.warps, held_up & oldest.warps))
          << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
}  // namespace warpsim::test
