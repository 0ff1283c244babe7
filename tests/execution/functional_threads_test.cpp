#include <numeric>

#include "harness/racy_kernel.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"

// Functional mode on several host threads. These tests also run under ThreadSanitizer.
namespace warpsim::test {
namespace {

constexpr uint32_t kAheadBlocks = 100;
constexpr uint32_t kAheadThreads = 40;
/// The first word of the buffer's second half.
constexpr uint32_t kSecondHalf = RecordingBench::kWords / 2;

/// Each word starts as its own number.
void expect_same_on_any_threads(const std::function<void(RecordingBench&)>& scenario) {
  const auto record = [&scenario](uint32_t threads) {
    SCOPED_TRACE(fmt::format("{} threads", threads));
    RecordingBench bench("gtx480", {"gpu.sms=2"}, {.threads = {threads}});
    std::iota(bench.words(), bench.words() + RecordingBench::kWords, 0U);
    scenario(bench);
    return bench.record;
  };
  const std::vector<std::string> expected = record(1);
  for (const uint32_t threads : {2U, 3U, 16U})
    EXPECT_TRUE(same_records(record(threads), expected)) << threads << " threads";
}

/// `body` has the block's number in %r2, the thread's in the grid in %r1, and its word at %rd2.
std::optional<Fault::Kind> launch_blocks(RecordingBench& bench, const std::string& body) {
  const std::string start = R"(
    mov.u32 %r2, %ctaid.x; mad.lo.u32 %r1, %r2, %ntid.x, %r0; mad.wide.u32 %rd2, %r1, 4, %rd0;)";
  return bench.launch(kernel_of(start + body, kServicesPrologue), kAheadBlocks, kAheadThreads,
                      Mode::kFunctional);
}

TEST(Threads, IndependentBlocksWriteTheSameWhateverTheShapeOfTheirStores) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    launch_blocks(bench, "mul.lo.u32 %r3, %r1, 3; st.global.u32 [%rd2+16384], %r3;");
    for (uint32_t i = 0; i < kAheadBlocks * kAheadThreads; ++i)
      ASSERT_EQ(bench.words()[kSecondHalf + i], 3 * i);
    for (const char* body : {"st.global.u8 [%rd2+1], %r2; st.global.u16 [%rd2+2], %r0;",
                             "and.b32 %r3, %r0, 3; setp.eq.u32 %p1, %r3, 0; @%p1 st.global.v4.u32 "
                             "[%rd2], {%r0, %r1, %r2, %r1};",
                             "mul.lo.u32 %r3, %r1, 97; and.b32 %r3, %r3, 8191; mad.wide.u32 %rd3, "
                             "%r3, 4, %rd0; st.global.u32 [%rd3], %r1;",
                             // No block sees the shared memory that another left.
                             "ld.shared.u32 %r3, [tile]; bar.sync 0; st.shared.u32 [tile], %r1; "
                             "add.u32 %r3, %r3, %smid; st.global.u32 [%rd2], %r3;"})
      EXPECT_EQ(launch_blocks(bench, body), std::nullopt);
  });
}

TEST(Threads, BlocksThatWorkInPlaceSeeTheirOwnStores) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    const std::string doubling =
        "ld.volatile.global.u32 %r3, [%rd2]; add.u32 %r3, %r3, %r3; st.volatile.global.u32 [%rd2], "
        "%r3;";
    launch_blocks(bench, doubling);
    launch_blocks(bench, repeated(doubling, 2));
    for (uint32_t i = 0; i < kAheadBlocks * kAheadThreads; ++i) ASSERT_EQ(bench.words()[i], 8 * i);
  });
}

TEST(Threads, ABlockReadsWhatEarlierBlocksWroteAndNothingOfLaterOnes) {
  for (const std::string read :
       {"ld.global.u32 %r3, [%rd2];",
        "mov.u64 %rd3, 1; tex.1d.v4.u32.s32 {%r3, %r4, %r5, %r6}, [%rd3, {%r1}];"}) {
    for (const uint32_t distance : {1U, 7U, 60U}) {
      expect_same_on_any_threads([&](RecordingBench& bench) {
        const uint32_t step = distance * kAheadThreads;
        launch_blocks(bench, fmt::format("{} st.global.u32 [%rd2+{}], %r3;", read, 4 * step));
        for (uint32_t i = 0; i < kAheadBlocks * kAheadThreads + step; ++i)
          ASSERT_EQ(bench.words()[i], i % step);
      });
    }
  }
  expect_same_on_any_threads([](RecordingBench& bench) {
    launch_blocks(bench, "ld.global.u32 %r3, [%rd2+160]; st.global.u32 [%rd2], %r3;");
    for (uint32_t i = 0; i < kAheadBlocks * kAheadThreads; ++i)
      ASSERT_EQ(bench.words()[i], i + kAheadThreads);
  });
}

