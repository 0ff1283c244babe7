#include <warpsim/gpu.h>

#include "harness/kernel_bench.h"
#include "host/systemc_context.h"

namespace warpsim::test {
namespace {

TEST(GpuConstruction, ABadChipThrowsAndSaysWhy) {
  const auto build = [](const std::string& chip, const std::string& setting) {
    return [=] {
      const SystemcContext context;
      const Gpu gpu("gpu", chip, {setting});
    };
  };
  EXPECT_THAT(build("gtx281", "gpu.sms=1"), throws_with<std::runtime_error>("gtx280"));
  EXPECT_THAT(build("gtx280", "gpu.smz=1"), throws_with<std::runtime_error>("gpu.sms"));
  EXPECT_THAT(build("gtx280", "sm.scheduler=best"), throws_with<std::runtime_error>("gto"));
}

TEST(GpuConstruction, SoDoesATimeResolutionThatWouldBendTheClock) {
  const auto build = [](const std::string& clock) {
    return [=] {
      const SystemcContext context;
      sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
      const Gpu gpu("gpu", "gtx280", {"gpu.clock_mhz=" + clock});
    };
  };
  EXPECT_THAT(build("1296"), throws_with<std::runtime_error>("resolution of 1 ns is too coarse"));
  EXPECT_NO_THROW(build("500")());
}

}  // namespace
}  // namespace warpsim::test
