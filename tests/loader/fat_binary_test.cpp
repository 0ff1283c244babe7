#include "loader/fat_binary.h"

#include <algorithm>
#include <random>
#include <sstream>

#include "harness/binary_files.h"
#include "harness/command_bench.h"

// Which of a program's versions of its device code runs.
namespace warpsim::test {
namespace {

/// From words such as "90a" for PTX, and "90<75" for a cubin and the PTX that it came from.
std::vector<FatEntry> entries_named(const std::string& words) {
  std::vector<FatEntry> entries;
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    size_t digits = 0;
    FatEntry& entry = entries.emplace_back(FatEntry{word});
    entry.architecture = static_cast<uint32_t>(std::stoi(word, &digits));
    if (std::isalpha(word[digits]) != 0) entry.suffix = word[digits];
    const size_t arrow = word.find('<');
    entry.is_cubin = arrow != std::string::npos;
    if (entry.is_cubin)
      entry.contents = cubin_from(static_cast<uint16_t>(std::stoi(word.substr(arrow + 1))));
  }
  return entries;
}

TEST(FatBinary, GivesThePtxThatTheChipWouldRunInWhateverOrderItIsPacked) {
  struct Case {
    uint32_t chip;
    const char* holds;
    const char* runs;
  };
  const std::vector<Case> cases{
      {90, "75 80 90 120", "90"},
      {90, "75 86 100", "86"},
      {90, "90 90a", "90a"},
      {100, "80 90a", "80"},
      {100, "100 100f 100a", "100a"},
      {103, "100 100f 100a", "100f"},
      {120, "90 100f", "90"},
      // The chip would run its cubin. Silicon was seen to choose as in the first three.
      {90, "90<75 75 90", "75"},
      {90, "90<90 90 90a", "90"},
      {90, "90<90 90a<90 90 90a", "90a"},
      {89, "80<80 86<75 90<89 75 80 89", "75"},
      {90, "80<80 80 90", "90"},
      {90, "90<90 75 80 120", "80"},
      // The chip could run none of it.
      {90, "90<90 120 100", "100"},
      {13, "75<75 90 75 80", "75"},
      {20, "90a 90", "90"},
  };
  std::mt19937 random(13);
  for (const Case& each : cases) {
    std::vector<FatEntry> entries = entries_named(each.holds);
    for (int round = 0; round < 12; ++round) {
      std::shuffle(entries.begin(), entries.end(), random);
      for (FatEntry& entry : entries) entry.packing = static_cast<Packing>(random() % 3);
      EXPECT_EQ(ptx_in_section(container_with(entries), false, {each.chip}).at(0).at(0), each.runs)
          << each.holds << " on " << each.chip;
    }
  }
}

TEST(FatBinary, ChoosesForEachFileApart) {
  const std::string section =
      container_with(entries_named("75 90")) + container_with(entries_named("80 120"));
  using Images = std::vector<std::vector<std::string>>;
  EXPECT_EQ(ptx_in_section(section, false, {90}), (Images{{"90"}, {"80"}}));
  EXPECT_EQ(ptx_in_section(section, true, {90, true}), (Images{{"75", "80"}}));
}

using SeveralTargets = CommandBench;

TEST_F(SeveralTargets, TheWholeProgramRunsItsOldestPtxIfOnlyThatIsSupported) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  write("main.cu", R"(
    #include <cstdio>
    __global__ void tell() {
    #ifdef __CUDA_ARCH_FEAT_SM90_ALL
      printf("90a");
    #elif defined __CUDA_ARCH__
      printf("%d", __CUDA_ARCH__);
    #endif
    }
    __global__ void never_supported() { asm volatile("{ .reg .u32 count; mov.u32 count, %pm0; }"); }
    int main() { tell<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  write("newer.cu", R"(
    __global__ void newer() {
    #if __CUDA_ARCH__ >= 900
      asm volatile("{ .reg .u32 count; mov.u32 count, %pm0; }");
    #endif
    })");
  ASSERT_TRUE(
      succeeded(shell("nvcc -c main.cu newer.cu -gencode arch=compute_75,code=compute_75 -gencode "
                      "arch=compute_90a,code=compute_90a && "
                      "nvcc -cudart shared --no-device-link main.o -o plain && nvcc -cudart shared "
                      "--no-device-link main.o newer.o -o mixed")));
  const CommandResult plain = warpsim("run --quiet --gpu h100 plain");
  EXPECT_EQ(std::pair(plain.out, plain.err), std::pair(std::string("90a"), std::string()));
  EXPECT_EQ(warpsim("run --gpu gtx480 plain").out, "750");
  const CommandResult mixed = warpsim("run --quiet --gpu h100 mixed");
  EXPECT_EQ(mixed.out, "750");
  EXPECT_THAT(mixed.err,
              testing::AllOf(testing::HasSubstr("oldest PTX"), testing::HasSubstr("%pm0")));
}

}  // namespace
}  // namespace warpsim::test
