#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"
#include "harness/wave_reader.h"
#include "rtl_bench.h"

// All that runs Verilator as a user would. Each build takes seconds, so a test does much with one.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

class RtlBuilds : public NeedsLanes<CommandBench> {
 protected:
  RtlBuilds() {
    write("k.ptx", kernel_of("st.global.u32 [%rd1], %r0;"));
    // Optimising takes most of a build's time.
    write("compiler", R"(#!/bin/sh
      case "$*" in *-shared*)
        echo >> links
        if [ -f interrupts ]; then c++ "$@" -E; kill -KILL $PPID; exit; fi
      esac
      exec c++ "$@" -O0)");
    std::filesystem::permissions(folder_ / "compiler", std::filesystem::perms::owner_all);
  }

  /// With a cache of its own.
  [[nodiscard]] CommandResult building(const std::string& command) const {
    return shell("export WARPSIM_CACHE=cache CXX=./compiler TMPDIR=\"$PWD\"; " + command);
  }
  [[nodiscard]] size_t links() const { return shell("cat links").out.size(); }

  /// A lane that computes nothing, and prints `VARIANT. It has that from a file outside its folder,
  /// which a variable of the environment leads to.
  void write_talking_lane() const {
    ASSERT_TRUE(succeeded(shell("mkdir 'my lane' first second")));
    write("my lane/lane.f", "-y $INCLUDES");
    write("my lane/sp_lane.sv", R"(`include "variant.svh"
      module sp_lane (input logic clk_i, rst_ni, valid_i, enable_i, input logic [7:0] tag_i,
                      input sp_pkg::control_t control_i, input logic [63:0] a_i, b_i, c_i,
                      output logic valid_o, flag_o, supported_o, output logic [7:0] tag_o,
                      output logic [63:0] result_o);
        logic [7:0] tripled;
        logic [69:0] memory[2];
        logic bits[3];
        assign supported_o = control_i.op == sp_pkg::OpNone;
        assign tripled = 8'd3 * `VARIANT;
        assign {memory[1], bits[2]} = {6'd9, 64'd5, 1'b1};
        always_ff @(posedge clk_i) {valid_o, tag_o} <= {valid_i, tag_i};
        initial $display("variant %0d", `VARIANT);
      endmodule)");
  }

  static std::string talking(const std::string& includes, const std::string& options = "") {
    return fmt::format(
        R"(INCLUDES="$PWD/{}" "$W" run k.ptx --arg zeros:4 --rtl --rtl-lane 'my lane/' {})",
        includes, options);
  }
};

TEST_F(RtlBuilds, TheCacheCompilesEachDesignOnceWhateverHappens) {
  write_talking_lane();
  write("first/variant.svh", "`define VARIANT 0");
  write("interrupts", "");
  EXPECT_EQ(building(talking("first")).status, 128 + SIGKILL);
  ASSERT_TRUE(succeeded(shell("rm interrupts links")));

  const CommandResult together = building(
      fmt::format("for i in 1 2 3; do ({} 2>$i.txt || echo failed) & done; wait; cat ?.txt "
                  "| grep -c 'with the RTL lane my lane'",
                  talking("first")));
  EXPECT_EQ(together.out, "3\n");
  EXPECT_EQ(links(), 1);

  std::mt19937 random(1);
  std::set<uint32_t> built{0};
  for (int edit = 0; edit < 8; ++edit) {
    const std::string includes = random() % 2 == 0 ? "first" : "second";
    const auto variant = static_cast<uint32_t>(random() % 3);
    write(includes + "/variant.svh", fmt::format("`define VARIANT {}", variant));
    const CommandResult result = building(talking(includes));
    ASSERT_TRUE(succeeded(result));
    EXPECT_THAT(result.err, HasSubstr(fmt::format("variant {}\n", variant)));
    EXPECT_EQ(result.err.find("compiling the RTL lane") != std::string::npos,
              built.insert(variant).second);
    EXPECT_EQ(links(), built.size());
  }

  write("first/variant.svh", "`define VARIANT 2");
  ASSERT_TRUE(succeeded(building(talking("first", "--rtl-all-nets --wave w.vcd"))));
  const WaveReader wave(read("w.vcd"));
  const std::string lane = "tpc0.sm0.rtl.lanes0.lane7.";
  const Cycle cycle = wave.cycles_of(lane + "valid_i", "1").at(0);
  EXPECT_EQ(wave.number(lane + "tripled", cycle), 6);
  EXPECT_EQ(wave.number(lane + "memory(1)_from0", cycle), 5);
  EXPECT_EQ(wave.number(lane + "memory(1)_from64", cycle), 9);
  EXPECT_EQ(wave.number(lane + "bits(2)", cycle), 1);
}

TEST_F(RtlBuilds, AFolderThatCannotBeBuiltIsRefusedWithTheReason) {
  const auto expect_failure = [this](const std::string& environment, const std::string& message) {
    const CommandResult result =
        building(environment + " \"$W\" run k.ptx --arg zeros:4 --rtl --rtl-lane mine");
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  };
  ASSERT_TRUE(succeeded(shell("mkdir mine && cp \"$S/rtl/sv/sp_delay.sv\" mine/delay.sv")));
  expect_failure("", "mine replaces no module");
  write("mine/sp_delay.sv", "module sp_delay;\nwire wire;\nendmodule");
  expect_failure("", "2 | wire wire;");
  ASSERT_TRUE(succeeded(shell("mv mine/delay.sv mine/sp_delay.sv")));
  expect_failure("PATH=/absent", "needs Verilator on the PATH");
  expect_failure("CXX=absent++", "cannot run absent++");
  expect_failure("WARPSIM_CACHE=k.ptx", "WARPSIM_CACHE can name another cache");
}

TEST_F(RtlBuilds, AnInstalledWarpsimSweepsTheExampleAndBuildsALaneWithCMake) {
  ASSERT_TRUE(succeeded(shell(fmt::format("'{}' --install '{}' --prefix first && mv first prefix",
                                          WARPSIM_CMAKE, WARPSIM_BUILD_FOLDER))));
  const std::string example = "prefix/share/warpsim/rtl/examples/quarter_rate";
  const std::string sweep = fmt::format(
      "WARPSIM_CACHE=\"$PWD/cache\" prefix/bin/warpsim sweep {}/study.toml --out o", example);
  ASSERT_TRUE(succeeded(shell(sweep)));
  EXPECT_EQ(shell("cut -d , -f 3,4 o/results.csv | xargs").out,
            "rtl_lane,status stock,ok ../quarter_rate,ok stock,ok ../quarter_rate,ok\n");
  std::array<double, 4> cycles{};
  std::istringstream column(shell("tail -n +2 o/results.csv | cut -d , -f 5").out);
  for (double& value : cycles) column >> value;
  EXPECT_LT(cycles[1] / cycles[0], 1.1) << "one FMA hides behind the memory";
  EXPECT_GT(cycles[3] / cycles[2], 2);
  EXPECT_THAT(shell(sweep).err, HasSubstr("0 to run, 4 finished earlier"));
  ASSERT_TRUE(succeeded(
      shell(fmt::format("sed -i 's/flag_o   = 1.b0/flag_o = 1/' {}/sp_lane.sv", example))));
  EXPECT_THAT(shell(sweep).err, HasSubstr("2 to run, 2 finished earlier"));

  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(mine CXX)
    find_package(warpsim REQUIRED)
    warpsim_add_lane(slow ${warpsim_RTL_DIR}/examples/quarter_rate ALL_NETS))");
  ASSERT_TRUE(succeeded(shell(fmt::format(
      "'{0}' -B b -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" && '{0}' --build b --parallel 1",
      WARPSIM_CMAKE))));
  EXPECT_THAT(shell("ninja -C b").out, HasSubstr("no work to do"));
  ASSERT_TRUE(
      succeeded(shell("prefix/bin/warpsim run k.ptx --arg zeros:4 --rtl --rtl-lane b/slow.so "
                      "--rtl-all-nets --wave w.vcd")));
  EXPECT_TRUE(WaveReader(read("w.vcd"))
                  .has("tpc0.sm0.rtl.lanes0.lane0.u_fma.u_multiply.u_multiplier.carried"));
}

TEST_F(RtlBuilds, VerilatorAloneReplaysVectorsAndCatchesAPlantedBug) {
  write("k.ptx", kernel_of(R"(
    cvt.rn.f32.u32 %f1, %r0; fma.rn.f32 %f1, %f1, 0f3dcccccd, 0f3f000001; st.global.f32 [%rd1], %f1;
    add.cc.u32 %r1, %r0, -20; addc.u32 %r1, %r1, 0; mul.wide.s32 %rd2, %r1, 0x12345678;
    st.global.u64 [%rd0+256], %rd2;)"));
  ASSERT_TRUE(succeeded(warpsim(
      "run k.ptx --block 64 --arg zeros:512 --gpu gtx480 --rtl --rtl-vectors v --stats s.json")));
  const int results = nlohmann::json::parse(read("s.json"))["launches"][0]["rtl"]["results"];
  // One build serves as the stock lane, and with +bug as the planted one.
  ASSERT_TRUE(succeeded(shell(R"(cp -r "$S/rtl/sv" "$S/rtl/replay" . &&
    sed -i 's/48.(b_i)/& ^ 48'\''($test$plusargs("bug")) << 24/' sv/sp_significand_multiplier.sv &&
    out=$(mktemp -d) && verilator --binary --assert -fno-reorder sv/sp_pkg.sv sv/sp_math_pkg.sv -y sv \
      replay/sp_lane_replay.sv --top-module sp_lane_replay --Mdir $out \
      -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' &&
    mv $out/Vsp_lane_replay replays; status=$?; rm -r $out; exit $status)")));
  const auto replay = [this](const std::string& options) {
    return shell("ulimit -c 0; ./replays " + options);
  };
  const CommandResult stock = replay("+vectors=v");
  EXPECT_TRUE(succeeded(stock));
  EXPECT_THAT(stock.out, HasSubstr(fmt::format("PASS: {} results are right", results)));

  const auto expect_failure = [&replay](const std::string& options, const std::string& pattern) {
    const CommandResult result = replay(options);
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.out, testing::ContainsRegex(pattern));
  };
  expect_failure("+vectors=v +bug", "v/sm0.vec:[0-9]+ .cycle [^\n]*mad.f32[^\n]*the lane gives");
  expect_failure("+vectors=absent", "absent has no vector");
  ASSERT_TRUE(
      succeeded(shell("mkdir flag upper cut && sed 's/ 1 2$/ 0 2/' v/sm0.vec > flag/sm0.vec && "
                      "sed -E 's/ ffffffff([0-9a-f]{8} 0 1)$/ \\1/' v/sm0.vec > upper/sm9.vec && "
                      "sed '3s/ [^ ]*$//' v/sm0.vec > cut/sm0.vec")));
  expect_failure("+vectors=flag", "with flag 1, and the vector [0-9a-f]+ with flag 0");
  expect_failure("+vectors=upper", "the lane gives ffffffff");
  expect_failure("+vectors=cut", "sm0.vec:3 [^\n]* is not a vector");
}

}  // namespace
}  // namespace warpsim::test
