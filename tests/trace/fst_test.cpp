#include "trace_bench.h"

namespace warpsim::test {
namespace {

using LongFst = TraceBench;

TEST_F(LongFst, OfSeveralBlocksReadsInGtkwaveAsTheVcdDoes) {
  const std::string command = kTour + std::string("--grid 60 --set gpu.sms=1");
  const WaveReader wave = wave_of(command);
  constexpr size_t kLowByteOfBlockCount = 72;
  ASSERT_GT(read("wave.fst").at(kLowByteOfBlockCount), 1);
  ASSERT_TRUE(succeeded(warpsim(command + " --wave wave.vcd")));
  EXPECT_TRUE(WaveReader(read("wave.vcd")) == wave);
  EXPECT_LT(10 * read("wave.fst").size(), read("wave.vcd").size());
}

}  // namespace
}  // namespace warpsim::test
