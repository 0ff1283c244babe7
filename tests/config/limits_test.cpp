#include "harness/kernel_bench.h"
#include "sweep/sweep_bench.h"

// The limits on chips, their files and sweeps that docs/reference/limits.md states.
namespace warpsim::test {
namespace {

class SettingLimits : public SweepBench {
 protected:
  void expect_capped_refusal(const std::string& arguments, const std::string& message) const {
    const CommandResult result = capped(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, testing::HasSubstr(message)) << arguments;
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out")) << arguments;
  }
};

TEST_F(SettingLimits, AFileMayHaveOneMib) {
  const std::string setting = "gpu.sms = 2\n#";
  write("full.toml", setting + std::string((1 << 20) - setting.size(), '-'));
  EXPECT_TRUE(succeeded(capped("config --gpu full.toml")));
  ASSERT_TRUE(succeeded(shell("echo >>full.toml; ln -s /dev/zero endless.toml")));
  for (const std::string file : {"full.toml", "endless.toml"}) {
    const std::string message = file + " is larger than the limit of 1048576 bytes";
    expect_capped_refusal("config --gpu " + file, message);
    expect_capped_refusal("sweep --out out " + file, message);
  }
}

TEST_F(SettingLimits, KeysAndValuesCannotNestWithoutEnd) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {repeated("a.", 31) + "a = 1", "deep.toml:2: unknown key"},
           {repeated("a.", 32) + "a = 1", "deep.toml:2: a key has more than the limit of 32 parts"},
           {"[" + repeated("a.", 400000) + "a]", "deep.toml:2: a key has more than the limit"},
           {"a = " + repeated("[", 400000), "exceeded maximum nested value depth of 256"},
           {repeated("a", 1000000) + " = 1", "deep.toml:2: unknown key"}}) {
    write("deep.toml", "format = 1\n" + text);
    expect_capped_refusal("config --gpu deep.toml", message);
  }
}

TEST_F(SettingLimits, ValuesThatAreEachInRangeCannotMultiplyPastTheHostsMemory) {
  const std::string largest =
      " --gpu h100 --set gpu.sms=1024 --set shared.bytes=256KiB --set l1.bytes=256KiB ";
  EXPECT_TRUE(succeeded(capped("config" + largest)));
  for (const auto& [setting, message] : std::vector<std::pair<std::string, std::string>>{
           {"sm.schedulers=9", "schedulers (17) times gpu.sms (1024) is over the limit of 16384"},
           {"sm.lanes=1024", "schedulers (68) times gpu.sms (1024) is over the limit of 16384"},
           {"sm.max_warps=65", "sm.max_warps (65) times gpu.sms (1024) is over the limit of 65536"},
           {"registers.count=65537", "registers.count (65537) times gpu.sms (1024) is over"},
           {"shared.bytes=262145", "shared.bytes (262145) times gpu.sms (1024) is over"},
           {"l1.bytes=16MiB", "l1.bytes (16777216) times gpu.sms (1024) is over"},
           {"constant_l1.bytes=64MiB", "constant_l1.bytes gives 1073741824 of the"},
           {"tlb_l1.entries=1048576", "over the limit of 8388608 for a chip"}}) {
    expect_capped_refusal(fmt::format("run{}{}--set {}", kTour, largest, setting), message);
  }
}

TEST_F(SettingLimits, ASweepMayHaveTenThousandPoints) {
  const std::string sweep = fmt::format("sweep --out out {}", kTour);
  expect_capped_refusal(sweep + "--vary gpu.sms=1:73 --vary sm.max_blocks=1:137",
                        "this sweep has 10001 points (73 x 137), and the limit is 10000");
  expect_capped_refusal(sweep + "--vary l2.bytes=0:4294967295",
                        "l2.bytes has more values than the 10000 points");
  std::string axes;
  for (const char* time : {"rrd", "rcd", "ras", "rp", "cl", "wl", "wtr", "rtw"})
    axes += fmt::format(" --vary dram.t_{}=1:1000", time);
  expect_capped_refusal(sweep + axes, "this sweep has 1e+24 points");

  write("many.toml", "format = 1\n" + repeated("[[program]]\ntarget = 'tour.ptx'\n", 10001));
  expect_capped_refusal("sweep --out out many.toml", "more programs than the 10000 points");
}

}  // namespace
}  // namespace warpsim::test
