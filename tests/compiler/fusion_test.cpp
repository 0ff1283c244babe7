#include <fmt/format.h>

#include "harness/listing.h"

// The passes that make one instruction of several.
namespace warpsim::test {
namespace {

/// Runs `body`, which makes %r5 of %r1, %r2 and %r3, with `pass` on and off.
void expect_shorter_and_the_same(const std::string& pass, const std::string& body) {
  SCOPED_TRACE(body);
  const std::string kernel =
      kernel_of("mad.wide.u32 %rd2, %r0, 16, %rd0; ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd2];" +
                body + "st.global.u32 [%rd2], %r5;");
  KernelBench with("h100", {"gpu.sms=1"});
  KernelBench without("h100", {"gpu.sms=1", pass + "=false"});
  for (KernelBench* bench : {&with, &without}) {
    for (uint32_t i = 0; i < 128; ++i) bench->words()[i] = (i * i + 1) * 2654435761U;
    ASSERT_FALSE(bench->run(kernel, 1, 32).outcome.fault);
  }
  EXPECT_EQ(with.first_words(128), without.first_words(128));
  EXPECT_LT(with.lower(kernel).length, without.lower(kernel).length);
}

void expect_every_pair_fused(const std::vector<std::string>& operations) {
  for (const std::string& inner : operations) {
    for (const std::string& outer : operations) {
      for (const char* operands : {"%r6, %r3", "%r3, %r6"}) {
        expect_shorter_and_the_same(
            "compiler.fused_operations",
            fmt::format("{} %r6, %r1, %r2; {} %r5, {};", inner, outer, operands));
      }
    }
  }
}

TEST(Fusion, TwoSumsBecomeOneWhateverTheirSigns) {
  expect_every_pair_fused({"add.s32", "sub.s32"});
}

TEST(Fusion, TwoStepsOfLogicBecomeOneTable) {
  expect_every_pair_fused({"and.b32", "or.b32", "xor.b32"});
  expect_shorter_and_the_same("compiler.fused_operations",
                              "not.b32 %r6, %r1; and.b32 %r5, %r6, %r2;");
  expect_shorter_and_the_same("compiler.fused_operations",
                              "or.b32 %r6, %r1, %r2; not.b32 %r5, %r6;");
}

TEST(Fusion, AComparisonTakesInTheLogicAfterIt) {
  for (const char* logic : {"and", "or"}) {
    expect_shorter_and_the_same("compiler.fused_operations",
                                fmt::format("setp.lt.s32 %p1, %r1, %r2; setp.gt.u32 %p2, %r3, %r2; "
                                            "{}.pred %p3, %p1, %p2; selp.u32 %r5, %r1, %r3, %p3;",
                                            logic));
  }
}

constexpr const char* kFillTile =
    "mad.lo.u32 %r7, %r0, 16, tile; st.shared.v4.u32 [%r7], {%r1, %r2, %r3, %r4}; bar.sync 0;";

TEST(SharedLoads, NeighbouringAlignedWordsBecomeOneLoad) {
  expect_shorter_and_the_same("compiler.vector_shared_loads", std::string(kFillTile) + R"(
    xor.b32 %r7, %r7, 16; ld.shared.u32 %r8, [%r7+8]; ld.shared.u32 %r9, [%r7];
    ld.shared.u32 %r10, [%r7+12]; ld.shared.u32 %r11, [%r7+4];
    mad.lo.u32 %r5, %r8, 3, %r9; mad.lo.u32 %r5, %r5, 5, %r10; mad.lo.u32 %r5, %r5, 7, %r11;)");
}

TEST(SharedLoads, StayApartIfTheirAddressMayBeOddOrAStoreLiesBetween) {
  const auto loads = [](int shift, const char* between) {
    const std::vector<std::string> lines = shaped(
        "h100",
        fmt::format("shl.b32 %r1, %r0, {}; ld.shared.u32 %r2, [%r1]; {} ld.shared.u32 %r3, [%r1+4];"
                    "mul.lo.u32 %r2, %r2, %r3; st.global.u32 [%rd1], %r2;",
                    shift, between));
    return std::count_if(lines.begin(), lines.end(),
                         [](const std::string& line) { return line.starts_with("ld."); });
  };
  EXPECT_EQ(loads(3, ""), 1);
  EXPECT_EQ(loads(2, ""), 2);
  EXPECT_EQ(loads(3, "st.shared.u32 [tile+12], %r0;"), 2);
}

}  // namespace
}  // namespace warpsim::test
