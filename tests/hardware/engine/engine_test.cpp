#include "hardware/engine/engine.h"

#include <deque>
#include <random>
#include <set>
#include <thread>

#include "hardware/engine/link.h"
#include "harness/module_bench.h"
#include "harness/seeds.h"
#include "support/divisor.h"
#include "support/returning.h"
#include "support/ring.h"

namespace warpsim::test {
namespace {

using Clocks = ModuleBench;
using DomainStage = ClockDomain::Stage;

struct NumberedMessage {
  Cycle cycle = 0;
  uint32_t number = 0;
};

/// Notes the cycles in which its messages are due, and checks that it is woken in each.
struct Listener {
  explicit Listener(ClockDomain& domain)
      : ticker(domain, [this](Cycle cycle) {
          while (inbox.next_cycle() <= cycle)
            EXPECT_EQ(heard.emplace_back(inbox.pop().cycle), cycle);
          return inbox.next_cycle();
        }) {}

  Ticker ticker;
  Inbox<NumberedMessage> inbox{ticker};
  std::vector<Cycle> heard;
};

/// Sends messages at uneven intervals until cycle 400, each dated `delay` ahead.
struct Talker {
  Talker(ClockDomain& domain, Listener& listener, Cycle delay)
      : link(domain), ticker(domain, [this, &listener, delay](Cycle cycle) {
          link.send(listener.inbox, {said.emplace_back(cycle + delay)}, 0);
          return cycle < 400 ? cycle + 1 + cycle % 7 : kNever;
        }) {
    ticker.wake_at(1);
  }

  Link<NumberedMessage> link;
  Ticker ticker;
  std::vector<Cycle> said;
};

/// Works in every cycle from 1 to 400.
struct BusyMember {
  BusyMember(ClockDomain& domain, const Clock& clock)
      : ticker(domain, [this, &clock](Cycle cycle) {
          furthest_ahead = std::max(furthest_ahead, cycle - clock.now());
          return (last = cycle) < 400 ? cycle + 1 : kNever;
        }) {
    ticker.wake_at(1);
  }

  Ticker ticker;
  Cycle last = 0;
  /// Of SystemC time.
  Cycle furthest_ahead = 0;
};

TEST_F(Clocks, ADomainRunsAheadForOneWindowAndSleepsBetweenEvents) {
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 10, .talks_within_sides = true});
  ClockDomain ahead(engine, DomainStage::kFront);
  std::vector<std::pair<Cycle, Cycle>> ticks;
  const std::vector<Cycle> wanted{5, 14, 15, 1000, kNever};
  Ticker ticker(ahead, [&](Cycle cycle) {
    ticks.emplace_back(cycle, engine.clock().now());
    return wanted[ticks.size()];
  });
  ticker.wake_at(wanted[0]);
  run_until(2000);
  EXPECT_EQ(ticks, (decltype(ticks){{5, 5}, {14, 5}, {15, 15}, {1000, 1000}}));
}

TEST_F(Clocks, AnEventForACycleAlreadySimulatedIsAnError) {
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 10});
  ClockDomain ahead(engine, DomainStage::kFront);
  Ticker ticker(ahead, [](Cycle cycle) { return cycle == 1 ? 9 : kNever; });
  ticker.wake_at(1);
  run_until(2);
  EXPECT_THROW(ticker.wake_at(5), sc_core::sc_report);
}

TEST_F(Clocks, MembersRunInTheOrderTheyWereBuiltHoweverManyAndHoweverLongTheWindow) {
  constexpr Cycle kMembers = 150;
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 1000});
  ClockDomain domain(engine, DomainStage::kFront);
  using Ticks = std::vector<std::pair<Cycle, Cycle>>;
  Ticks ticks;
  Ticks expected;
  std::deque<Ticker> members;
  for (Cycle member = 0; member < kMembers; ++member) {
    const Cycle period = 1 + member % 70;
    // A member may be called when nothing is due.
    members.emplace_back(domain, [&ticks, member, period, due = period](Cycle cycle) mutable {
      if (cycle < due) return due;
      ticks.emplace_back(cycle, member);
      return due = cycle + period < 300 ? cycle + period : kNever;
    });
    members.back().wake_at(period);
    for (Cycle cycle = period; cycle < 300; cycle += period) expected.emplace_back(cycle, member);
  }
  run_until(400);
  std::sort(expected.begin(), expected.end());
  EXPECT_EQ(ticks, expected);
}

