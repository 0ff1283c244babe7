#include "hardware/memory/read_only_cache.h"

#include <numeric>

#include "harness/memory_stubs.h"

namespace warpsim::test {
namespace {

class ReadOnlyCacheAlone : public ModuleBench {
 protected:
  /// One set of two 256-byte lines. A hit takes 10 cycles, and a miss adds 5 to its fetch.
  static constexpr ReadOnlyCacheConfig kConfig{512, 256, 2, 2, 10, 5};
  static constexpr Cycle kBelow = 100;

  ReadOnlyCacheAlone() {
    unit_.socket.bind(cache_.lookups);
    upper_cache_.socket.bind(cache_.above[0]);
    cache_.below.bind(memory_.socket);
    elaborate();
  }

  bool hits(uint64_t address, Cycle cycle) {
    run_until(cycle);
    return begin_request(unit_.socket, lookups_.emplace_back(LineLookup{address, cycle})) ==
           tlm::TLM_COMPLETED;
  }

  std::deque<LineLookup> lookups_;
  StubInitiator<LineLookup> unit_{"unit"};
  StubMaster upper_cache_{"upper_cache", domain_};
  ReadOnlyCache cache_{"cache", domain_, kConfig, {1}, {CacheSite::Kind::kConstantL2}};
  StubMemory memory_{"memory", domain_, kBelow};
};

TEST_F(ReadOnlyCacheAlone, MissesShareAFetchOfTwoPiecesAndAHitCompletesAtOnce) {
  EXPECT_FALSE(hits(0, 10));
  EXPECT_FALSE(hits(200, 20));
  EXPECT_TRUE(hits(100, 1000));
  EXPECT_EQ(memory_.seen.size(), 2);
  EXPECT_EQ(unit_.calls.size(), 2);
  EXPECT_EQ(lookups_[0].cycle, 10 + 1 + kBelow + 5);
  EXPECT_EQ(lookups_[1].cycle, lookups_[0].cycle);
  EXPECT_EQ(lookups_[2].cycle, 1000 + 10);
}

TEST_F(ReadOnlyCacheAlone, ServesACacheAboveItAndReplacesTheLeastRecentLine) {
  const auto& request =
      upper_cache_.send(MemoryRequest::Command::kRead, 0, 64, MemoryRequest::Kind::kConstant);
  EXPECT_FALSE(hits(256, 1000));
  EXPECT_EQ(request.answered, 2 + kBelow + 5);
  EXPECT_TRUE(hits(0, 2000));
  EXPECT_FALSE(hits(512, 3000));
  EXPECT_TRUE(hits(0, 4000));
  EXPECT_FALSE(hits(256, 5000));
}

TEST_F(ReadOnlyCacheAlone, AResetLeavesOnlyTheCodeThatFits) {
  EXPECT_FALSE(hits(0, 10));
  run_until(1000);
  cache_.warm({kCodeBase, 4096});
  EXPECT_TRUE(hits(kCodeBase + 256, 2000));
  EXPECT_FALSE(hits(kCodeBase + 512, 2001));
  EXPECT_FALSE(hits(0, 2002));
}

using TextureCacheAlone = ModuleBench;

TEST_F(TextureCacheAlone, AnswersWithTheLineAsItWasFetchedWhateverIsStoredLater) {
  StubInitiator<LineLookup> unit("unit");
  ReadOnlyCache cache("cache", domain_, {512, 256, 2, 2, 10, 5}, {0, MemoryRequest::Kind::kTexture},
                      {CacheSite::Kind::kTextureL1});
  StubMemory memory("memory", domain_);
  unit.socket.bind(cache.lookups);
  cache.below.bind(memory.socket);
  elaborate();
  std::iota(&memory.bytes[256], &memory.bytes[512], uint8_t{0});
  const std::vector<uint8_t> fetched(&memory.bytes[256], &memory.bytes[512]);
  LineLookup miss{300, 0};
  EXPECT_EQ(begin_request(unit.socket, miss), tlm::TLM_ACCEPTED);
  run_until(1000);
  EXPECT_EQ(std::vector(miss.data, miss.data + 256), fetched);

  std::ranges::fill(memory.bytes, 0);
  LineLookup hit{500, 1000};
  ASSERT_EQ(begin_request(unit.socket, hit), tlm::TLM_COMPLETED);
  EXPECT_EQ(std::vector(hit.data, hit.data + 256), fetched);
}

}  // namespace
}  // namespace warpsim::test
