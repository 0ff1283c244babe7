#include <set>

#include "harness/hopper_kernel.h"
#include "harness/kernel_bench.h"

// The mechanisms of the tensor cores, the TMA engine, mbarriers and clusters.
namespace warpsim::test {
namespace {

constexpr const char* kMma =
    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {0}, {{%r1, %r1, %r1, %r1}}, {{%r1, %r1}}, "
    "{0};";
constexpr const char* kWgmma =
    "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%r4, %r5, %r6, %r7, %r8, %r9, %r10, "
    "%r11}, %rd3, %rd3, 1, 1, 1, 0, 0;";

LaunchResult run_body(const std::string& body, uint32_t threads,
                      std::vector<std::string> settings = {}, uint32_t cluster = 1) {
  settings.insert(settings.begin(), "gpu.sms=2");
  KernelBench bench("h100", settings, 1U << 16);
  const std::string kernel = hopper_kernel_of(R"(
    ld.shared.v4.u32 {%r4, %r5, %r6, %r7}, [tile]; ld.shared.v4.u32 {%r8, %r9, %r10, %r11}, [tile+16];
    mov.u32 %r1, %r0; mov.b64 %rd3, 0x1000080000; @%p0 mbarrier.init.shared.b64 [%bar], 1; bar.sync 0;)" +
                                                  body + R"(
    st.shared.v4.u32 [tile], {%r4, %r5, %r6, %r7}; st.shared.v4.u32 [tile+16], {%r8, %r9, %r10, %r11};)",
                                              cluster);
  LaunchResult result = bench.run(kernel, cluster, threads);
  EXPECT_FALSE(result.outcome.fault);
  return result;
}

/// What each further repeat of `step` adds.
double cycles_of_step(const std::string& step, const std::string& end, uint32_t threads,
                      const std::vector<std::string>& settings = {}, uint32_t cluster = 1) {
  const auto cycles = [&](int times) {
    return static_cast<double>(
        run_body(repeated(step, times) + end, threads, settings, cluster).cycles);
  };
  return (cycles(48) - cycles(16)) / 32;
}

TEST(TensorTiming, AChainOfMmaTakesItsLatencyAndTwoWarpsShareACore) {
  const std::string step = fmt::format(kMma, "{%r4, %r5, %r6, %r7}");
  EXPECT_NEAR(cycles_of_step(step, "", 32), 24, 0.5);
  EXPECT_NEAR(cycles_of_step(step, "", 1024), 8 * 6, 1);
  EXPECT_NEAR(cycles_of_step(step, "", 1024, {"tensor.multiplies_per_cycle=256"}), 8 * 10, 1);
  EXPECT_EQ(run_body(step, 64).counters.at("tensor.multiplies"), 2 * 16 * 8 * 16);
}

TEST(TensorTiming, AChainOfWgmmaRunsAtTheRateOfItsTilesAndItsWaitIsCharged) {
  constexpr double kTileCycles = (64 + 16) * 32 / 128.0;
  EXPECT_NEAR(cycles_of_step(kWgmma, kFinishMultiplies, 128), kTileCycles, 0.5);
  EXPECT_NEAR(cycles_of_step(kWgmma, kFinishMultiplies, 128, {"shared.pass_cycles=2"}),
              2 * kTileCycles, 1);
  const CounterValues counters = run_body(repeated(kWgmma, 16) + kFinishMultiplies, 128).counters;
  EXPECT_EQ(counters.at("shared.tile_bytes"), 16 * 128 * kTileCycles);
  EXPECT_GT(counters.at("stall.tensor_busy"), 4 * 4 * kTileCycles);
  EXPECT_GT(counters.at("stall.tensor"), 4 * 4 * kTileCycles);
}

TEST(TensorTiming, FragmentsInALoopShareTheLanesPartOfTheirAddresses) {
  const auto instructions = [](int trips) {
    return run_body(fmt::format(R"(mov.u32 %r2, 0; mov.u32 %r3, %tile;
      again: .pragma "nounroll";
      wmma.load.a.sync.aligned.row.m16n16k16.shared.bf16 {{%r12, %r13, %r14, %r15}}, [%r3], 72;
      add.u32 %r4, %r4, %r12; add.u32 %r3, %r3, 32; add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, {}; @%p1 bra again;)",
                                trips),
                    32)
        .outcome.warp_instructions;
  };
  // The loop's own five, an add and an ldmatrix.
  EXPECT_EQ(instructions(11) - instructions(10), 7);
}

TEST(CopyTiming, BulkStoresLeaveAtTheEnginesRate) {
  const std::string store = "cp.async.bulk.global.shared::cta.bulk_group [%rd0], [%tile], 4096;";
  const std::string end = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;";
  EXPECT_NEAR(cycles_of_step(store, end, 1), 4096 / 32.0, 4);
  EXPECT_NEAR(
      cycles_of_step(store, end, 1, {"tma.store_bytes_per_cycle=16", "tma.queue_entries=1"}),
      4096 / 16.0, 24);
  const CounterValues counters = run_body(store + end, 1).counters;
  EXPECT_EQ(counters.at("tma.write_bytes"), 4096);
  EXPECT_GT(counters.at("stall.async_copy"), 4096 / 32);
}

TEST(CopyTiming, AWaitThatSparesGroupsLetsCopiesOverlap) {
  const auto step = [](int spared) {
    return fmt::format(
        "cp.async.cg.shared.global [%tile], [%rd0], 16; cp.async.commit_group; cp.async.wait_group "
        "{};",
        spared);
  };
  EXPECT_NEAR(cycles_of_step(step(0), "", 1) / cycles_of_step(step(3), "", 1), 4, 0.5);
}

