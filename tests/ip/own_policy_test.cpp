#include <warpsim/policy.h>

#include <bit>
#include <set>

#include "harness/kernel_bench.h"
#include "ip/gpu_bench.h"

namespace warpsim::test {
namespace {

using LongWait = SchedulingPolicy::LongWait;

/// What a policy was told, and what it does wrong.
struct PolicyScript {
  std::vector<uint64_t> blocks;
  std::vector<LongWait> waits_of_warp_0;
  uint32_t argument = 0;
  std::optional<uint32_t> always_pick;
  WarpMask eligible = ~WarpMask{0};
  bool throws_at_end = false;
};

class ScriptedPolicy final : public SchedulingPolicy {
 public:
  explicit ScriptedPolicy(PolicyScript& script) : script_(script) { set_eligible(script.eligible); }

  uint32_t pick(WarpMask ready, WarpMask /*held_up*/) override {
    return script_.always_pick.value_or(std::countr_zero(ready));
  }
  void on_start(uint32_t /*warp*/, uint64_t block) override { script_.blocks.push_back(block); }
  void on_end(uint32_t /*warp*/) override {
    if (script_.throws_at_end) throw std::runtime_error("a planted bug");
  }
  void on_long_wait(uint32_t warp, LongWait wait) override {
    if (warp == 0) script_.waits_of_warp_0.push_back(wait);
  }

 private:
  PolicyScript& script_;
};

constexpr const char* kLoadThenBarrier =
    "ld.global.u32 %r1, [%rd1+1024]; add.u32 %r1, %r1, %r0; st.global.u32 [%rd1], %r1; bar.sync 0;";

class OwnPolicyInAPlatform : public testing::Test {
 protected:
  uint32_t run(uint32_t blocks, uint32_t threads) {
    bench_.words()[256 + 5] = 100;
    return bench_.run(bench_.describe(kernel_of(kLoadThenBarrier), blocks, threads));
  }

  PolicyScript script_;
  GpuBench bench_{"gtx280",
                  {},
                  {"gpu.sms=1", "sm.policy_argument=7"},
                  Gpu::Limits::kOfChip,
                  [this](const PolicySetup& setup) {
                    script_.argument = setup.argument;
                    return std::make_unique<ScriptedPolicy>(script_);
                  }};
};

TEST_F(OwnPolicyInAPlatform, IsToldOfItsArgumentTheBlocksAndTheWaits) {
  ASSERT_EQ(run(2, 64), reg::kNoFault);
  EXPECT_EQ(bench_.words()[5], 105);
  EXPECT_EQ(script_.argument, 7);
  EXPECT_THAT(script_.blocks, testing::ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(script_.waits_of_warp_0, testing::ElementsAre(LongWait::kMemory, LongWait::kNone,
                                                            LongWait::kBarrier, LongWait::kNone));
}

TEST_F(OwnPolicyInAPlatform, ThatPicksAWarpThatIsNotReadyFaultsAndTheNextLaunchRuns) {
  for (const uint32_t warp : {1U, 64U}) {
    script_.always_pick = warp;
    EXPECT_EQ(run(1, 32), reg::kBadPolicy);
    EXPECT_EQ(bench_.message(), "kernel test: the scheduling policy picked warp " +
                                    std::to_string(warp) + ", which is not among the ready 0x1");
  }
  script_.always_pick.reset();
  EXPECT_EQ(run(1, 32), reg::kNoFault);
}

TEST_F(OwnPolicyInAPlatform, ThatKeepsOutTheWarpThatABarrierAwaitsFaultsRatherThanHangs) {
  script_.eligible = warp_bit(0);
  EXPECT_EQ(run(1, 64), reg::kBadPolicy);
  EXPECT_THAT(bench_.message(), testing::EndsWith("left the warps 0x1 eligible after on_long_wait, "
                                                  "but only 0x2 can go on"));
}

TEST_F(OwnPolicyInAPlatform, ThatThrowsAsTheLastWarpEndsStillFaults) {
  script_.throws_at_end = true;
  EXPECT_EQ(run(1, 32), reg::kBadPolicy);
  EXPECT_THAT(bench_.message(), testing::EndsWith("threw in on_end: a planted bug"));
}

TEST(OwnPolicies, StayWithTheirOwnGpu) {
  int made = 0;
  PolicyScript script;
  GpuBench own("gtx480", {}, {"gpu.sms=2"}, Gpu::Limits::kOfChip, [&](const PolicySetup&) {
    ++made;
    return std::make_unique<ScriptedPolicy>(script);
  });
  EXPECT_EQ(own.run(own.describe(kernel_of(""), 1, 64)), reg::kNoFault);
  // One on trial, and one for each scheduler of the SM that has work.
  EXPECT_EQ(made, 1 + 2);
  GpuBench stock("gtx480", {}, {"gpu.sms=2"});
  EXPECT_EQ(stock.run(stock.describe(kernel_of(""), 1, 64)), reg::kNoFault);
  EXPECT_EQ(made, 1 + 2);
}

TEST(OwnPolicies, ThatAreNullAreRefusedAtOnce) {
  const auto build = [] {
    const SystemcContext context;
    const Gpu gpu("gpu", "gtx280", {}, Gpu::Limits::kOfChip,
                  [](const PolicySetup&) { return nullptr; });
  };
  EXPECT_THAT(build, throws_with<std::runtime_error>("the scheduling policy is null"));
}

TEST(OwnPolicies, ComeFromALibraryInAPlatformToo) {
  const auto policy_stalls = [](const std::string& limit) {
    GpuBench bench(
        "gtx280", {},
        {"gpu.sms=1", "sm.scheduler=" WARPSIM_EXAMPLE_POLICY, "sm.policy_argument=" + limit});
    EXPECT_EQ(bench.run(bench.describe(kernel_of(kLoadThenBarrier), 2, 128)), reg::kNoFault);
    EXPECT_EQ(bench.words()[127], 127);
    return bench.counter("stall.policy");
  };
  EXPECT_GT(policy_stalls("1"), 0);
  EXPECT_EQ(policy_stalls("8"), 0);
}

}  // namespace
}  // namespace warpsim::test
