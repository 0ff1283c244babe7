#include <random>

#include "harness/kernel_bench.h"
#include "parts/part_bench.h"

namespace warpsim::test {
namespace {

TEST(ObserverPart, HearsOfAllThatIsCountedAndOfEachLanesAddress) {
  std::mt19937 random(1);
  for (const char* gpu : {"gtx280", "gtx480", "gtx460", "h100"}) {
    for (const uint64_t stride : {uint64_t{1}, 2 + uint64_t{random()} % 14}) {
      const auto blocks = static_cast<uint32_t>(1 + random() % 9);
      const auto threads = static_cast<uint32_t>(1 + random() % 200);
      KernelBench bench(gpu, with_part({"gpu.sms=4"}, "sim.observer", Scripted::kStock));
      const std::string body = fmt::format(R"(
        mad.wide.u32 %rd2, %r0, {}, %rd0; ld.global.u32 %r1, [%rd2]; bar.sync 0;
        st.shared.u32 [tile], %r1; and.b32 %r2, %r0, 1; setp.eq.u32 %p1, %r2, 0;
        @%p1 st.global.u16 [%rd2+2], %r1;)",
                                           4 * stride);
      const CounterValues counters = bench.run(kernel_of(body), blocks, threads).counters;
      const auto heard = [&](const std::string& name) {
        return counters.at("parts.sim.observer." + name);
      };
      uint64_t bytes = 0;
      uint64_t sum = 0;
      for (uint64_t thread = 0; thread < threads; ++thread) {
        const uint64_t address = bench.address() + 4 * stride * thread;
        bytes += thread % 2 == 0 ? 6 : 4;
        sum += thread % 2 == 0 ? 2 * address + 2 : address;
      }
      SCOPED_TRACE(fmt::format("{}: {} x {}, stride {}", gpu, blocks, threads, stride));
      EXPECT_EQ(heard("global_bytes"), blocks * bytes);
      EXPECT_EQ(heard("address_sum"), blocks * sum);
      EXPECT_EQ(heard("calls"), counters.at("issue.warp_instructions"));
      EXPECT_EQ(heard("thread_instructions"), counters.at("issue.thread_instructions"));
      if (!bench.device.config().l2.present()) continue;
      EXPECT_EQ(heard("l1_hits"), counters.at("l1.hits"));
      EXPECT_EQ(heard("l2_misses"), counters.at("l2.misses"));
    }
  }
}

}  // namespace
}  // namespace warpsim::test
