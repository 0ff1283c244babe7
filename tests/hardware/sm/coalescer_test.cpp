#include "hardware/sm/load_store/coalescer.h"

#include <gmock/gmock.h>

#include <functional>
#include <vector>

namespace warpsim::test {
namespace {

using Sizes = std::vector<uint32_t>;
using Pattern = std::function<uint64_t(uint64_t)>;

/// Also checks that the transactions serve each lane once, and hold its word.
Sizes sizes_of(CoalescingRule rule, const Pattern& pattern, uint32_t word_bytes = 4,
               LaneMask lanes = kAllLanes, bool whole_lines = true) {
  LaneAddresses addresses{};
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) addresses[lane] = pattern(lane);
  Coalescer coalescer(rule);
  Sizes sizes;
  for (const Transaction& transaction : coalescer(addresses, lanes, word_bytes, whole_lines)) {
    sizes.push_back(transaction.bytes());
    for (const uint32_t lane : Bits(transaction.lanes)) {
      for (const uint64_t byte : {addresses[lane], addresses[lane] + word_bytes - 1}) {
        EXPECT_EQ(byte / kLineBytes * kLineBytes, transaction.line);
        EXPECT_NE(transaction.sectors & 1U << byte % kLineBytes / kSectorBytes, 0);
      }
    }
    lanes ^= transaction.lanes;
  }
  EXPECT_EQ(lanes, 0);
  return sizes;
}

void expect_sizes(const Pattern& pattern, const Sizes& g80, const Sizes& gt200, const Sizes& fermi,
                  uint32_t word_bytes = 4) {
  EXPECT_EQ(sizes_of(CoalescingRule::kInOrder, pattern, word_bytes), g80);
  EXPECT_EQ(sizes_of(CoalescingRule::kSegments, pattern, word_bytes), gt200);
  EXPECT_EQ(sizes_of(CoalescingRule::kLines, pattern, word_bytes), fermi);
}

Sizes one_per_thread() {
  Sizes sizes(32, 32);
  return sizes;
}

// The first five are the programming guide's cases, for a warp of 4-byte words.
TEST(Coalescing, InOrderAndAligned) {
  expect_sizes([](uint64_t k) { return 128 + 4 * k; }, {64, 64}, {64, 64}, {128});
}
TEST(Coalescing, PermutedWithinHalfWarps) {
  expect_sizes([](uint64_t k) { return 128 + 4 * (k ^ 5); }, one_per_thread(), {64, 64}, {128});
}
TEST(Coalescing, OffByOneWord) {
  expect_sizes([](uint64_t k) { return 132 + 4 * k; }, one_per_thread(), {128, 64, 32}, {128, 128});
}
TEST(Coalescing, EverySecondWord) {
  expect_sizes([](uint64_t k) { return 128 + 8 * k; }, one_per_thread(), {128, 128}, {128, 128});
}
TEST(Coalescing, AllOnOneWord) {
  expect_sizes([](uint64_t /*k*/) { return 128; }, one_per_thread(), {32, 32}, {128});
}

TEST(Coalescing, TheShortCutForConsecutiveWordsGivesWhatTheRuleDoes) {
  const auto fields = [](std::span<const Transaction> transactions) {
    std::vector<std::tuple<uint64_t, LaneMask, SectorMask>> all;
    for (const Transaction& one : transactions) all.emplace_back(one.line, one.lanes, one.sectors);
    return all;
  };
  for (const CoalescingRule rule : {CoalescingRule::kInOrder, CoalescingRule::kSegments,
                                    CoalescingRule::kLines, CoalescingRule::kSectors}) {
    Coalescer coalescer(rule);
    for (uint64_t origin = 1024; origin <= 1024 + kLineBytes; origin += kWordBytes) {
      const ConsecutiveWords words{origin};
      LaneAddresses addresses{};
      for (uint32_t lane = 0; lane < kWarpSize; ++lane) addresses[lane] = words[lane];
      for (const LaneMask lanes :
           {kAllLanes, 1U, 1U << 31, 0xffff0000U, 0xff0000ffU, 0x01ffffffU}) {
        for (const bool whole_lines : {false, true}) {
          const auto general = fields(coalescer(addresses, lanes, kWordBytes, whole_lines));
          EXPECT_EQ(fields(coalescer(words, lanes, whole_lines)), general);
        }
      }
    }
  }
}

TEST(Coalescing, OtherWordSizes) {
  expect_sizes([](uint64_t k) { return k; }, one_per_thread(), {32, 32}, {128}, 1);
  expect_sizes([](uint64_t k) { return 4 * k; }, one_per_thread(), {64, 64}, {128}, 2);
  expect_sizes([](uint64_t k) { return 8 * k; }, {128, 128}, {128, 128}, {128, 128}, 8);
  expect_sizes([](uint64_t k) { return 16 * k; }, Sizes(4, 128), Sizes(4, 128), Sizes(4, 128), 16);
  expect_sizes([](uint64_t /*k*/) { return 0; }, one_per_thread(), {32, 32}, Sizes(4, 128), 16);
}

TEST(Coalescing, InactiveThreadsDoNotBreakIt) {
  const Pattern wild_when_odd = [](uint64_t k) { return k % 2 == 0 ? 4 * k : 99996; };
  EXPECT_EQ(sizes_of(CoalescingRule::kInOrder, wild_when_odd, 4, 0x00005554), Sizes{64});
  EXPECT_EQ(sizes_of(CoalescingRule::kSegments, wild_when_odd, 4, 0x55550055), (Sizes{32, 64}));
}

TEST(Coalescing, PastL1FermiMovesOnlyTheSectorsTouched) {
  EXPECT_EQ(
      sizes_of(
          CoalescingRule::kLines, [](uint64_t k) { return 132 + 4 * k; }, 4, kAllLanes, false),
      (Sizes{128, 32}));
  EXPECT_EQ(sizes_of(
                CoalescingRule::kLines, [](uint64_t k) { return k % 2 * 96; }, 4, kAllLanes, false),
            (Sizes{32, 32}));
}

}  // namespace
}  // namespace warpsim::test
