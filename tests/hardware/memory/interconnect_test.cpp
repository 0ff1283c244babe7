#include <set>

#include "hardware/memory/interconnect/crossbar.h"
#include "hardware/memory/interconnect/entry.h"
#include "hardware/memory/interconnect/exit.h"
#include "harness/memory_stubs.h"

namespace warpsim::test {
namespace {

class InterconnectAlone : public ModuleBench {
 protected:
  static constexpr InterconnectConfig kConfig{
      .latency_cycles = 20, .bytes_per_cycle = 32, .queue_entries = 2};
  static constexpr Cycle kPartition = 100;
  /// Two crossings, and four beats of data.
  static constexpr Cycle kLineTrip =
      Cycle{2} * kConfig.latency_cycles + kPartition + (128 / 32 - 1);
  /// Between the requests that the second partition takes.
  static constexpr Cycle kSlowInterval = 80;

  static GpuConfig two_partitions(bool with_tlbs) {
    GpuConfig config;
    config.gpu.sms = 2;
    config.cluster.sms = 1;
    config.interconnect = kConfig;
    config.cluster.link_bytes_per_cycle = kConfig.bytes_per_cycle;
    config.tlb_l1 = {with_tlbs ? 2U : 0U, 2, 1U << 20, 40};
    config.tlb_l2 = {with_tlbs ? 64U : 0U, 8, 4096, 200};
    config.l2.bytes_per_cycle = kConfig.bytes_per_cycle;
    config.dram.channels = 2;
    config.dram.interleave_bytes = 256;
    return config;
  }

  explicit InterconnectAlone(bool with_tlbs = false) : config_(two_partitions(with_tlbs)) {
    first_.socket.bind(first_entry_.sources[0]);
    second_.socket.bind(second_entry_.sources[0]);
    fast_exit_.target.bind(fast_.socket);
    slow_exit_.target.bind(slow_.socket);
    elaborate();
  }

