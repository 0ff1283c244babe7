#include <random>
#include <regex>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"
#include "harness/wave_reader.h"
#include "rtl_bench.h"

// What a user is left with when a lane fails.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

class RtlFailure : public NeedsLanes<CommandBench> {
 protected:
  static constexpr uint32_t kThreads = 64;

  /// Runs two blocks whose threads each load a word into %r1 and %f1, and do `work`. All words are
  /// 0 but that of one thread, counted over the grid.
  [[nodiscard]] CommandResult run(const std::string& work, uint32_t thread, uint32_t word,
                                  const std::string& options) const {
    std::vector<uint32_t> words(size_t{2} * kThreads);
    words[thread] = word;
    write("words", {reinterpret_cast<const char*>(words.data()), words.size() * kWordBytes});
    write("k.ptx", kernel_of("mov.u32 %r2, %ctaid.x; mad.wide.u32 %rd1, %r2, 256, %rd1; "
                             "ld.global.u32 %r1, [%rd1]; mov.b32 %f1, %r1;" +
                             work));
    return warpsim("run k.ptx --grid 2 --block 64 --arg in:words --set gpu.sms=2 --wave w.vcd " +
                   options);
  }

  static uint64_t number_after(const std::string& start, const std::string& text) {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(text, match, std::regex(start + "([0-9]+)"))) << text;
    return match.empty() ? 0 : std::stoull(match[1]);
  }

  const std::string square_ = "fma.rn.f32 %f1, %f1, %f1, 0.25; st.global.f32 [%rd1], %f1;";
  const std::string sum_ = "add.u32 %r1, %r0, %r1; st.global.u32 [%rd1], %r1;";
};

TEST_F(RtlFailure, AMismatchIsMarkedAndTheLayoutOpensOnItsLane) {
  std::mt19937 random(1);
  for (const auto& [gpu, width] : {std::pair{"gtx280", 8U}, {"gtx480", 16U}, {"h100", 16U}}) {
    const auto thread = static_cast<uint32_t>(random()) % (2 * kThreads);
    const CommandResult result =
        run(square_, thread, 0x3f800001, with_lane("planted") + "--wave-sm all --gpu " + gpu);
    ASSERT_EQ(result.status, 3) << result.err;
    const Cycle cycle = number_after("mismatch in cycle ", result.err);
    const uint64_t sm = number_after(", SM ", result.err);
    const WaveReader wave(read("w.vcd"));
    EXPECT_THAT(wave.cycles_of("rtl_failure.marker", "1"), testing::ElementsAre(cycle));
    EXPECT_EQ(wave.number("rtl_failure.sm", cycle), sm);
    EXPECT_EQ(wave.number("rtl_failure.expected", cycle), 0x3fa00002);
    const uint64_t sp = wave.number("rtl_failure.sp", cycle).value();
    EXPECT_EQ(sp % width, thread % width);

    const std::string lane =
        fmt::format("tpc{}.sm{}.rtl.lanes{}.lane{}.", sm / load_config(gpu).cluster.sms, sm,
                    sp / width, sp % width);
    EXPECT_EQ(wave.number(lane + "result_o", cycle), 0x3fa00001);
    EXPECT_EQ(wave.number(lane + "lock_step.expected", cycle), 0x3fa00002);
    EXPECT_THAT(wave.cycles_of(lane + "lock_step.mismatch", "1"), testing::ElementsAre(cycle));

    const std::string layout = read("w.gtkw");
    EXPECT_EQ(number_after("\n\\*[-.0-9]+ ", layout), wave.picoseconds_of(cycle));
    EXPECT_EQ(number_after("timestart. ", layout), wave.picoseconds_of(cycle - 16));
    EXPECT_LT(layout.find(lane + "lock_step.expected"), layout.find(".scheduler0."));
  }
}

TEST_F(RtlFailure, OneOutsideTheDetailIsStillMarkedAndSaysHowToSeeIt) {
  const CommandResult result = run(square_, kThreads + 5, 0x3f800001,
                                   with_lane("planted") + "--gpu gtx480 --rtl-count-mismatches");
  ASSERT_TRUE(succeeded(result));
  EXPECT_THAT(result.err, HasSubstr("--wave-sm 1 shows its signals"));
  const Cycle cycle = number_after("mismatch in cycle ", result.err);
  const WaveReader wave(read("w.vcd"));
  EXPECT_EQ(wave.number("rtl_failure.result", cycle), 0x3fa00001);
  EXPECT_EQ(wave.number("rtl_failure.marker", cycle + 1), 0);
  EXPECT_THAT(read("w.gtkw"), HasSubstr("rtl_failure.expected"));
}

TEST_F(RtlFailure, AFatalEndsTheRunWith3NamesItsPlaceAndKeepsTheWave) {
  const CommandResult result = run(sum_, 37, 0xbad00003, with_lane("moody") + "--stats s.json");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr(" in tpc0.sm0.rtl.lanes0.lane5.sp_lane: gave up"));
  // It fails as it takes the thread, which is then the newest in it.
  EXPECT_THAT(result.err, testing::ContainsRegex("(SM 0,|the newest is) warp 1, lane 5, pc"));
  const Cycle cycle = number_after("RTL assertion failure in cycle ", result.err);
  const WaveReader wave(read("w.vcd"));
  EXPECT_EQ(number_after("gave up at ", result.err), wave.picoseconds_of(cycle));
  EXPECT_EQ(wave.number("tpc0.sm0.rtl.lanes0.lane5.b_i", cycle - 1), 0xbad00003);
  EXPECT_EQ(wave.number("rtl_failure.marker", cycle), 1);
  EXPECT_THAT(read("s.json"), HasSubstr("\"status\": \"rtl_mismatch\""));
}

TEST_F(RtlFailure, WhatALanePrintsComesOnceWithTheWavesTime) {
  for (const char* gpu : {"gtx280", "h100"}) {
    const CommandResult result =
        run(sum_, 2, 0xbad00005,
            with_lane("moody") + "--quiet --set 'ops.simple.unit=sp' --gpu " + gpu);
    ASSERT_TRUE(succeeded(result));
    EXPECT_EQ(result.out, "");
    ASSERT_THAT(
        result.err,
        testing::MatchesRegex("tpc0.sm0.rtl.lanes[0-9].lane2.sp_lane took tag [0-9]+ at [0-9]+\n"));
    const WaveReader wave(read("w.vcd"));
    const std::string lane = result.err.substr(0, result.err.find("sp_lane"));
    const uint64_t period = wave.picoseconds_of(wave.first_cycle()) / wave.first_cycle();
    const Cycle before_edge = number_after(" at ", result.err) / period - 1;
    EXPECT_EQ(wave.number(lane + "tag_i", before_edge), number_after("tag ", result.err));
    EXPECT_EQ(wave.number(lane + "ready_o", before_edge), 1);
  }
}

}  // namespace
}  // namespace warpsim::test
