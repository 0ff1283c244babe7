#include "protocol/clock.h"

#include "protocol/ring.h"
#include "support/module_bench.h"

namespace warpsim::test {
namespace {

using Clocks = ModuleBench;

TEST_F(Clocks, ADomainRunsAheadForOneWindowAndSleepsBetweenEvents) {
  ClockDomain ahead("ahead", Clock(1000), 10);
  std::vector<std::pair<Cycle, Cycle>> ticks;
  const std::vector<Cycle> wanted{5, 14, 15, 1000, kNever};
  Ticker ticker(ahead, [&](Cycle cycle) {
    ticks.emplace_back(cycle, ahead.clock().now());
    return wanted[ticks.size()];
  });
  ticker.wake_at(wanted[0]);
  run_until(2000);
  EXPECT_EQ(ticks, (decltype(ticks){{5, 5}, {14, 5}, {15, 15}, {1000, 1000}}));
}

TEST_F(Clocks, AnEventForACycleAlreadySimulatedIsAnError) {
  ClockDomain ahead("ahead", Clock(1000), 10);
  Ticker ticker(ahead, [](Cycle cycle) { return cycle == 1 ? 9 : kNever; });
  ticker.wake_at(1);
  run_until(2);
  EXPECT_THROW(ticker.wake_at(5), sc_core::sc_report);
}

TEST(TimedQueue, OrdersByCycleThenRankThenInsertion) {
  TimedQueue<char> queue;
  queue.push(0, '-');
  queue.pop();
  for (const auto& [cycle, rank, value] : std::vector<std::tuple<Cycle, uint32_t, char>>{
           {9, 0, 'e'}, {4, 2, 'c'}, {4, 1, 'b'}, {4, 2, 'd'}, {1, 7, 'a'}}) {
    queue.push(cycle, value, rank);
  }
  std::string order;
  while (queue.next_cycle() != kNever) order += queue.pop();
  EXPECT_EQ(order, "abcde");
}

}  // namespace
}  // namespace warpsim::test
