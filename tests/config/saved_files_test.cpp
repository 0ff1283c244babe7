#include <regex>

#include "config/load.h"
#include "harness/kernel_bench.h"
#include "sweep/sweep_bench.h"

// Configuration and study files as people type them, and as their editors save them.
namespace warpsim::test {
namespace {

std::string replaced(const std::string& text, const char* pattern, const char* replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

std::string from_windows(const std::string& text) {
  return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n");
}

constexpr const char* kChip = R"(format = 1
base = "gtx480"

[gpu]
sms = 2
memory_mib = 1536

[shared]
bytes = 16384
)";

TEST(SavedChip, LoadsAsTheCleanOneDoes) {
  const std::string clean = to_toml(parse_config(kChip, "chip.toml"));
  for (const std::string& text :
       {from_windows(kChip), replaced(kChip, "\n", " \t\n\n  "), replaced(kChip, "\n$", ""),
        replaced(kChip, "gtx480", "GTX480"), replaced(kChip, "gtx480", "gtx-480"),
        replaced(kChip, "gtx480", "NVIDIA GeForce GTX 480"), replaced(kChip, "16384", "16_384"),
        replaced(kChip, "16384", "'16384'"), replaced(kChip, "16384", "\"16 KiB\""),
        replaced(kChip, "16384", "'16kib'"), replaced(kChip, "16384", "'16384 bytes'"),
        replaced(kChip, "1536", "'1.5 GiB'")}) {
    EXPECT_EQ(to_toml(parse_config(text, "chip.toml")), clean) << text;
  }
  EXPECT_EQ(load_config("gtx480\r", {"shared.bytes = 16 KiB\r"}).shared.bytes, 16384);
}

TEST(SavedChip, OrIsRefusedWithFileLineAndCause) {
  struct Mistake {
    const char* right;
    const char* wrong;
    const char* message;
  };
  for (const Mistake& mistake : std::vector<Mistake>{
           {"16384", "'16 KB'", R"(^chip.toml:9: shared.bytes: "16 KB" could .* write "16 KiB")"},
           {"16384", "'16k'", R"(^chip.toml:9: .* write "16 KiB")"},
           {"16384", "'16,384'", "^chip.toml:9: shared.bytes must be a whole number"},
           {"16384", "'0.1 KiB'", "^chip.toml:9: shared.bytes must be a whole number"},
           {"16384", "'nan KiB'", "^chip.toml:9: shared.bytes must be a whole number"},
           {"16384", "'4 GiB'", "^chip.toml:9: shared.bytes must be .* to 16777216, not \"4 GiB\""},
           {"16384", "16 KiB", "^chip.toml:9: .* goes in straight quotes"},
           {"\"gtx480\"", "gtx480", "^chip.toml:2: .* goes in straight quotes"},
           {"\"gtx480\"", "“gtx480”", "^chip.toml:2: .* goes in straight quotes"},
           {"gtx480", "other.toml", "^chip.toml:2: unknown GPU 'other.toml': the presets are"},
           {"format = 1", "format = '1'", "^chip.toml:1: format must be a whole number, without"},
           {"sms = 2", "sms = '2 KiB'", "^chip.toml:5: gpu.sms must be a whole number"},
           {"shared.\nbytes", "l1]\nways = 3\nbytes", "^chip.toml:10: l1.bytes .* a multiple of"},
           {"shared", "[program]", "^chip.toml:8: this is a study"}}) {
    const std::string text = from_windows(replaced(kChip, mistake.right, mistake.wrong));
    EXPECT_THAT([&] { parse_config(text, "chip.toml"); },
                testing::ThrowsMessage<InputError>(testing::ContainsRegex(mistake.message)));
  }
}

using SavedFiles = SweepBench;

TEST_F(SavedFiles, AContradictionNamesTheLineUnlessTheValueWasTyped) {
  write("my chip.toml", "[sm]\nlanes = 12\nscheduler = 'fastest'\n");
  const std::string config = "config --gpu 'my chip.toml' ";
  expect_refusal(config, 2, "error: my chip.toml:2: sm.lanes (12) must be a multiple");
  expect_refusal(config + "--set sm.lanes=20", 2, "error: sm.lanes (20) must be a multiple");
  expect_refusal(config + "--set sm.lanes=8", 2, "my chip.toml:3: sm.scheduler must be one of");
}

TEST_F(SavedFiles, Utf16IsNamedAsTheCause) {
  write("wide.toml", std::string("\xFF\xFE#\0\n\0", 6));
  expect_refusal("config --gpu wide.toml", 2, "wide.toml:1: this file is in UTF-16");
  expect_refusal("sweep wide.toml --out out", 2, "wide.toml:1: this file is in UTF-16");
}

TEST_F(SavedFiles, AChipCanComeThroughAPipe) {
  const CommandResult piped = shell(R"("$W" config --gpu g80 | "$W" config --gpu /dev/stdin)");
  EXPECT_TRUE(succeeded(piped));
  EXPECT_EQ(piped.out, to_toml(load_config("g80")));
}

TEST_F(SavedFiles, AStudyFromWindowsWithSpacesInItsPathsGivesTheSameTable) {
  const std::string study = R"(format = 1
gpu = "my chip.toml"
set.l2.bytes = 393216
vary.l1.bytes = "8192:16384:x2"
[[program]]
name = "tour"
target = "tour.ptx"
block = 64
kernel_arguments = ["zeros:256"]
)";
  write("study.toml", study);
  write("my chip.toml", kChip);
  std::filesystem::create_directory(folder_ / "My Documents");
  write("My Documents/my chip.toml", from_windows(replaced(kChip, "gtx480", "GTX-480")));
  write("My Documents/the tour.ptx", read("tour.ptx"));
  const std::string with_sizes =
      replaced(replaced(study, "393216", "'384 KiB'"), "8192:16384", "8 KiB : 16 KiB ");
  write("My Documents/A Study.TOML", from_windows(replaced(with_sizes, "tour.ptx", "the $&")));

  ASSERT_TRUE(succeeded(warpsim("sweep study.toml --out out")));
  ASSERT_TRUE(succeeded(warpsim("sweep 'My Documents/A Study.TOML' --out 'my results'")));
  ASSERT_EQ(rows().size(), 2);
  EXPECT_EQ(rows()[1].at("status"), "ok");
  EXPECT_EQ(read("my results/results.csv"), read("out/results.csv"));
}

}  // namespace
}  // namespace warpsim::test
