#include "harness/kernel_bench.h"
#include "sweep/sweep_bench.h"

namespace warpsim::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class SweepCommand : public SweepBench {
 protected:
  /// Expects the row's statistics and figures to be those of a run with these arguments.
  void expect_as_single_run(const CsvRow& row, const std::string& arguments) const {
    ASSERT_EQ(row.at("status"), "ok");
    ASSERT_TRUE(succeeded(warpsim("run --stats single.json " + arguments)));
    EXPECT_EQ(read("out/" + row.at("folder") + "/stats.json"), read("single.json"));
    const auto statistics = nlohmann::json::parse(read("single.json"));
    uint64_t cycles = 0;
    uint64_t memory_stalls = 0;
    double energy = 0;
    for (const auto& launch : statistics["launches"]) {
      cycles += launch["cycles"].get<uint64_t>();
      memory_stalls += launch["stalls"]["memory"].get<uint64_t>();
      energy += launch["energy_nj"]["total"].get<double>();
    }
    EXPECT_EQ(row.at("cycles"), std::to_string(cycles));
    EXPECT_EQ(row.at("stall.memory"), std::to_string(memory_stalls));
    EXPECT_NEAR(std::stod(row.at("energy_nj")), energy, energy * 1e-9);
    EXPECT_EQ(row.at("storage_bits"), statistics["storage_bits"]["total"].dump());
  }
};

TEST_F(SweepCommand, GivesTheFiguresOfSingleRunsOnEachPreset) {
  const CommandResult result = warpsim(
      std::string("sweep --gpu g80 --gpu fermi --vary gpu.sms=1:4:x2 --relax --registers 20 "
                  "--set sm.scheduler=gto --out out") +
      kTour);
  ASSERT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("[6/6] gpu="));
  EXPECT_THAT(read("out/results.csv"), StartsWith("gpu,gpu.sms,status,cycles,"));
  ASSERT_EQ(rows().size(), 6);
  for (const CsvRow& row : rows()) {
    expect_as_single_run(
        row,
        fmt::format("--gpu {} --set gpu.sms={} --relax --registers 20 --set sm.scheduler=gto {}",
                    row.at("gpu"), row.at("gpu.sms"), kTour));
  }
  EXPECT_EQ(rows()[0].at("l2.misses"), "");
  EXPECT_NE(rows()[3].at("l2.misses"), "");
}

TEST_F(SweepCommand, MakesARowOfEachPointThatIsInvalidFailsOrHangs) {
  write_program();
  ASSERT_TRUE(succeeded(warpsim("build --compiler clang subject.cu -o subject")));
  const std::string sweep = "\"$W\" sweep subject --out out ";
  ASSERT_TRUE(succeeded(shell(sweep + "--vary gpu.sms=0,2,4,5 -- moody")));
  const std::vector<CsvRow> all = rows();
  ASSERT_EQ(all.size(), 4);
  EXPECT_THAT(all[0].at("status"), StartsWith("invalid: gpu.sms must be"));
  EXPECT_EQ(all[1].at("status"), "failed: exit status 7");
  EXPECT_THAT(all[2].at("status"), StartsWith("failed: kernel fill<1, 2> was not launched"));
  EXPECT_EQ(all[2].at("cycles"), "");
  expect_as_single_run(all[3], "--set gpu.sms=5 subject");
  EXPECT_EQ(read("out/" + all[1].at("folder") + "/stdout.txt"), "[moody]\n");
  EXPECT_EQ(points_run_by(sweep + "--vary gpu.sms=0,2,4,5 -- moody"), 0);
  EXPECT_EQ(points_run_by(sweep + "--vary gpu.sms=0,2,4,5 --retry -- moody"), 2);

  EXPECT_EQ(shell(sweep + "--vary gpu.sms=3 --timeout 0.2 -- moody").status, 1);
  EXPECT_EQ(rows()[0].at("status"), "timeout: over 0.2 s");
  EXPECT_EQ(points_run_by(sweep + "--vary gpu.sms=3,5 --timeout 0.2 -- moody"), 0);
  EXPECT_EQ(points_run_by(sweep + "--vary gpu.sms=3,5 --timeout 0.3 -- moody"), 1);
  EXPECT_EQ(rows()[1].at("status"), "ok");
}

