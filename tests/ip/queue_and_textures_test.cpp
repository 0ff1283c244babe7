#include <fmt/format.h>

#include <bit>
#include <random>

#include "harness/kernel_bench.h"
#include "ip/gpu_bench.h"

namespace warpsim::test {
namespace {

tlm::tlm_response_status enqueue(GpuBench& bench, const reg::Descriptor& descriptor) {
  bench.write32(reg::kDescriptor, low_word(bench.upload(&descriptor, sizeof descriptor).address));
  uint32_t command = reg::kLaunch;
  return bench.access(tlm::TLM_WRITE_COMMAND, reg::kQueue, &command, sizeof command);
}

TEST(QueuedCommands, RunInOrderWheneverTheyAreWritten) {
  GpuBench bench("gtx480", {.latency_ns = 40}, {"gpu.sms=1"});
  std::mt19937 random(1);
  uint32_t expected = 0;
  for (uint32_t i = 1; i <= 20; ++i) {
    const std::string step = fmt::format(
        "ld.global.u32 %r1, [%rd0]; mad.lo.u32 %r1, %r1, 31, {}; st.global.u32 [%rd0], %r1;", i);
    ASSERT_EQ(enqueue(bench, bench.describe(kernel_of(step), 1, 1)), tlm::TLM_OK_RESPONSE);
    expected = 31 * expected + i;
    sc_core::sc_start(static_cast<double>(1 + random() % 12), sc_core::SC_US);
  }
  EXPECT_EQ(bench.finish(), reg::kNoFault);
  EXPECT_EQ(bench.words()[0], expected);
  EXPECT_EQ(bench.read32(reg::kCommandsDone), 20);
}

TEST(QueuedCommands, StopAtAFaultUntilTheDoorbellRings) {
  GpuBench bench("gtx280", {}, {"gpu.sms=1"});
  const reg::Descriptor counting = bench.describe(kernel_of("red.global.add.u32 [%rd0], 1;"), 1, 1);
  enqueue(bench, counting);
  enqueue(bench, bench.describe(kernel_of("trap;"), 1, 1));
  for (uint32_t i = 1; i < reg::kQueueDepth; ++i)
    ASSERT_EQ(enqueue(bench, counting), tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(enqueue(bench, counting), tlm::TLM_GENERIC_ERROR_RESPONSE);
  EXPECT_EQ(bench.finish(), reg::kTrap);
  enqueue(bench, counting);
  EXPECT_EQ(bench.finish(), reg::kTrap);
  EXPECT_EQ(bench.read32(reg::kCommandsDone), 1);
  EXPECT_EQ(bench.run(counting), reg::kNoFault);
  EXPECT_EQ(bench.words()[0], 2);
}

TEST(GpuCommands, ADescriptorOfVersion2StillRuns) {
  GpuBench bench;
  reg::Descriptor descriptor = bench.describe(kernel_of("st.global.u32 [%rd1], 5;"), 1, 1);
  descriptor.size = 144;
  descriptor.textures = {1, 1};
  EXPECT_EQ(bench.run(descriptor), reg::kNoFault);
  EXPECT_EQ(bench.words()[0], 5);
}

const std::string kSampling = kernel_of(R"(
  cvt.rn.f32.u32 %f1, %r0; mov.f32 %f2, 0f3fc00000; mov.u64 %rd2, 2;
  tex.2d.v4.f32.f32 {%f3, %f4, %f5, %f6}, [%rd2, {%f1, %f2}]; st.global.f32 [%rd1], %f3;)");

TEST(TexturesInAPlatform, AreReadOverTheBusAndAfreshInEachLaunch) {
  for (const char* chip : {"gtx280", "gtx480", "h100"}) {
    GpuBench bench(chip, {.style = VariedMemory::Style::kOutOfOrder, .latency_ns = 90},
                   {"gpu.sms=2"});
    const std::span<uint32_t> row = bench.words().subspan(1024 + 128, 128);
    const reg::Texture texture{.address = bench.buffer() + 4096,
                               .pitch_bytes = 512,
                               .width = 100,
                               .height = 3,
                               .flags = reg::kLinearFilter};
    const std::array textures{reg::Texture{.address = bench.buffer(), .width = 1}, texture};
    reg::Descriptor descriptor = bench.describe(kSampling, 1, 128);
    descriptor.textures = bench.upload(textures.data(), sizeof textures);
    std::mt19937 random(2);
    for (int launch = 0; launch < 2; ++launch) {
      for (uint32_t& texel : row)
        texel = std::bit_cast<uint32_t>(static_cast<float>(random() % 999));
      ASSERT_EQ(bench.run(descriptor), reg::kNoFault) << bench.message();
      const auto texel = [&row](int x) {
        return std::bit_cast<float>(row[static_cast<size_t>(std::clamp(x, 0, 99))]);
      };
      for (int x = 0; x < 128; ++x)
        ASSERT_EQ(std::bit_cast<float>(bench.words()[static_cast<size_t>(x)]),
                  (texel(x - 1) + texel(x)) / 2)
            << chip << x;
    }
  }
}

TEST(TexturesInAPlatform, ThatAreWrongOrMissingAreFaults) {
  GpuBench bench;
  reg::Descriptor descriptor = bench.describe(kSampling, 1, 1);
  EXPECT_EQ(bench.run(descriptor), reg::kIllegalInstruction);
  EXPECT_THAT(bench.message(), testing::HasSubstr("the texture object"));
  using T = reg::Texture;
  for (const auto& [field, value] : {std::pair{&T::channels, 3U},
                                     {&T::channel_bytes, 1},
                                     {&T::channel, 3},
                                     {&T::flags, 8},
                                     {&T::flags, reg::kNormalizedValues},
                                     {&T::width, 0},
                                     {&T::height, 2}}) {
    T texture{.address = bench.buffer(), .width = 4};
    texture.*field = value;
    descriptor.textures = bench.upload(&texture, sizeof texture);
    EXPECT_EQ(bench.run(descriptor), reg::kBadDescriptor) << value;
    EXPECT_THAT(bench.message(), testing::StartsWith("descriptor: texture 1: "));
  }
}

}  // namespace
}  // namespace warpsim::test
