#include "hardware/memory/dram_channel.h"
#include "harness/memory_stubs.h"

namespace warpsim::test {
namespace {

class DramAlone : public ModuleBench {
 protected:
  /// GT200's GDDR3 with one bank, clocked so that a command clock is a cycle.
  [[nodiscard]] DramConfig one_bank() const {
    DramConfig dram = tesla_.dram;
    dram.channels = dram.banks = 1;
    dram.data_rate_mts = 2000;
    return dram;
  }

  DramAlone() {
    master_.socket.bind(channel_.requests[0]);
    channel_.memory.bind(memory_.socket);
    elaborate();
  }

  const DramConfig dram_ = one_bank();
  /// From BEGIN_REQ to the response, for 32 bytes from an open row.
  const Cycle row_hit_ = 1 + dram_.t_cl + 2 + dram_.latency_cycles;
  StubMaster master_{"master", domain_};
  DramChannel channel_{"channel", domain_, 0, dram_, AddressMap(dram_), 1000, 1};
  StubMemory memory_{"memory", domain_};
};

TEST_F(DramAlone, AClosedRowCostsAnActivateAndAnotherRowAPrechargeToo) {
  const auto& closed = master_.read(0, 32);
  run_until(1000);
  const auto& open = master_.read(64, 32);
  run_until(2000);
  const auto& other = master_.read(dram_.row_bytes, 32);
  run_until(3000);
  EXPECT_EQ(closed.answered, dram_.t_rcd + row_hit_);
  EXPECT_EQ(open.answered - 1000, row_hit_);
  EXPECT_EQ(other.answered - 2000, dram_.t_rp + dram_.t_rcd + row_hit_);
  EXPECT_EQ(counter("dram.row_hits"), 1);
  EXPECT_EQ(counter("dram.row_misses"), 2);
}

TEST_F(DramAlone, AnOpenRowStreamsAtPinBandwidth) {
  const auto& first = master_.read(0);
  for (uint64_t line = 1; line < 15; ++line) master_.read(line * kLineBytes);
  const auto& last = master_.read(uint64_t{15} * kLineBytes);
  run_until(1000);
  EXPECT_EQ(last.answered - first.answered,
            15 * kLineBytes / (dram_.bus_bytes * dram_.transfers_per_clock));
}

TEST_F(DramAlone, ServesRowHitsBeforeAnOlderMiss) {
  master_.read(0);
  const auto& miss = master_.read(dram_.row_bytes);
  const auto& hit = master_.read(128);
  run_until(1000);
  EXPECT_LT(hit.answered, miss.answered);
}

TEST_F(DramAlone, EndlessRowHitsDoNotStarveAMiss) {
  master_.read(0);
  const auto& miss = master_.read(dram_.row_bytes);
  for (int i = 0; i < 500; ++i) master_.read(0);
  const auto& last = master_.read(0);
  run_until(10000);
  EXPECT_LT(miss.answered, last.answered / 4);
}

TEST_F(DramAlone, AReadAfterAWriteWaitsForTheBusToTurnAndSeesItsData) {
  const auto& write = master_.write(0, 6);
  run_until(dram_.t_rcd + 5);
  const auto& read = master_.read(0, 32);
  run_until(1000);
  EXPECT_EQ(read.answered - write.answered, dram_.t_wtr + dram_.t_cl + 2);
  EXPECT_EQ(read.data.bytes[31], 6);
}

TEST_F(DramAlone, ARefreshClosesTheRowAndHoldsTheBank) {
  master_.read(0, 32);
  run_until(dram_.t_refi);
  const auto& during = master_.read(0, 32);
  run_until(dram_.t_refi + 1000);
  EXPECT_EQ(during.answered, dram_.t_refi + dram_.t_rp + dram_.t_rfc + dram_.t_rcd + row_hit_ - 1);
}

TEST(DramTiming, BanksOpenTheirRowsSideBySide) {
  const auto time_for_rows = [](uint32_t banks) {
    DramConfig dram = load_config("gtx280").dram;
    dram.banks = banks;
    DramTiming timing(dram);
    for (uint64_t row = 0; row < 8; ++row) timing.add(nullptr, row * dram.row_bytes, 32, false);
    DramTiming::Time now = timing.plan(0);
    for (int i = 0; i < 7; ++i) {
      timing.serve(now);
      now = timing.plan(now + 1);
    }
    return now - dram.t_rcd;
  };
  const DramConfig dram = load_config("gtx280").dram;
  EXPECT_EQ(time_for_rows(1), 7 * (dram.t_ras + dram.t_rp));
  EXPECT_EQ(time_for_rows(8), 7 * dram.t_rrd);
}

}  // namespace
}  // namespace warpsim::test