TEST_F(SweepCommand, RunsAPointAgainOnlyIfItsConfigurationProgramOrInputChanged) {
  write("chip.toml", "[sm]\nmax_blocks = 4\n");
  write("data.bin", std::string(256, 'a'));
  const std::string sweep =
      "\"$W\" sweep --gpu chip.toml --out out tour.ptx --block 64 --arg inout:data.bin:saved.bin "
      "--trace issued.txt --vary gpu.sms=1,2";
  EXPECT_EQ(points_run_by(sweep), 2);
  const std::string point = "out/" + rows()[0].at("folder");
  EXPECT_EQ(read(point + "/arg0.saved.bin").size(), 256);
  EXPECT_THAT(read(point + "/issued.txt"), HasSubstr("mask="));
  EXPECT_EQ(points_run_by("touch tour.ptx data.bin && echo '# note' >>chip.toml && " + sweep), 0);
  EXPECT_EQ(points_run_by(sweep + ",3"), 1);
  EXPECT_EQ(points_run_by("echo 'max_warps = 16' >>chip.toml && " + sweep), 2);
  EXPECT_EQ(points_run_by("sed -i 's/lane, 12/lane, 13/' tour.ptx && " + sweep), 2);
  EXPECT_EQ(points_run_by("sed -i s/a/b/ data.bin && " + sweep), 2);
  EXPECT_EQ(points_run_by("truncate -s 9 " + point + "/stats.json && " + sweep), 1);
  EXPECT_EQ(points_run_by("truncate -s 9 " + point + "/result.json && " + sweep), 1);
  EXPECT_EQ(points_run_by(sweep + " --max-cycles 100000"), 2);
}

TEST_F(SweepCommand, RunsEveryPointAgainIfWarpsimChanged) {
  const std::string sweep = std::string("bin/warpsim sweep --vary gpu.sms=1,2 --out out") + kTour;
  EXPECT_EQ(points_run_by("\"$W\"" + sweep.substr(sweep.find(' '))), 2);
  EXPECT_EQ(points_run_by(R"sh(mkdir bin lib && cp "$W" bin &&
      cp -r "$(dirname "$W")/../lib/warpsim" lib && )sh" +
                          sweep),
            0);
  EXPECT_EQ(points_run_by("echo >>lib/warpsim/libcudart.so.13 && " + sweep), 2);
  EXPECT_EQ(points_run_by("echo >>bin/warpsim && " + sweep), 2);
}

