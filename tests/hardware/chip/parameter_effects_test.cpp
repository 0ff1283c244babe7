#include <fmt/format.h>

#include "harness/kernel_bench.h"

// What an architect would vary first. Each must move the cycles of a kernel that leans on it.
namespace warpsim::test {
namespace {

struct Workload {
  std::string loop_body;
  uint32_t blocks = 12;
  uint32_t threads = 256;
};

/// Each runs 16 times, with the trip in %r1 and the thread's number in the grid in %r2.
const Workload kIndependentMads{
    repeated("fma.rn.f32 %f1, %f1, %f3, %f4; fma.rn.f32 %f2, %f2, %f3, %f4;", 16)};
const Workload kDependentMads{repeated("fma.rn.f32 %f1, %f1, %f1, %f1;", 32), 12, 64};
/// Goes four times through 12 KiB, a line for each warp.
const Workload kSmallTable{R"(
  and.b32 %r3, %r1, 3; mad.lo.u32 %r3, %r3, 768, %r2; mad.wide.u32 %rd2, %r3, 4, %rd0;
  ld.global.f32 %f2, [%rd2]; add.f32 %f1, %f1, %f2;)",
                           3};
const Workload kStream{R"(
  mad.lo.u32 %r3, %r1, 3072, %r2; mad.wide.u32 %rd2, %r3, 16, %rd0;
  ld.global.v4.f32 {%f5, %f6, %f7, %f8}, [%rd2]; add.f32 %f1, %f1, %f5; add.f32 %f2, %f2, %f6;
  add.f32 %f3, %f3, %f7; add.f32 %f4, %f4, %f8;)"};
const Workload kScatter{R"(
  mad.lo.u32 %r3, %r1, 3072, %r2; mul.lo.u32 %r3, %r3, 2654435761; shr.u32 %r3, %r3, 12;
  mad.wide.u32 %rd2, %r3, 4, %rd0; ld.global.f32 %f2, [%rd2]; add.f32 %f1, %f1, %f2;)",
                        3};

struct Effect {
  const char* name;
  const Workload* workload;
  /// What both chips have, beyond being a GTX 480 of one SM.
  std::vector<std::string> common;
  const char* poorer;
  const char* richer;
  double least_speed_up;
};

class ParameterEffect : public testing::TestWithParam<Effect> {
 protected:
  static double cycles_with(const char* setting) {
    const Effect& effect = GetParam();
    std::vector<std::string> settings = effect.common;
    settings.insert(settings.end(), {"gpu.sms=1", setting});
    const std::string kernel = kernel_of(fmt::format(
        R"(ld.shared.v4.f32 {{%f1, %f2, %f3, %f4}}, [tile];
           mad.lo.u32 %r2, %ctaid.x, %ntid.x, %r0; mov.u32 %r1, 0;
        again: {} add.u32 %r1, %r1, 1; setp.ne.u32 %p1, %r1, 16; @%p1 bra again;
           st.shared.v4.f32 [tile], {{%f1, %f2, %f3, %f4}};)",
        effect.workload->loop_body));
    const LaunchResult result = KernelBench("gtx480", settings, 1U << 20)
                                    .run(kernel, effect.workload->blocks, effect.workload->threads);
    EXPECT_FALSE(result.outcome.fault);
    return static_cast<double>(result.cycles - result.overhead_cycles);
  }
};

TEST_P(ParameterEffect, MovesTheCycles) {
  const Effect& effect = GetParam();
  EXPECT_GT(cycles_with(effect.poorer) / cycles_with(effect.richer), effect.least_speed_up);
}

const std::vector<std::string> kSlowDram{"l2.bytes=0", "dram.channels=1"};

// Where a resource is the only limit, twice as much of it should come close to twice the speed.
INSTANTIATE_TEST_SUITE_P(
    Each, ParameterEffect,
    testing::Values(
        Effect{"Lanes", &kIndependentMads, {}, "sm.lanes=16", "sm.lanes=32", 1.8},
        Effect{"Schedulers", &kIndependentMads, {}, "sm.schedulers=1", "sm.schedulers=2", 1.8},
        Effect{"WarpSlots", &kDependentMads, {}, "sm.max_warps=4", "sm.max_warps=8", 1.8},
        Effect{"BlockSlots", &kDependentMads, {}, "sm.max_blocks=2", "sm.max_blocks=4", 1.8},
        Effect{"Registers",
               &kDependentMads,
               {"compiler.registers=16"},
               "registers.count=2048",
               "registers.count=4096",
               1.8},
        Effect{
            "RegisterBanks", &kIndependentMads, {}, "registers.banks=1", "registers.banks=2", 1.5},
        Effect{"SharedBytes", &kDependentMads, {}, "shared.bytes=8192", "shared.bytes=16384", 1.8},
        Effect{"L1Bytes", &kSmallTable, {}, "l1.bytes=2048", "l1.bytes=32768", 1.3},
        Effect{"L1Misses", &kStream, {}, "l1.max_misses=4", "l1.max_misses=8", 1.8},
        Effect{"L2Bytes",
               &kSmallTable,
               {"l1.bytes=0", "dram.channels=1"},
               "l2.bytes=2048",
               "l2.bytes=32768",
               1.3},
        Effect{"L2Latency",
               &kSmallTable,
               {"l1.bytes=0"},
               "l2.latency_cycles=1000",
               "l2.latency_cycles=100",
               2},
        Effect{"InstructionCacheBytes",
               &kDependentMads,
               {"sm.prefetch_lines=0", "sm.max_blocks=1", "instruction_l1.ways=1",
                "instruction_l1.line_bytes=64"},
               "instruction_l1.bytes=64",
               "instruction_l1.bytes=4096",
               1.2},
        Effect{"DramChannels",
               &kStream,
               {"dram.bus_bytes=1"},
               "dram.channels=1",
               "dram.channels=2",
               1.8},
        Effect{"DramBus", &kStream, kSlowDram, "dram.bus_bytes=1", "dram.bus_bytes=2", 1.8},
        Effect{"DramRate", &kStream, kSlowDram, "dram.data_rate_mts=500", "dram.data_rate_mts=1000",
               1.8},
        Effect{"DramBanks", &kScatter, kSlowDram, "dram.banks=1", "dram.banks=2", 1.5},
        Effect{"DramRowBytes",
               &kStream,
               {"l2.bytes=0", "dram.channels=1", "dram.banks=1"},
               "dram.row_bytes=128",
               "dram.row_bytes=512",
               1.8},
        Effect{"DramQueue", &kScatter, kSlowDram, "dram.queue_entries=1", "dram.queue_entries=16",
               1.5},
        Effect{"DramTimings", &kScatter, kSlowDram, "dram.t_rrd=100", "dram.t_rrd=50", 1.8}),
    [](const auto& effect) { return effect.param.name; });

}  // namespace
}  // namespace warpsim::test