TEST_F(Clocks, AnyOfManyMembersCanWakeAnyOtherInTheSameCycleOrFarOff) {
  constexpr size_t kMembers = 100;
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 50});
  ClockDomain domain(engine, DomainStage::kFront);
  std::seed_seq seed{3};
  std::mt19937 random(seed);
  std::deque<Ticker> members;
  // One baton goes round.
  size_t holder = 0;
  Cycle due = 1;
  size_t passes_left = 2000;
  for (size_t member = 0; member < kMembers; ++member) {
    members.emplace_back(domain, [&, member](Cycle cycle) {
      if (member != holder || passes_left == 0) return kNever;
      if (cycle < due) return due;
      EXPECT_EQ(cycle, due);
      --passes_left;
      holder = random() % kMembers;
      due = cycle + std::array<Cycle, 6>{0, 1, 63, 64, 65, 300}[random() % 6];
      members[holder].wake_at(due);
      return kNever;
    });
  }
  members[holder].wake_at(due);
  run_until(1000000);
  EXPECT_EQ(passes_left, 0);
}

TEST_F(Clocks, TheTwoSidesRunTwoLookaheadsAtATimeAndMissNothingFromEachOther) {
  constexpr uint32_t kLookAhead = 10;
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = kLookAhead});
  ClockDomain front(engine, DomainStage::kFront);
  ClockDomain back(engine, DomainStage::kBack);
  BusyMember busy_front(front, engine.clock());
  BusyMember busy_back(back, engine.clock());
  Listener in_front(front);
  Listener in_back(back);
  Talker forwards(back, in_front, kLookAhead);
  Talker backwards(front, in_back, kLookAhead);
  run_until(800);
  EXPECT_EQ(in_front.heard, forwards.said);
  EXPECT_EQ(in_back.heard, backwards.said);
  EXPECT_EQ(busy_front.furthest_ahead, 2 * kLookAhead - 1);
  EXPECT_EQ(busy_back.furthest_ahead, 2 * kLookAhead - 1);
}

TEST_F(Clocks, DomainsOfOneSideThatTalkRunOneLookaheadAtATime) {
  constexpr uint32_t kLookAhead = 10;
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = kLookAhead, .talks_within_sides = true});
  ClockDomain middle(engine, DomainStage::kMiddle);
  ClockDomain back(engine, DomainStage::kBack);
  BusyMember busy(middle, engine.clock());
  Listener listener(middle);
  Talker talker(back, listener, kLookAhead);
  run_until(800);
  EXPECT_EQ(listener.heard, talker.said);
  EXPECT_EQ(busy.furthest_ahead, kLookAhead - 1);
}

TEST_F(Clocks, AStageBehindTheFrontReachesALaterOneWithoutDelay) {
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 10});
  // Their order is that of their stages, and not that in which they are built.
  ClockDomain back(engine, DomainStage::kBack);
  ClockDomain middle(engine, DomainStage::kMiddle);
  ClockDomain dispatch(engine, DomainStage::kDispatch);
  BusyMember busy_back(back, engine.clock());
  BusyMember busy_middle(middle, engine.clock());
  Listener in_back(back);
  Listener in_middle(middle);
  Talker to_back(middle, in_back, 0);
  Talker to_middle(dispatch, in_middle, 0);
  run_until(800);
  EXPECT_EQ(in_back.heard, to_back.said);
  EXPECT_EQ(in_middle.heard, to_middle.said);
}

TEST_F(Clocks, ABackInStepIsNeverAheadOfSystemcTime) {
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 10, .back_in_step = true});
  ClockDomain front(engine, DomainStage::kFront);
  ClockDomain back(engine, DomainStage::kBack);
  BusyMember busy_front(front, engine.clock());
  BusyMember busy_back(back, engine.clock());
  run_until(800);
  EXPECT_EQ(busy_front.furthest_ahead, 9);
  EXPECT_EQ(busy_back.furthest_ahead, 0);
}

TEST_F(Clocks, TheBarrierStageFindsEveryDomainJustBeforeItsOwnCycle) {
  Engine engine("ahead", Clock(1000), {.lookahead_cycles = 10});
  ClockDomain front(engine, DomainStage::kFront);
  ClockDomain back(engine, DomainStage::kBack);
  ClockDomain barrier(engine, DomainStage::kBarrier);
  BusyMember busy_front(front, engine.clock());
  BusyMember busy_back(back, engine.clock());
  std::vector<Cycle> looks;
  Ticker supervisor(barrier, [&](Cycle cycle) {
    EXPECT_EQ(busy_front.last, cycle - 1);
    EXPECT_EQ(busy_back.last, cycle - 1);
    looks.push_back(cycle);
    return cycle < 100 ? 2 * cycle + 1 : kNever;
  });
  supervisor.wake_at(2);
  run_until(800);
  EXPECT_THAT(looks, testing::ElementsAre(2, 5, 11, 23, 47, 95, 191));
}

