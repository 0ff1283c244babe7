#include <regex>

#include "experiments/experiment.h"
#include "trace/trace_bench.h"

namespace warpsim::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using TraceOptions = TraceBench;

TEST_F(TraceOptions, TheDefaultShowsSm0InDetailAndSaysSo) {
  const CommandResult result = warpsim(kTour + std::string("--grid 30 --wave wave.fst"));
  EXPECT_THAT(result.err, HasSubstr("SM 0 in detail and the others in outline"));
  const WaveReader wave = read_fst("wave.fst");
  EXPECT_TRUE(wave.has("tpc0.sm0.lanes0.lane7.result"));
  EXPECT_FALSE(wave.has("tpc9.sm29.scheduler0.pc"));
  EXPECT_THAT(wave.values("tpc9.sm29.blocks.resident_warps"), testing::Contains("2"));
}

TEST_F(TraceOptions, TheLayoutNamesOnlySignalsOfItsWave) {
  const WaveReader wave = wave_of(kTour);
  const std::string layout = read("wave.gtkw");
  EXPECT_THAT(layout, HasSubstr((folder_ / "wave.fst").string()));
  const std::regex signal(R"(\} warpsim\.gpu\.([\w.]+))");
  size_t shown = 0;
  for (std::sregex_iterator i(layout.begin(), layout.end(), signal), end; i != end; ++i, ++shown)
    EXPECT_TRUE(wave.has((*i)[1])) << (*i)[1];
  EXPECT_GT(shown, 100);
}

TEST_F(TraceOptions, FiltersChooseSmsGroupsAndCycles) {
  const std::string command =
      kTour + std::string("--grid 30 --wave-sm 3,28-29 --wave-signals issue");
  const WaveReader whole = wave_of(command);
  EXPECT_FALSE(whole.has("tpc0.sm0.scheduler0.pc"));
  EXPECT_FALSE(whole.has("tpc1.sm3.lanes0.busy"));
  const WaveReader part = wave_of(command + " --wave-cycles 6600:7400 --trace trace.txt");
  EXPECT_EQ(part.first_cycle(), 6600);
  EXPECT_EQ(part.last_cycle(), 7401);
  for (Cycle cycle = 6600; cycle <= 7400; ++cycle) {
    for (const char* signal : {"tpc1.sm3.scheduler0.instruction", "tpc9.sm28.scheduler0.stall"})
      ASSERT_EQ(part.text(signal, cycle), whole.text(signal, cycle)) << cycle;
  }
  EXPECT_THAT(read("trace.txt"), testing::AllOf(HasSubstr(" sm=29 "), Not(HasSubstr(" sm=0 ")),
                                                Not(HasSubstr("cycle=65"))));
}

TEST_F(TraceOptions, AnSmShowsTheSameDetailAloneAsAmongAll) {
  const std::string command = kTour + std::string("--grid 30 --wave-sm ");
  const WaveReader all = wave_of(command + "all");
  const WaveReader alone = wave_of(command + "3");
  for (const char* name : {"warps.warp0.state", "warps.warp0.scoreboard", "registers.banks_read",
                           "lanes0.lane7.result", "load_store.response_id"}) {
    const std::string signal = std::string("tpc1.sm3.") + name;
    EXPECT_GT(alone.values(signal).size(), 2) << name;
    for (Cycle cycle = all.first_cycle(); cycle <= all.last_cycle(); ++cycle)
      ASSERT_EQ(alone.text(signal, cycle), all.text(signal, cycle)) << name << " at " << cycle;
  }
}

TEST_F(TraceOptions, ALaunchCanBeChosenAndItsCyclesCountFromItsStart) {
  build("bfs");
  const WaveReader wave =
      wave_of("run ./program --max-launches 4 --wave-launch 2 --wave-cycles 6500:6599");
  EXPECT_THAT(wave.values("launch"), testing::ElementsAre("2", "z"));
  EXPECT_EQ(wave.last_cycle() - wave.first_cycle(), 100);
  EXPECT_THAT(warpsim("run ./program --max-launches 1 --wave-launch 2 --wave none.fst").err,
              HasSubstr("none.fst was not written"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "none.fst"));
}

TEST_F(TraceOptions, WithoutAFilterSingleLanesStopAndTheWaveSaysWhere) {
  write("long.ptx", kernel_of(repeated("st.shared.u32 [tile], %r0; add.u32 %r0, %r0, %r0;", 130)));
  const std::string command = "run long.ptx --gpu gtx480 --block 512 --arg zeros:4";
  const std::string notes = warpsim(command + " --wave wave.fst").err;
  std::smatch advice;
  ASSERT_TRUE(std::regex_search(notes, advice, std::regex("--wave-cycles (\\d+):"))) << notes;
  const WaveReader cut = read_fst("wave.fst");
  EXPECT_THAT(cut.text("tpc0.sm0.single_lanes", std::stoull(advice[1]) + 1), HasSubstr("left out"));
  const auto beats = [](const WaveReader& wave) {
    return wave.cycles_of("tpc0.sm0.lanes0.lane0.thread", "0").size();
  };
  EXPECT_LT(beats(cut), 130);
  EXPECT_GE(beats(wave_of(command + " --wave-cycles 0:")), 130);
}

