#include <nlohmann/json.hpp>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"

// The warpsim command, on PTX so that no compiler is needed.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

class Command : public CommandBench {
 protected:
  Command() {
    write("scale.ptx", std::string(kPtxHeader) + R"(
      .entry _Z5scalefPfS_(.param .f32 factor, .param .u64 from, .param .u64 to) {
        .reg .f32 f<2>; .reg .b64 d<2>; .reg .b32 i;
        ld.param.f32 f0, [factor]; ld.param.u64 d0, [from]; ld.param.u64 d1, [to];
        mov.u32 i, %tid.x; mad.wide.u32 d0, i, 4, d0; mad.wide.u32 d1, i, 4, d1;
        ld.global.f32 f1, [d0]; mul.f32 f1, f1, f0; st.global.f32 [d1], f1; })");
    write("x.bin", floats({1, -2}));
  }

  static std::string floats(const std::vector<float>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
  }

  const std::string scale_ = "run scale.ptx --block 2 --arg 2.5 --arg in:x.bin --arg out:8:y.bin ";
};

TEST_F(Command, RunsABareKernelBetweenFilesAndSummarisesIt) {
  const CommandResult result = warpsim(scale_ + "--kernel scale");
  ASSERT_TRUE(succeeded(result));
  EXPECT_EQ(read("y.bin"), floats({2.5, -5}));
  EXPECT_EQ(result.out, "");
  for (const char* part : {"scale<<<1, 2>>>", "cycles", " us", "IPC", "limited by blocks",
                           "lane use", "stalls", "DRAM"}) {
    EXPECT_THAT(result.err, HasSubstr(part));
  }
  EXPECT_EQ(warpsim(scale_ + "--quiet").err, "");
}

TEST_F(Command, StatisticsHaveTheDocumentedFields) {
  ASSERT_TRUE(succeeded(warpsim(scale_ + "--set gpu.sms=3 --stats timed.json")));
  const auto timed = nlohmann::json::parse(read("timed.json"));
  EXPECT_EQ(timed.at("format"), 1);
  EXPECT_EQ(timed.at("config").at("gpu").at("sms"), 3);
  const auto& launch = timed.at("launches").at(0);
  EXPECT_EQ(launch.at("kernel"), "scale");
  EXPECT_EQ(launch.at("block"), nlohmann::json({2, 1, 1}));
  EXPECT_EQ(launch.at("thread_instructions"), 2 * launch.at("warp_instructions").get<int>());
  EXPECT_GT(launch.at("cycles"), launch.at("launch_overhead_cycles").get<int>() + 440);
  EXPECT_DOUBLE_EQ(launch.at("seconds"), launch.at("cycles").get<double>() / 1296e6);

  for (const auto& [page, object] : {std::pair("statistics.md", timed),
                                     {"statistics.md", launch},
                                     {"parameters.md", launch.at("stalls")},
                                     {"parameters.md", launch.at("counters")},
                                     {"cost.md", launch.at("energy_nj")},
                                     {"cost.md", timed.at("storage_bits")}}) {
    const std::string manual =
        read_file(std::string(WARPSIM_SOURCE_FOLDER "/docs/reference/") + page);
    for (const auto& field : object.items())
      EXPECT_THAT(manual, HasSubstr("`" + field.key() + "`"));
  }

  ASSERT_TRUE(succeeded(warpsim(scale_ + "--mode functional --stats functional.json")));
  const auto functional = nlohmann::json::parse(read("functional.json")).at("launches").at(0);
  EXPECT_EQ(functional.at("warp_instructions"), launch.at("warp_instructions"));
  for (const char* timing : {"cycles", "seconds", "launch_overhead_cycles", "stalls", "energy_nj"})
    EXPECT_FALSE(functional.contains(timing));
}

TEST_F(Command, TheTotalOfACostIsTheSumOfItsParts) {
  ASSERT_TRUE(succeeded(warpsim(scale_ + "--stats timed.json")));
  const auto timed = nlohmann::json::parse(read("timed.json"));
  for (const auto* cost :
       {&timed.at("storage_bits"), &timed.at("launches").at(0).at("energy_nj")}) {
    double parts = 0;
    for (const auto& part : cost->items())
      parts += part.key() == "total" ? 0 : part.value().get<double>();
    EXPECT_GT(parts, 0);
    EXPECT_NEAR(cost->at("total"), parts, 1e-6);
  }
}

TEST_F(Command, ReadsBackTheConfigurationThatItPrints) {
  const CommandResult printed =
      warpsim("config --gpu fermi --set sm.lanes=64 --set sm.scheduler=lrr");
  write("my gpu.toml", printed.out);
  EXPECT_THAT(printed.out, testing::ContainsRegex("\nlanes = 64 +# SPs per SM"));
  EXPECT_EQ(warpsim("config --gpu 'my gpu.toml'").out, printed.out);
}