TEST_F(Clocks, PinnedDomainsRunInOrderOnTheThreadOfSystemc) {
  Workers workers({4});
  Engine engine("ahead", Clock(1000),
                {.lookahead_cycles = 1, .talks_within_sides = true, .workers = &workers});
  std::deque<ClockDomain> domains;
  std::deque<Ticker> members;
  std::vector<size_t> order;
  for (size_t i = 0; i < 8; ++i) {
    ClockDomain& domain = domains.emplace_back(engine, DomainStage::kFront);
    const bool pinned = i % 2 == 1;
    if (pinned) domain.pin();
    members.emplace_back(domain,
                         [&order, i, pinned, own = std::this_thread::get_id()](Cycle cycle) {
                           if (pinned) {
                             EXPECT_EQ(std::this_thread::get_id(), own);
                             order.push_back(i);
                           }
                           return cycle < 500 ? cycle + 1 : kNever;
                         });
    members.back().wake_at(1);
  }
  run_until(1000);
  ASSERT_EQ(order.size(), 4 * 500);
  for (size_t i = 0; i < order.size(); ++i) ASSERT_EQ(order[i], 2 * (i % 4) + 1);
}

using Inboxes = ModuleBench;

TEST_F(Inboxes, GiveMessagesInTheOrderOfAStableSortByCycleAndRank) {
  Ticker owner(domain_, [](Cycle /*cycle*/) { return kNever; });
  Inbox<NumberedMessage> inbox(owner);
  for (uint32_t seed = 0; seed < random_kernel_count(12); ++seed) {
    std::mt19937 random(seed);
    const auto below = [&random](uint64_t limit) { return low_word(random() % limit); };
    // From all in order to all at random, and from single messages to long batches.
    const uint32_t spread = std::array{1U, 4U, 1000U}[seed % 3];
    const uint32_t ranks = std::array{1U, 5U}[seed % 2];
    // Equal keys keep their order in it.
    std::multimap<std::pair<Cycle, uint32_t>, uint32_t> expected;
    uint32_t posted = 0;
    for (int round = 0; round <= 60; ++round) {
      for (uint32_t count = below(1U << below(10)); count > 0; --count, ++posted) {
        const std::pair<Cycle, uint32_t> key{posted / 8 + below(spread), below(ranks)};
        expected.emplace(key, posted);
        inbox.post({key.first, posted}, key.second);
      }
      for (size_t count = round == 60 ? expected.size() : below(expected.size() + 1); count > 0;
           --count) {
        ASSERT_EQ(inbox.next_cycle(), expected.begin()->first.first) << "seed " << seed;
        ASSERT_EQ(inbox.pop().number, expected.begin()->second) << "seed " << seed;
        expected.erase(expected.begin());
      }
    }
    EXPECT_EQ(inbox.next_cycle(), kNever);
  }
}

TEST(Divisor, AgreesWithDivisionAtEveryEdge) {
  constexpr uint64_t kTop = UINT64_MAX;
  for (const uint64_t by : std::initializer_list<uint64_t>{1, 2, 3, 6, 7, 128, 714, 1U << 31,
                                                           kTop / 3, kTop / 2 + 1, kTop}) {
    const Divisor divisor(by);
    for (const uint64_t multiple :
         {uint64_t{0}, by, kTop / by / by * by, kTop / by, kTop / 2 / by * by, kTop / by * by}) {
      for (const uint64_t dividend : {multiple - 1, multiple, multiple + 1}) {
        EXPECT_EQ(dividend / divisor, dividend / by) << dividend << " / " << by;
        EXPECT_EQ(dividend % divisor, dividend % by) << dividend << " % " << by;
      }
    }
  }
}

TEST(Divisor, AgreesWithDivisionForNumbersOfEverySize) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    std::mt19937_64 random(seed);
    for (int trial = 0; trial < 20000; ++trial) {
      const uint64_t by = std::max<uint64_t>(random() >> random() % 64, 1);
      const uint64_t dividend = (random() >> random() % 64) / by * by - random() % 2;
      ASSERT_EQ(dividend / Divisor(by), dividend / by) << dividend << " / " << by;
    }
  }
}

TEST(Returning, GivesBackEachOnceItsCycleHasCome) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    Returning returning;
    std::multiset<Cycle> lent;
    for (Cycle now = 0; now < 500; now += random() % 4) {
      returning.add(*lent.insert(now + random() % 50));
      if (random() % 8 != 0) continue;
      const size_t back = std::erase_if(lent, [now](Cycle cycle) { return cycle <= now; });
      ASSERT_EQ(returning.take(now), back) << "seed " << seed;
      ASSERT_EQ(returning.next_cycle(), lent.empty() ? kNever : *lent.begin()) << "seed " << seed;
    }
  }
}

TEST(TimedQueue, OrdersByCycleThenInsertion) {
  TimedQueue<char> queue;
  queue.push(0, '-');
  queue.pop();
  for (const auto& [cycle, value] :
       std::vector<std::pair<Cycle, char>>{{9, 'e'}, {4, 'b'}, {4, 'c'}, {4, 'd'}, {1, 'a'}}) {
    queue.push(cycle, value);
  }
  std::string order;
  while (queue.next_cycle() != kNever) order += queue.pop();
  EXPECT_EQ(order, "abcde");
}

}  // namespace
}  // namespace warpsim::test