TEST_F(SweepCommand, LosesNoFinishedPointHoweverOftenItIsKilled) {
  const std::string sweep = std::string("\"$W\" sweep --vary gpu.sms=1:24 --jobs 2") + kTour;
  ASSERT_TRUE(succeeded(shell(sweep + "--out whole")));
  // The first kills land anywhere in the start-up, and the later ones among the points.
  write("kill.sh", R"sh(
    results() { stat -c '%n %i %y' out/points/*/result.json 2>/dev/null; }
    kill_after() {
      setsid "${sweep[@]}" --out out &
      eval "$1"
      kill -KILL -- $! -$! 2>/dev/null
      wait $!
      results >>seen
    }
    sweep=("$@")
    for delay in 0 0.005 0.01 0.02 0.04 0.08; do kill_after "sleep $delay"; done
    for count in 4 10 16; do
      kill_after "until (( \$(results | wc -l) >= $count || SECONDS > 300 )); do sleep 0.01; done"
    done
    "$@" --out out && results >final)sh");
  ASSERT_TRUE(succeeded(shell("bash kill.sh " + sweep)));
  EXPECT_EQ(read("out/results.csv"), read("whole/results.csv"));
  EXPECT_GE(std::stoi(shell("sort -u seen | wc -l").out), 16);
  EXPECT_EQ(shell("grep -vxFf final seen; find out -name '*.tmp'").out, "");
}

TEST_F(SweepCommand, FindsATypedPathWhereItWasTypedAndAStudysBesideTheStudy) {
  ASSERT_TRUE(succeeded(
      shell("mkdir study && mv tour.ptx study && cp '" WARPSIM_EXAMPLE_POLICY "' limit.so")));
  write("chip.toml", "[sm]\nmax_blocks = 2\n");
  write("study/chip.toml", "[sm]\nmax_blocks = 3\n");
  write("study/s.toml",
        "format = 1\ngpu = 'chip.toml'\n"
        "[[program]]\ntarget = 'tour.ptx'\nblock = 64\nkernel_arguments = 'zeros:256'\n");
  const std::string sweep = "sweep study/s.toml --out out --set sm.policy_argument=1 ";
  ASSERT_TRUE(succeeded(warpsim(sweep + "--set sm.scheduler=limit.so")));
  EXPECT_EQ(rows()[0].at("blocks_per_sm"), "3");
  ASSERT_TRUE(succeeded(warpsim(sweep + "--gpu chip.toml --vary sm.scheduler=limit.so")));
  EXPECT_EQ(rows()[0].at("blocks_per_sm"), "2");
  EXPECT_NE(rows()[0].at("stall.policy"), "0");
}

TEST_F(SweepCommand, LeavesOthersFilesAlone) {
  const std::string sweep = std::string("sweep --vary gpu.sms=1 --out out") + kTour;
  ASSERT_TRUE(succeeded(shell("mkdir out && echo mine >out/results.csv")));
  expect_refusal(sweep, 2, "results.csv is not from a sweep");
  EXPECT_EQ(shell("ls -A out && cat out/*").out, "results.csv\nmine\n");

  ASSERT_TRUE(succeeded(shell("mv out/results.csv out/results.csv.old.tmp")));
  ASSERT_TRUE(succeeded(warpsim(sweep)));
  const std::string notes = "out/" + rows()[0].at("folder") + "/notes.txt";
  write(notes, "mine too");
  ASSERT_TRUE(succeeded(warpsim(sweep + "--relax")));
  EXPECT_EQ(read("out/results.csv.old.tmp") + read(notes), "mine\nmine too");

  EXPECT_THAT(shell("flock out/.warpsim-sweep.lock \"$W\" " + sweep).err,
              HasSubstr("another sweep is running"));
  EXPECT_EQ(read("out/warpsim-sweep.json"), "{\"format\": 2}\n");
  write("out/warpsim-sweep.json", "{\"format\": 3}");
  expect_refusal(sweep, 2, "reads sweeps of formats 1 and 2");
}

TEST_F(SweepCommand, RefusesBadUsageBeforeItMakesAnything) {
  const std::string sweep = std::string("sweep --out out") + kTour;
  expect_refusal(sweep + "--vary gpu.sms=1:101 --vary sm.max_warps=1:100", 2,
                 "10100 points (101 x 100), and the limit is 10000");
  expect_refusal(sweep + "--vary gpu.sms=1 --vary gpu.sms=2", 2, "given twice");
  expect_refusal(sweep + "--vary gpu.sms=1 --set gpu.sms=2", 2, "both set and varied");
  expect_refusal(sweep + "--vary gpu=g80,volta", 2, "unknown GPU 'volta'");
  expect_refusal(sweep + "--set sm.lane=8", 2, "did you mean 'sm.lanes'");
  expect_refusal(sweep + "--set sm.lanes", 2, "not of the form KEY=VALUE");
  expect_refusal(sweep + "--timeout nan", 2, "--timeout must be");
  expect_refusal(sweep + "--stats s.json", 2, "takes no --stats");
  expect_refusal(sweep + "--report ../r.html", 2, "in each point's folder");
  expect_refusal(sweep + "--sbatch=-t5", 2, "need --executor slurm");
  write("s.toml", "format = 1\n[[program]]\ntarget = 'absent.cu'\n");
  expect_refusal("sweep --out out s.toml", 2, "s.toml:2: cannot read absent.cu");
  expect_refusal("sweep --out out s.toml -D X", 2, "go in its [[program]] tables");
  write("CHIP.TOML", "format = 1\n[sm]\nlanes = 16\n");
  expect_refusal("sweep --out out CHIP.TOML", 2, "a chip's file goes after --gpu");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out"));
}

class SweepOfSource : public SweepCommand, public testing::WithParamInterface<const char*> {};

TEST_P(SweepOfSource, KeepsAwkwardNamesAsTextAndNoticesAChangedHeader) {
  if (GetParam() == std::string("nvcc") && !has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  const std::string awkward = kAwkward;
  write_program(awkward, awkward + ".cu");
  const std::string sweep = fmt::format(
      R"sh(A=$(cat awkward) && "$W" sweep --compiler {} --vary gpu.sms=1,2 --out "$A/out" \
          "$A/$A.cu" -- "$A" '' '[a,b]' --out)sh",
      GetParam());
  ASSERT_EQ(points_run_by(sweep), 2);
  const CsvRow row = rows(awkward + "/out").at(1);
  ASSERT_EQ(row.at("status"), "ok");
  EXPECT_EQ(row.at("kernels"), "fill<1, 2>");
  EXPECT_EQ(read(awkward + "/out/" + row.at("folder") + "/stdout.txt"),
            "[" + awkward + "]\n[]\n[[a,b]]\n[--out]\n");
  EXPECT_EQ(shell("find . -name pwned").out, "");

  EXPECT_EQ(points_run_by(sweep), 0);
  write(awkward + "/blocks.h", "#define BLOCKS 80\n");
  EXPECT_EQ(points_run_by(sweep), 2);
  EXPECT_EQ(rows(awkward + "/out").at(1).at("sm.blocks"), "160");
}

INSTANTIATE_TEST_SUITE_P(Compilers, SweepOfSource, testing::Values("clang", "nvcc"),
                         [](const auto& info) { return std::string(info.param); });

TEST_F(SweepCommand, DrawsAPageThatAgreesWithItsTableAndShowsNamesAsText) {
  if (shell("command -v chromium && command -v node").status != 0)
    GTEST_SKIP() << "chromium or node is not on the PATH; scripts/test installs them";
  const std::string name = std::string(kAwkward) + "</script><!--";
  write("name", name);
  ASSERT_TRUE(succeeded(
      shell("mkdir study && sed 's/entry tour/entry _Z1kI6scriptEvv/' tour.ptx >study/k.ptx")));
  write("study/s.toml",
        fmt::format(R"(format = 1
      title = '''{0}'''
      [vary]
      gpu.sms = [1, 2, 4]
      sm.max_warps = [0, 2, 8]
      [[program]]
      name = '''{0}'''
      {1}
      grid = 8
      [[program]]
      {1}
      grid = 3)",
                    name, "target = 'k.ptx'\nblock = 64\nkernel_arguments = 'zeros:256'"));
  ASSERT_TRUE(succeeded(warpsim("sweep study/s.toml --out out")));
  EXPECT_EQ(rows()[0].at("program"), "'" + name);
  write("rows.json", nlohmann::json(rows()).dump());
  EXPECT_TRUE(succeeded(shell(R"sh(timeout 120 node "$S/tests/sweep/page_in_browser.mjs" \
      out/index.html rows.json "$(cat name)" 'k<script>' unvalidated 'invalid: sm.max_warps')sh")));
}

TEST_F(SweepCommand, MarksOnThePageEachFigureOfAPointThatDrewAWarning) {
  if (shell("command -v chromium && command -v node").status != 0)
    GTEST_SKIP() << "chromium or node is not on the PATH; scripts/test installs them";
  write("k.ptx", kernel_of("shfl.sync.idx.b32 %r0, %r0, 0, 31, -1;"));
  ASSERT_TRUE(
      succeeded(warpsim("sweep k.ptx --block 32 --arg zeros:4 --gpu gtx280,h100 --out out")));
  EXPECT_THAT(rows().at(0).at("status"), StartsWith("warned: "));
  EXPECT_EQ(rows().at(1).at("status"), "ok");
  EXPECT_TRUE(
      succeeded(shell(R"(timeout 120 node "$S/tests/sweep/flags_in_browser.mjs" out/index.html)")));
}

TEST_F(SweepCommand, TheShippedStudyLoadsAndItsProgramsExist) {
  // It gets as far as the size of the sweep, which is checked last.
  expect_refusal(
      R"(sweep "$S/testbench/studies/lanes_warps_policy.toml" --out out --vary gpu.sms=1:99)", 2,
      "(5 x 1 x 3 x 5 x 3 x 99)");
}

}  // namespace
}  // namespace warpsim::test
