#include <gmock/gmock.h>
#include <map>
#include <random>

#include "check/memory/shadow.h"

// The checker's clocks and shadow pages, each beside the plainest way of doing the same.
namespace warpsim::test {
namespace {

TEST(Knowledge, AnswersAsATableOfAllFactsDoes) {
  using Table = std::multimap<AgentGroup, Fact>;
  std::mt19937 random(1);
  const auto any_group = [&random] {
    return (AgentGroup{random() % 2} << 32) + AgentGroup{random() % 6} * 5;
  };
  const auto any_agent = [&random] {
    return std::array{kEveryone, kFirstWarp, agent_of(kFirstWarp, 1), kFirstCopier}[random() % 4];
  };
  for (int round = 0; round < 20; ++round) {
    std::vector<std::pair<Knowledge, Table>> clocks(5);
    for (int step = 0; step < 30; ++step) {
      auto& [knowledge, table] = clocks[random() % clocks.size()];
      const auto other = clocks[random() % clocks.size()];
      const Agent agent = any_agent();
      const Fact fact{1 + random() % 20, agent == kEveryone ? kAllLanes : low_word(random()), agent,
                      agent != kEveryone && random() % 3 == 0};
      const AgentGroup group = any_group();
      knowledge.add(group, {fact});
      table.emplace(group, fact);
      if (random() % 2 == 0 && table.size() < 200) {
        knowledge.add(other.first);
        table.insert(other.second.begin(), other.second.end());
      }
      for (int question = 0; question < 20; ++question) {
        const auto asked =
            std::tuple(any_group(), any_agent(), Instant{1 + random() % 20}, random() % 2 == 0);
        LaneMask expected = 0;
        for (auto [entry, end] = table.equal_range(std::get<0>(asked)); entry != end; ++entry)
          expected |= entry->second.lanes_covered(std::get<1>(asked), std::get<2>(asked),
                                                  std::get<3>(asked));
        ASSERT_EQ(knowledge.lanes_covered(std::get<0>(asked), std::get<1>(asked),
                                          std::get<2>(asked), std::get<3>(asked)),
                  expected);
      }
    }
  }
}

TEST(AccessLog, KeepsJustWhatTheShadowNamesAndTheShadowKeepsItsCells) {
  AccessLog log;
  log.commands.emplace_back();
  Shadow shadow(log, 8 * uint64_t{Shadow::kPageBytes}, false);
  std::map<uint32_t, std::pair<AccessId, uint32_t>> expected;
  std::mt19937 random(2);
  AccessId highest = 0;
  for (uint32_t pc = 0; pc < 60000; ++pc) {
    log.tidy_up();
    const AccessId id = log.add({.pc = pc});
    highest = std::max(highest, id);
    if (pc % 100 != 0) continue;
    // Runs of bytes, from a lane each or all from one, in the second slot.
    const uint32_t first = low_word(random() % (8 * Shadow::kPageBytes - kWarpSize));
    const uint32_t step = pc / 100 % 2;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
      Shadow::Page& page = shadow.page(first + lane);
      page.fit(0, 1);
      if (page.slots() == 1) page.add_slot();
      page.cell((first + lane) % Shadow::kPageBytes)[1] = id + lane * step;
      expected[first + lane] = {id + lane * step, pc};
    }
  }
  EXPECT_LT(highest / kWarpSize, 20000U);
  for (const auto& [offset, access] : expected) {
    const AccessId* cell = shadow.page(offset).cell(offset % Shadow::kPageBytes);
    ASSERT_EQ(std::pair(cell[0], cell[1]), std::pair(0U, access.first));
    ASSERT_EQ(log[cell[1]].pc, access.second);
  }
}

}  // namespace
}  // namespace warpsim::test