TEST_F(TraceOptions, AFilterThatMatchesNothingSaysSo) {
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"--trace t --wave-launch 0,3-4", "--wave-launch 3-4 matches nothing"},
           {"--timeline t --wave-cycles 0:10", "--wave-cycles 0:10 matches nothing"},
           {"--report t --wave-cycles 99999:", "--wave-cycles 99999: matches nothing"},
           {"--trace t --wave-cycles 6900:6901", "no instruction issued then"},
           {"--report t --wave-sm 0,7", "--wave-sm 7 matches nothing"},
           {"--wave t.vcd --wave-sm 7", "--wave-sm 7 matches nothing"},
           {"--wave t.vcd --wave-signals issue,rtl", "--wave-signals rtl needs --rtl"},
           {"--fast-forward 1", "--fast-forward 1 left nothing to time"}}) {
    const CommandResult result = warpsim(kTour + options + " --quiet");
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_THAT(warpsim("experiment warp --trace t --wave-cycles 0:1").err,
              HasSubstr("matches nothing"));
  for (const char* options : {"--trace t --wave-launch all --wave-sm all",
                              "--timeline t --wave-sm 0 --wave-cycles 6900:6901"})
    EXPECT_EQ(warpsim(kTour + std::string(options) + " --quiet").err, "") << options;
}

TEST_F(TraceOptions, AWaveShowsTheSmWhoseLanesAreInRtl) {
  if (std::string_view(WARPSIM_STOCK_LANE).empty())
    GTEST_SKIP() << "warpsim was built without Verilator";
  const std::string command = kTour + std::string("--rtl --rtl-sm 3 ");
  EXPECT_THAT(wave_of(command + "--grid 30").values("tpc1.sm3.rtl.lanes0.lane0.valid_i"),
              testing::Contains("1"));
  EXPECT_THAT(warpsim(command + "--grid 30 --wave w.vcd --wave-sm 0").err,
              HasSubstr("the wave has no RTL"));
  EXPECT_THAT(warpsim(command).err, HasSubstr("--rtl-sm 3 matches nothing"));
}

TEST_F(TraceOptions, BadOnesAreRefusedBeforeAnythingRuns) {
  write("kept.fst", "kept");
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"--wave out.txt", "must name a .fst or .vcd file"},
           {"--wave missing/out.fst", "cannot write missing/out.fst"},
           {"--trace missing/out.txt", "cannot write missing/out.txt"},
           {"--timeline .", "cannot write ."},
           {"--report missing/out.html", "cannot write missing/out.html"},
           {"--wave a.vcd --trace a.gtkw", "is named for two outputs"},
           {"--wave kept.fst --wave-sm 30", "--wave-sm names 30, but the last is 29"},
           {"--wave kept.fst --wave-sm 2-1", "--wave-sm must be numbers"},
           {"--wave kept.fst --wave-launch first", "--wave-launch must be numbers"},
           {"--wave kept.fst --wave-cycles 9:8", "--wave-cycles must be FROM:TO"},
           {"--wave kept.fst --wave-signals lane", "has no group 'lane'"},
           {"--wave kept.fst --mode functional", "need timed mode"},
           {"--wave-sm 1", "need --wave"}}) {
    expect_refusal(kTour + options, 2, message);
  }
  EXPECT_EQ(read("kept.fst"), "kept");
}

TEST_F(TraceOptions, EveryExperimentShowsALaunchAndPrintsTheSame) {
  for (const experiments::Experiment& experiment : experiments::all_experiments()) {
    const CommandResult traced =
        warpsim("experiment " + experiment.name +
                " --wave wave.fst --wave-signals issue --report page.html");
    EXPECT_TRUE(succeeded(traced));
    EXPECT_THAT(read_fst("wave.fst").values("kernel"), testing::Contains(experiment.name));
    EXPECT_THAT(read("page.html"), HasSubstr("\"findings\":[{"));
    EXPECT_EQ(traced.out, warpsim("experiment " + experiment.name).out);
  }
  expect_refusal("experiment all --wave wave.fst", 2, "need the name of one experiment");
  expect_refusal("experiment warp --report missing/page.html", 2, "cannot write");
}

}  // namespace
}  // namespace warpsim::test
