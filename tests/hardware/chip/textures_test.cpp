#include <bit>

#include "harness/recording_bench.h"

// Texels come with their cache lines.
namespace warpsim::test {
namespace {

TEST(TextureLines, ALinearFilterBlendsFourTexelsThatLieInFourLines) {
  constexpr uint32_t kWidth = 256;
  constexpr uint32_t kFirstTexel = 4096;
  // Thread t samples the corner between columns 4 t + 3 and 4 t + 4, and rows t % 4 and the next.
  const std::string kernel = kernel_of(R"(
    mad.lo.u32 %r1, %r0, 4, 4; cvt.rn.f32.u32 %f1, %r1;
    and.b32 %r2, %r0, 3; add.u32 %r2, %r2, 1; cvt.rn.f32.u32 %f2, %r2; mov.u64 %rd3, 2;
    tex.2d.v4.f32.f32 {%f3, %f4, %f5, %f6}, [%rd3, {%f1, %f2}]; st.global.f32 [%rd1], %f3;)");
  const auto texel = [](uint32_t x, uint32_t y) {
    return static_cast<float>(x * x + 1000 * y * y);
  };
  for (const char* gpu : {"8800gtx", "gtx280", "gtx480", "h100"}) {
    // The second cache has one line, so none is left by the time that the last arrives.
    for (const std::vector<std::string>& settings :
         {std::vector<std::string>{"gpu.sms=1"},
          {"gpu.sms=1", "texture_l1.bytes=32", "texture_l1.line_bytes=32", "texture_l1.ways=1"}}) {
      RecordingBench bench(gpu, settings, {});
      for (uint32_t i = 0; i < 5 * kWidth; ++i)
        bench.words()[kFirstTexel + i] = std::bit_cast<uint32_t>(texel(i % kWidth, i / kWidth));
      bench.device.services().textures[2] = {
          .address = bench.address() + uint64_t{kFirstTexel} * kWordBytes,
          .pitch_bytes = uint64_t{kWidth} * kWordBytes,
          .size = {kWidth, 5},
          .channels = 1,
          .channel_bytes = kWordBytes,
          .channel = Texture::Channel::kFloat,
          .linear_filter = true};
      ASSERT_EQ(bench.launch(kernel, 1, 63), std::nullopt);
      for (uint32_t thread = 0; thread < 63; ++thread) {
        const uint32_t x = 4 * thread + 3;
        const uint32_t y = thread % 4;
        EXPECT_EQ(std::bit_cast<float>(bench.words()[thread]),
                  (texel(x, y) + texel(x + 1, y) + texel(x, y + 1) + texel(x + 1, y + 1)) / 4)
            << gpu << " thread " << thread;
      }
    }
  }
}

}  // namespace
}  // namespace warpsim::test