TEST_F(Command, ReportsOccupancy) {
  EXPECT_EQ(
      nlohmann::json::parse(warpsim("occupancy --gpu g80 --block 96 --registers 12 --json").out),
      nlohmann::json({{"blocks_per_sm", 5},
                      {"warps_per_sm", 15},
                      {"occupancy", 0.625},
                      {"limited_by", "registers"}}));
  EXPECT_THAT(warpsim("occupancy --block 64 --registers 8 --shared 9000").out,
              HasSubstr("limited by shared_memory"));
}

TEST_F(Command, HelpHasExamples) {
  EXPECT_THAT(warpsim("--help").out, HasSubstr("warpsim run --gpu gtx280"));
  EXPECT_THAT(warpsim("run --help").out, HasSubstr("--max-cycles"));
  EXPECT_EQ(warpsim("").status, 2);
}

TEST_F(Command, BadUsageAndInputGetOneMessageAndStatus2) {
  write("broken.ptx", kernel_of("add.u32 %r1 %r2;"));
  write("notes.txt", "not a program");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"launch", "launch"},
           {"run", "TARGET is required"},
           {"run --mode fast scale.ptx", "--mode"},
           {"run --max-cycles -5 scale.ptx", "--max-cycles must be a whole number"},
           {"run --gpu voodoo scale.ptx", "unknown GPU 'voodoo'"},
           {"run --set sm.lane=4 scale.ptx", "did you mean 'sm.lanes'"},
           {"config --set sm.scheduler=fifo", "one of lrr, gto, two_level"},
           {"occupancy --block 0 --registers 1", "--block must be"},
           {"run missing.cu", "cannot read missing.cu"},
           {"run missing", "cannot read ./missing"},
           {"run notes.txt", "is not CUDA source"},
           {"run /bin/true", "does not use the CUDA runtime"},
           {"run /bin/true 10", "arguments go after --"},
           {"run --grid 2 a.cu", "only for a .ptx file"},
           {"run broken.ptx", "broken.ptx:11: expected ';'"},
           {"run scale.ptx", "has 3 parameters"},
           {"run scale.ptx --kernel other", "must name one of: _Z5scalefPfS_"},
           {"run scale.ptx --arg x --arg 0 --arg 0", "--arg x: 'x' is not a number"},
           {"run scale.ptx --arg zeros:4 --arg 0 --arg 0",
            "it is 8 bytes, but parameter 1 takes 4"},
           {scale_ + "--grid 1,2,3,4", "--grid must be"},
           {scale_ + "--grid 70000",
            "gridDim.x: 70000, but the limit on GeForce GTX 280 is 65535 (--relax lifts it)"},
           {scale_ + "--stats missing/stats.json", "cannot write missing/stats.json"},
           {scale_ + "--stats scale.ptx", "will not be written over"}}) {
    expect_refusal(arguments, 2, message);
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "y.bin"));
}

TEST_F(Command, AFullDiskIsAnError) {
  expect_refusal(scale_ + "--quiet --stats /dev/full", 2, "No space left");
}

TEST_F(Command, AKernelThatCannotFinishGivesStatus3) {
  write("tensor.ptx", kernel_of("tcgen05.wait::ld.sync.aligned;"));
  expect_refusal("run tensor.ptx --arg 0", 3,
                 "tensor.ptx:11: the instruction tcgen05.wait::ld.sync.aligned is not supported");

  write("endless.ptx", kernel_of("again: red.global.add.u32 [%rd0], 1; bra again;"));
  for (const char* mode : {"timed", "functional"}) {
    const CommandResult result =
        warpsim("run endless.ptx --arg zeros:4 --max-cycles 20000 --stats stats.json --mode " +
                std::string(mode));
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, HasSubstr("stopped at --max-cycles\n  block (0, 0, 0) warp 0 lanes "
                                      "0x00000001 at endless.ptx:11"));
    EXPECT_EQ(nlohmann::json::parse(read("stats.json")).at("launches").at(0).at("status"),
              "max_cycles");
  }
}

TEST_F(Command, RelaxLiftsLaunchLimits) {
  write("wide.ptx", kernel_of("st.global.u32 [%rd1], 1;"));
  const std::string arguments = "run wide.ptx --gpu g80 --block 1024 --arg out:4096:ones.bin";
  expect_refusal(arguments, 2, "--relax");
  ASSERT_TRUE(succeeded(warpsim(arguments + " --relax")));
  EXPECT_EQ(read("ones.bin"), repeated(std::string("\1\0\0\0", 4), 1024));
}

TEST_F(Command, ShowsProgressOnATerminal) {
  write("endless.ptx", kernel_of("again: red.global.add.u32 [%rd0], 1; bra again;"));
  const std::string run = R"(timeout --foreground 3 \"$W\" run endless.ptx --arg zeros:4)";
  EXPECT_THAT(shell("script -qc \"" + run + "\" /dev/null </dev/null").out,
              HasSubstr("warpsim: test 0% (0 of 1 blocks)"));
}

}  // namespace
}  // namespace warpsim::test