  const GpuConfig config_;
  ClockDomain middle_{engine_, ClockDomain::Stage::kMiddle};
  ClockDomain back_{engine_, ClockDomain::Stage::kBack};
  Routes routes_{config_};
  InterconnectEntry first_entry_{"first_entry", domain_, 0, 1, config_, routes_};
  InterconnectEntry second_entry_{"second_entry", domain_, 1, 1, config_, routes_};
  StubMaster first_{"first", domain_};
  StubMaster second_{"second", domain_};
  Crossbar crossbar_{"crossbar", middle_, config_, routes_};
  InterconnectExit fast_exit_{"fast_exit", back_, kConfig, {}, routes_};
  InterconnectExit slow_exit_{"slow_exit", back_, kConfig, {.number = 1}, routes_};
  StubMemory fast_{"fast", back_, kPartition};
  StubMemory slow_{"slow", back_, kPartition, kSlowInterval};
};

TEST_F(InterconnectAlone, AReadCrossesTwiceAndItsDataTakesFourBeats) {
  fast_.bytes[512] = 3;
  const auto& read = second_.read(512);
  run_until(1000);
  EXPECT_EQ(read.answered, kLineTrip);
  EXPECT_EQ(read.data.bytes[0], 3);
  EXPECT_THAT(slow_.seen, testing::IsEmpty());
}

TEST_F(InterconnectAlone, APartitionTakesOneWriteAtATimeLowestSmFirst) {
  second_.write(0, 2);
  first_.write(0, 1);
  run_until(1000);
  EXPECT_THAT(fast_.arrivals, testing::ElementsAre(23, 27));
  EXPECT_EQ(fast_.bytes[0], 2);
}

TEST_F(InterconnectAlone, ARequestThatWaitsToCrossHoldsUpThoseBehindIt) {
  first_.write(0, 1);
  second_.write(0, 2);
  second_.read(256);
  run_until(1000);
  // Its own link would have brought it in cycle 24.
  EXPECT_THAT(slow_.arrivals, testing::ElementsAre(31));
}

TEST_F(InterconnectAlone, AFullQueueHoldsBackEndReqUntilItsCreditReturns) {
  first_.read(0);
  first_.read(0);
  const auto& third = first_.read(0);
  run_until(1000);
  EXPECT_EQ(third.accepted, Cycle{2} * kConfig.latency_cycles + 1);
}

TEST_F(InterconnectAlone, ARequestPassesOneThatWaitsForABusyPartition) {
  second_.read(256);
  const auto& waiting = second_.read(256);
  const auto& behind = second_.read(0);
  run_until(1000);
  EXPECT_EQ(waiting.answered, kSlowInterval + kLineTrip);
  // It leaves on the first one's credit.
  EXPECT_EQ(behind.answered, Cycle{2} * kConfig.latency_cycles + kLineTrip);
}

TEST_F(InterconnectAlone, ABusyPartitionHoldsUpOnlyTheSmsWhoseCreditsWaitForIt) {
  for (int i = 0; i < 3; ++i) second_.read(256);
  const auto& behind = second_.read(0);
  const auto& apart = first_.read(0);
  run_until(1000);
  EXPECT_EQ(apart.answered, kLineTrip);
  // It leaves on the second one's credit, which the partition keeps for an interval.
  EXPECT_EQ(behind.answered, Cycle{2} * kConfig.latency_cycles + kSlowInterval + kLineTrip);
}

class Tlbs : public InterconnectAlone {
 protected:
  Tlbs() : InterconnectAlone(true) {}
};

TEST_F(Tlbs, AnAccessWaitsForEachLevelThatItMissesOrForAMissInProgress) {
  const auto read_at = [&](uint64_t address, Cycle cycle) -> const StubMaster::Request& {
    run_until(cycle);
    return first_.read(address);
  };
  const auto& misses_both = read_at(0, 1000);
  const auto& joins = read_at(8192, 1100);
  const auto& hits = read_at(8192, 2000);
  read_at(1U << 20, 3000);
  first_.read(2U << 20);
  const auto& misses_first = read_at(0, 4000);
  run_until(5000);
  EXPECT_EQ(misses_both.answered - kLineTrip, 1240);
  EXPECT_EQ(joins.answered - kLineTrip, 1240);
  EXPECT_EQ(hits.answered - kLineTrip, 2000);
  EXPECT_EQ(misses_first.answered - kLineTrip, 4040);
  EXPECT_EQ(counter("tlb_l1.misses"), 4);
  EXPECT_EQ(counter("tlb_l2.misses"), 3);
}

TEST(AddressMap, TeslaCampsAtThePartitionStrideAndFermiDoesNot) {
  const auto partitions_used = [](const char* gpu, uint64_t stride) {
    const AddressMap map(load_config(gpu).dram);
    std::set<uint32_t> used;
    for (uint64_t i = 0; i < 64; ++i) used.insert(map.partition_of(i * stride));
    return used.size();
  };
  EXPECT_EQ(partitions_used("8800gtx", 1536), 1);
  EXPECT_EQ(partitions_used("9800gt", 1024), 1);
  EXPECT_EQ(partitions_used("gtx280", 2048), 1);
  EXPECT_EQ(partitions_used("gtx280", 256), 8);
  EXPECT_EQ(partitions_used("gtx480", 1536), 6);
}

TEST(AddressMap, NoTwoAddressesShareAPlaceAndNoPlaceIsLeftOut) {
  constexpr uint64_t kLinesEach = 256;
  for (const char* gpu : {"gtx480", "h100"}) {
    const DramConfig dram = load_config(gpu).dram;
    const AddressMap map(dram);
    std::set<std::pair<uint32_t, uint64_t>> places;
    for (uint64_t line = 0; line < kLinesEach * dram.channels; ++line) {
      const uint32_t partition = map.partition_of(line * kLineBytes);
      const uint64_t within = map.within_partition(line * kLineBytes);
      ASSERT_LT(partition, dram.channels);
      ASSERT_LT(within, kLinesEach * kLineBytes);
      places.emplace(partition, within);
    }
    EXPECT_EQ(places.size(), kLinesEach * dram.channels) << gpu;
  }
}

TEST(AddressMap, APageStaysInOneGroupOfChannels) {
  const AddressMap map(load_config("h100").dram);
  for (uint64_t page = 0; page < 200; ++page) {
    std::set<uint32_t> used;
    for (uint64_t offset = 0; offset < 4096; offset += kLineBytes)
      used.insert(map.partition_of(page * 4096 + offset));
    EXPECT_EQ(used.size(), 8);
    EXPECT_EQ(*used.begin() / 8, *used.rbegin() / 8);
  }
}

}  // namespace
}  // namespace warpsim::test