TEST(CopyTiming, AWarpSleepsUntilItsBytesHaveLanded) {
  const std::string load =
      fmt::format(
          "mbarrier.arrive.expect_tx.shared.b64 _, [%bar], 8192; {} [%tile], [%rd0], 8192, [%bar];",
          kBulkLoad) +
      wait_for_phase(0);
  const LaunchResult asleep = run_body(load, 1);
  const LaunchResult polling = run_body(load, 1, {"lsu.phase_timeout_cycles=0"});
  EXPECT_EQ(asleep.counters.at("lsu.phase_sleeps"), 1);
  EXPECT_EQ(asleep.counters.at("tma.read_bytes"), 8192);
  EXPECT_GT(polling.outcome.warp_instructions, asleep.outcome.warp_instructions + 20);
}

TEST(ClusterTiming, ALoadFromAnotherBlockCrossesTheNetworkTwice) {
  const std::string step =
      "xor.b32 %r2, %rank, 1; add.u32 %r3, %tile, %r4; mapa.shared::cluster.u32 %r3, %r3, %r2; "
      "ld.volatile.shared::cluster.u32 %r4, [%r3];";
  EXPECT_NEAR(cycles_of_step(step, kClusterSync, 1, {"gpc.latency_cycles=80"}, 2) -
                  cycles_of_step(step, kClusterSync, 1, {"gpc.latency_cycles=50"}, 2),
              60, 1);
}

constexpr const char* kRemoteStore =
    "xor.b32 %r2, %rank, 1; mad.lo.u32 %r3, %r0, 4, %tile; mapa.shared::cluster.u32 %r3, %r3, %r2; "
    "st.volatile.shared::cluster.u32 [%r3], %r0;";

TEST(ClusterTiming, TheSmsOfACpcShareAnUplink) {
  // Eight warps each send four sectors with their headers.
  constexpr double kBytes = 8 * 4 * (32 + 8);
  const auto cycles = [](const std::vector<std::string>& settings) {
    return cycles_of_step(kRemoteStore, kClusterSync, 256, settings, 2);
  };
  EXPECT_NEAR(cycles({}), kBytes / 26, 1);
  EXPECT_NEAR(cycles({"gpc.cpc_bytes_per_cycle=10"}), 2 * kBytes / 10, 2);
  EXPECT_NEAR(cycles({"gpc.cpc_bytes_per_cycle=10", "cluster.sms=1"}), kBytes / 10, 2);
}

TEST(ClusterTiming, AFullUplinkHoldsBackItsSenders) {
  const auto held = [](const char* setting) {
    return run_body(repeated(kRemoteStore, 64) + kClusterSync, 256, {setting}, 2)
        .counters.at("stall.lsu_busy");
  };
  EXPECT_GT(held("gpc.cpc_bytes_per_cycle=10"), 2 * held("gpc.cpc_bytes_per_cycle=130"));
}

TEST(ClusterTiming, TheFencesOfABarrierTakeTurns) {
  EXPECT_NEAR(cycles_of_step(kClusterSync, "", 256, {"lsu.fence_interval_cycles=100"}, 2) -
                  cycles_of_step(kClusterSync, "", 256, {"lsu.fence_interval_cycles=50"}, 2),
              7 * 50, 8);
}

TEST(MergedReads, LetSmsThatLoadTheSameTilesExceedTheBandwidthOfL2) {
  const std::string load =
      fmt::format(
          "mbarrier.init.shared.b64 [%bar], 1; mbarrier.arrive.expect_tx.shared.b64 _, [%bar], "
          "16384; {} [%tile], [%rd0], 16384, [%bar];",
          kBulkLoad) +
      wait_for_phase(0);
  const auto cycles = [&load](const char* setting) {
    KernelBench bench("h100", {"gpu.sms=32", "l2.bytes_per_cycle=8", "l2.far_cycles=0", setting});
    bench.run(hopper_kernel_of(load), 1, 1);
    const LaunchResult result = bench.run(hopper_kernel_of(load), 32, 1);
    return result.cycles - result.overhead_cycles;
  };
  EXPECT_GT(cycles("l2.merge_cycles=0"), 2 * cycles("l2.merge_cycles=60"));
}

TEST(ClusterPlacement, KeepsEachClusterInOneGpcAndUsesAll) {
  constexpr uint32_t kBlocks = 8;
  constexpr uint32_t kClusters = 40;
  KernelBench bench("h100");
  ASSERT_FALSE(bench
                   .run(hopper_kernel_of("mov.u32 %r1, %smid; mad.wide.u32 %rd2, %ctaid.x, 4, "
                                         "%rd0; st.global.u32 [%rd2], %r1;",
                                         kBlocks),
                        kBlocks * kClusters, 1024)
                   .outcome.fault);
  const GpuConfig& config = bench.device.config();
  std::set<uint32_t> gpcs;
  for (uint32_t block = 0; block < kBlocks * kClusters; ++block) {
    gpcs.insert(config.gpc_of(bench.words()[block]));
    EXPECT_EQ(config.gpc_of(bench.words()[block]),
              config.gpc_of(bench.words()[block - block % kBlocks]));
  }
  EXPECT_EQ(gpcs.size(), config.gpcs());
}

}  // namespace
}  // namespace warpsim::test
