#include "config/parameters.h"
#include "harness/kernel_bench.h"
#include "probe/cost/energy_estimate.h"
#include "probe/cost/storage_estimate.h"

namespace warpsim::test {
namespace {

template <class Amount>
Amount part_of(const Breakdown<Amount>& cost, std::string_view name) {
  for (const auto& part : cost.parts) {
    if (part.name == name) return part.amount;
  }
  throw std::out_of_range(std::string(name));
}

/// Reaches every unit and memory that has an energy of its own.
constexpr const char* kCostlyKernel = R"(
  ld.global.f32 %f1, [%rd1]; rsqrt.approx.f32 %f1, %f1; cvt.f64.f32 %rd2, %f1;
  add.f64 %rd2, %rd2, %rd2; st.shared.f64 [tile], %rd2;
  mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r1, %r2}, {%r0}, {%r0}, {%r0, %r0};
  st.shared.u32 [tile+8], %r1;)";

struct CostedLaunch {
  explicit CostedLaunch(const std::vector<std::string>& settings = {}, uint32_t threads = 32)
      : config(load_config("gtx480", settings)),
        result(KernelBench("gtx480", settings).run(kernel_of(kCostlyKernel), 1, threads)) {}

  [[nodiscard]] Breakdown<double> energy() const {
    return estimate_energy_nj(config, result.counters, result.cycles);
  }
  [[nodiscard]] double nj(std::string_view part) const { return part_of(energy(), part); }
  [[nodiscard]] double count(const char* name) const {
    return static_cast<double>(result.counters.at(name));
  }

  GpuConfig config;
  LaunchResult result;
};

TEST(Storage, OfTheDataArraysIsTheirSizeAndATagALine) {
  const auto fermi = estimate_storage_bits(load_config("gtx480"));
  EXPECT_EQ(part_of(fermi, "registers"), 15 * 32768 * 32);
  EXPECT_EQ(part_of(fermi, "shared_memory"), 15 * 49152 * 8);
  EXPECT_EQ(part_of(fermi, "l1"), 15 * 128 * (1024 + 32));
  EXPECT_EQ(part_of(fermi, "l2"), 6144 * (1024 + 32));
  const auto tesla = estimate_storage_bits(load_config("gtx280"));
  EXPECT_EQ(part_of(tesla, "l1") + part_of(tesla, "l2"), 0);
}

TEST(Storage, GrowsWithEveryStructure) {
  const uint64_t stock = estimate_storage_bits(load_config("gtx480")).total();
  for (const char* more :
       {"gpu.sms=16", "sm.max_warps=64", "constant_l3.bytes=262144", "texture_l1.bytes=98304",
        "tlb_l1.entries=1024", "lsu.max_outstanding=4096", "l2.max_misses=4096",
        "dram.queue_entries=4096"})
    EXPECT_GT(estimate_storage_bits(load_config("gtx480", {more})).total(), stock) << more;
}

TEST(Energy, IsEventsTimesTheirCost) {
  const CostedLaunch launch({"energy.issue_fj=1000000", "energy.warp_slot_fj=0",
                             "energy.dram_byte_fj=2000000", "energy.dram_row_byte_fj=0"});
  EXPECT_DOUBLE_EQ(launch.nj("issue"), launch.count("issue.warp_instructions"));
  EXPECT_DOUBLE_EQ(launch.nj("dram"), 2 * 128);
}

TEST(Energy, OfAWattIsANanojouleANanosecond) {
  const CostedLaunch launch({"gpu.clock_mhz=500", "energy.chip_uw=1000000", "energy.lane_uw=0",
                             "energy.scheduler_uw=0", "energy.bank_uw=0", "energy.storage_kib_uw=0",
                             "energy.dram_pin_uw=0"});
  EXPECT_DOUBLE_EQ(launch.nj("static"), 2.0 * static_cast<double>(launch.result.cycles));
}

TEST(Energy, OfTheLanesFollowsTheActiveThreadsAndNotTheWidth) {
  // A matrix product costs the same however few threads are left.
  const double whole_warp = CostedLaunch({"energy.tensor_fj=0"}).nj("lanes");
  EXPECT_NEAR(CostedLaunch({"energy.tensor_fj=0"}, 8).nj("lanes"), whole_warp / 4, 1e-6);
  EXPECT_DOUBLE_EQ(CostedLaunch({"energy.tensor_fj=0", "sm.lane_group_width=4"}).nj("lanes"),
                   whole_warp);
}

TEST(Energy, OfAnAccessDoublesInAnArrayFourTimesTheSize) {
  EXPECT_NEAR(CostedLaunch({"registers.count=131072"}).nj("registers"),
              2 * CostedLaunch().nj("registers"), 1e-5);
}

TEST(Energy, GrowsWithEachOfItsParameters) {
  CostedLaunch launch;
  double before = launch.energy().total();
  for (const Parameter& parameter : parameters_of(launch.config)) {
    if (!parameter.key.starts_with("energy.")) continue;
    parameter.set(2 * std::get<int64_t>(parameter.get()));
    EXPECT_GT(launch.energy().total(), before) << parameter.key;
    before = launch.energy().total();
  }
}

}  // namespace
}  // namespace warpsim::test