TEST(Threads, OfBlocksThatWriteOneWordTheLastWins) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    launch_blocks(bench, "st.global.u32 [%rd1], %r2; st.global.u32 [%rd0+16384], %r1;");
    EXPECT_THAT(bench.first_words(kAheadThreads), testing::Each(kAheadBlocks - 1));
    EXPECT_EQ(bench.words()[kSecondHalf] / kAheadThreads, kAheadBlocks - 1);
  });
}

TEST(Threads, AtomicsClocksPrintingAndTheHeapKeepTheOrderOfBlocks) {
  const std::string store = "st.global.u32 [%rd2], %r3;";
  const std::vector<std::string> bodies{
      "atom.global.add.u32 %r3, [%rd0+16384], %r1;" + store, "mov.u32 %r3, %clock;" + store,
      "mov.u64 %rd3, %globaltimer; cvt.u32.u64 %r3, %rd3;" + store,
      std::string("setp.ne.u32 %p1, %r0, 0; @%p1 exit;") + kAllocateRd2 +
          "st.global.u64 [%rd0], %rd2;",
      kPrintR1};
  // In every block, and in a few among others that can run ahead.
  for (const uint32_t one_in : {1U, 23U}) {
    expect_same_on_any_threads([&](RecordingBench& bench) {
      const std::string rarely = fmt::format(
          "st.global.u32 [%rd2], %r2; rem.u32 %r4, %r2, {}; setp.ne.u32 %p2, %r4, 0; @%p2 exit;",
          one_in);
      for (const std::string& body : bodies)
        EXPECT_EQ(launch_blocks(bench, rarely + body), std::nullopt);
      EXPECT_EQ(std::ranges::count(bench.printed, '\n'),
                divide_up(kAheadBlocks, one_in) * kAheadThreads);
    });
  }
}

TEST(Threads, AFaultInALateBlockLeavesTheBlocksAfterItUnrun) {
  for (const std::string fault : {"st.global.u32 [%rd2+0x40000000], 0;", "trap;"}) {
    expect_same_on_any_threads([&fault](RecordingBench& bench) {
      EXPECT_TRUE(
          launch_blocks(bench, "st.global.u32 [%rd2], 0; setp.eq.u32 %p1, %r2, 71; @%p1 " + fault));
      EXPECT_THAT(bench.first_words(size_t{71} * kAheadThreads + 1), testing::Each(0));
      for (uint32_t i = 72 * kAheadThreads; i < kSecondHalf; ++i) ASSERT_EQ(bench.words()[i], i);
    });
  }
}

TEST(Threads, TheFirstNearMissOfLateBlocksIsReported) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    EXPECT_EQ(launch_blocks(bench, R"(setp.ge.u32 %p1, %r2, 71; mov.u32 %r3, 1;
                @%p1 ld.global.u32 %r3, [%rd0+32768]; st.global.u32 [%rd2], %r3;)"),
              std::nullopt);
    EXPECT_EQ(bench.near_miss.value_or(Fault{}).block.x, 71);
  });
}

TEST(Threads, ACycleLimitStopsAtTheSameBlock) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    for (const Cycle limit : {1U, 100U, 333U}) {
      bench.patience_cycles = limit;
      EXPECT_EQ(launch_blocks(bench, fmt::format("st.global.u32 [%rd2], {};", limit)),
                Fault::Kind::kCycleLimit);
    }
  });
}

TEST(Threads, ALateBlockThatWaitsForALaterOneOrForEverEndsTheSame) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    // Block 71 waits until the word's value is the number of the block that would store it.
    const auto wait_for = [&bench](uint32_t block) {
      return launch_blocks(bench, fmt::format(R"(st.global.u32 [%rd2], %r2;
          setp.eq.u32 %p1, %r2, {0}; @%p1 st.volatile.global.u32 [%rd0+16384], %r2;
          setp.ne.u32 %p1, %r2, 71; @%p1 exit;
        wait: ld.volatile.global.u32 %r3, [%rd0+16384]; setp.ne.u32 %p1, %r3, {0}; @%p1 bra wait;)",
                                              block));
    };
    EXPECT_EQ(wait_for(75), std::nullopt);
    EXPECT_EQ(wait_for(kAheadBlocks), Fault::Kind::kDeadlock);
  });
}

TEST(Threads, RandomAndRacyKernelsAreTheSameInFunctionalMode) {
  expect_same_on_any_threads([](RecordingBench& bench) {
    for (uint32_t seed = 0; seed < random_kernel_count(8); ++seed) {
      RandomKernel kernel(seed);
      // As many as the buffer has room for.
      kernel.blocks = 9;
      std::fill_n(bench.words(), RecordingBench::kWords, 0);
      EXPECT_EQ(bench.launch(kernel.ptx(), kernel.blocks, kernel.threads, Mode::kFunctional),
                std::nullopt);
      const std::vector<uint32_t> expected = kernel.expected();
      EXPECT_EQ(bench.first_words(expected.size()), expected) << "seed " << seed;
    }
    EXPECT_EQ(bench.launch(racy_kernel(), 20, 40, Mode::kFunctional), std::nullopt);
  });
}

}  // namespace
}  // namespace warpsim::test
