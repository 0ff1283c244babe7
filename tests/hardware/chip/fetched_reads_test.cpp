#include <random>

#include "harness/any_host.h"
#include "harness/hopper_kernel.h"
#include "harness/seeds.h"
#include "isa/tensor_map.h"

// The texts of printf, and tensor maps, which an SM reads from global memory bit by bit.
namespace warpsim::test {
namespace {

/// Prints the text at %rd2 on a line.
constexpr const char* kPrintText = R"(
  { .local .align 8 .b8 value[8]; .reg .b64 %value, %format;
    .param .b64 p0; .param .b64 p1; .param .b32 r;
    st.local.u64 [value], %rd2; cvta.local.u64 %value, value; mov.u64 %format, text_format;
    st.param.b64 [p0], %format; st.param.b64 [p1], %value; call (r), vprintf, (p0, p1); })";

std::string printing_kernel(const std::string& body) {
  return kernel_of(
      body, kServicesPrologue + std::string(".global .b8 text_format[4] = {37, 115, 10, 0};"));
}

TEST(FetchedTexts, RandomOnesArePrintedWholeAfterTheThreadsOwnStore) {
  constexpr uint32_t kThreads = 40;
  constexpr uint32_t kBytes = RecordingBench::kWords * kWordBytes;
  const std::string kernel = printing_kernel(fmt::format(
      R"(ld.global.u32 %r1, [%rd1]; mad.wide.u32 %rd2, %r1, 1, %rd0;
         setp.ne.u32 %p1, %r0, 0; @%p1 bra print; st.global.u8 [%rd2], 33;
         print: bar.sync 0; {})",
      kPrintText));
  for (const uint32_t seed : random_config_seeds(9)) {
    std::mt19937 random(seed);
    RecordingBench bench(std::array{"gtx280", "gtx480", "h100"}[seed % 3], {"gpu.sms=2"},
                         {.direct_registers = seed % 2 == 0});
    auto* bytes = reinterpret_cast<char*>(bench.words());
    const uint32_t mean_length = std::array{3U, 200U, 9000U}[seed / 3 % 3];
    std::generate_n(bytes, kBytes - 1, [&] {
      return random() % mean_length == 0 ? '\0' : static_cast<char>('a' + random() % 26);
    });
    bytes[kBytes - 1] = '\0';
    constexpr uint32_t kFirst = kThreads * kWordBytes;
    std::generate_n(bench.words(), kThreads,
                    [&] { return low_word(kFirst + random() % (kBytes - 1 - kFirst)); });
    EXPECT_EQ(bench.launch(kernel, 1, kThreads), std::nullopt);
    EXPECT_EQ(bytes[bench.words()[0]], '!');
    std::array<std::string, 2> by_warp;
    for (uint32_t thread = 0; thread < kThreads; ++thread)
      by_warp[thread / kWarpSize] += std::string(bytes + bench.words()[thread]) + '\n';
    EXPECT_TRUE(bench.printed == by_warp[0] + by_warp[1] ||
                bench.printed == by_warp[1] + by_warp[0])
        << "seed " << seed;
  }
}

TEST(FetchedTexts, OneThatStoresRaceIsTheSameOnAnyHost) {
  const std::string kernel = printing_kernel(fmt::format(
      R"(setp.ne.u32 %p1, %ctaid.x, 0; @%p1 bra print;
         store: add.u32 %r1, %r1, 1; and.b32 %r2, %r1, 63; add.u32 %r2, %r2, 48;
         st.volatile.global.u8 [%rd0], %r2; setp.lt.u32 %p1, %r1, 200; @%p1 bra store; exit;
         print: mov.u64 %rd2, %rd0; {}
         add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 6; @%p1 bra print;)",
      kPrintText));
  for (const char* gpu : {"gtx280", "gtx480", "h100"}) {
    expect_same_on_any_host(gpu, {"gpu.sms=4"}, [&kernel](RecordingBench& bench) {
      EXPECT_EQ(bench.launch(kernel, 4, 1), std::nullopt);
      EXPECT_GT(std::set(bench.printed.begin(), bench.printed.end()).size(), 3);
    });
  }
}

TEST(FetchedTexts, OneWithoutAnEndStopsItsWarpAfterTheLanesBefore) {
  const std::string kernel = printing_kernel(
      fmt::format("mad.wide.u32 %rd2, %r0, 8, %rd0; {} st.global.u32 [%rd0+64], 0;", kPrintText));
  expect_same_on_any_host("gtx480", {"gpu.sms=2"}, [&kernel](RecordingBench& bench) {
    std::fill_n(bench.words(), RecordingBench::kWords, 0x61616161);
    bench.words()[1] = 0;
    EXPECT_EQ(bench.launch(kernel, 1, 2), Fault::Kind::kIllegalAddress);
    EXPECT_EQ(bench.printed, "aaaa\n");
    EXPECT_EQ(bench.words()[16], 0x61616161);
  });
}

TEST(FetchedTexts, ACallThatHasIssuedPrintsThoughAnotherWarpTraps) {
  // The text takes many rounds, and the trap comes among them.
  const std::string kernel = printing_kernel(fmt::format(
      R"(setp.eq.u32 %p1, %r0, 0; @%p1 bra print; setp.lt.u32 %p1, %r0, 32; @%p1 exit;
         nanosleep.u32 1000; trap;
         print: mov.u64 %rd2, %rd0; {} st.global.u32 [%rd0], 0;)",
      kPrintText));
  expect_same_on_any_host("gtx480", {"gpu.sms=2"}, [&kernel](RecordingBench& bench) {
    constexpr size_t kLength = 20000;
    std::fill_n(bench.words(), kLength / kWordBytes, 0x61616161);
    EXPECT_EQ(bench.launch(kernel, 1, 64), Fault::Kind::kTrap);
    EXPECT_EQ(bench.printed, std::string(kLength, 'a') + '\n');
    EXPECT_NE(bench.words()[0], 0);
  });
}

/// An H100 does the same.
TEST(FetchedTexts, ALoopThatPrintsSeesAnotherSmsStore) {
  const std::string kernel = printing_kernel(fmt::format(
      R"(setp.eq.u32 %p1, %ctaid.x, 0; @%p1 bra poll;
         nanosleep.u32 3000; st.global.u32 [%rd0+256], 1; exit;
         poll: mov.u64 %rd2, %rd0; {}
         ld.global.u32 %r1, [%rd0+256]; setp.eq.u32 %p1, %r1, 0; @%p1 bra poll;)",
      kPrintText));
  RecordingBench bench("h100", {"gpu.sms=4"}, {});
  bench.patience_cycles = 100000;
  EXPECT_EQ(bench.launch(kernel, 2, 1), std::nullopt);
  EXPECT_GT(bench.printed.size(), 1);
}

/// The map is at the start of the buffer. Its tensor is the buffer from this word on, in which each
/// word holds its own number.
constexpr uint32_t kFirstElement = 1024;
constexpr uint32_t kFirstResult = 64;

void write_map(const KernelBench& bench) {
  std::iota(bench.words(), bench.words() + RecordingBench::kWords, 0);
  const TensorMap map{.address = bench.address() + uint64_t{kFirstElement} * kWordBytes,
                      .sizes = {4},
                      .box = {4},
                      .steps = {1},
                      .data_type = TensorMap::kU32};
  std::memcpy(bench.words(), &map, sizeof map);
}

/// Copies the box so many times. It stores the first word of each, and then does `between`.
std::string copying_kernel(const std::string& before, uint32_t copies, const std::string& between) {
  return hopper_kernel_of(fmt::format(
      R"({} mbarrier.init.shared.b64 [%bar], 1;
         copy: mbarrier.arrive.expect_tx.shared.b64 _, [%bar], 16;
         cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes
           [%tile], [%rd0, {{0}}], [%bar];
         and.b32 %r2, %r1, 1;
         wait: mbarrier.try_wait.parity.shared.b64 %p1, [%bar], %r2; @!%p1 bra wait;
         ld.shared.u32 %r3, [%tile]; mad.wide.u32 %rd2, %r1, 4, %rd0; st.global.u32 [%rd2+{}], %r3;
         {}
         add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, {}; @%p1 bra copy;)",
      before, kFirstResult * kWordBytes, between, copies));
}

constexpr const char* kAcquireMap = "fence.proxy.tensormap::generic.acquire.gpu [%rd0], 128;";
constexpr const char* kMoveTensor =
    "ld.volatile.global.u64 %rd3, [%rd0]; add.u64 %rd3, %rd3, 16; st.global.u64 [%rd0], %rd3;";

/// An H100 does the same: a copy there takes 220 cycles longer in just these cases.
TEST(FetchedMaps, OneIsFetchedOnceInEachGridAndAgainOnlyWhenAcquired) {
  KernelBench bench("h100", {"gpu.sms=1"}, RecordingBench::kWords);
  write_map(bench);
  const auto fetches_with = [&bench](const std::string& between) {
    const LaunchResult result = bench.run(copying_kernel("", 5, between), 1, 1);
    EXPECT_EQ(bench.words()[kFirstResult + 4], kFirstElement);
    return (result.counters.at("tma.read_bytes") - uint64_t{5} * kSectorBytes) / sizeof(TensorMap);
  };
  EXPECT_EQ(fetches_with(""), 1);
  EXPECT_EQ(fetches_with("fence.proxy.async; fence.acq_rel.cta;"), 1);
  EXPECT_EQ(fetches_with(kAcquireMap), 5);
  EXPECT_EQ(fetches_with("fence.acq_rel.gpu;"), 1);
}

TEST(FetchedMaps, AChangeIsSeenAfterTheProxysFences) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    KernelBench bench("h100", {"gpu.sms=1"}, RecordingBench::kWords);
    write_map(bench);
    const std::string change =
        fmt::format("{} fence.proxy.tensormap::generic.release.gpu; {}", kMoveTensor, kAcquireMap);
    EXPECT_FALSE(bench.run(copying_kernel("", 3, change), 1, 1, mode).outcome.fault);
    for (uint32_t copy = 0; copy < 3; ++copy)
      EXPECT_EQ(bench.words()[kFirstResult + copy], kFirstElement + 4 * copy);
  }
}

TEST(FetchedMaps, OneThatStoresRaceIsTheSameOnAnyHost) {
  const std::string mover = R"(
    setp.eq.u32 %p1, %ctaid.x, 0; @%p1 bra reader; ld.global.u64 %rd3, [%rd0];
    move: add.u64 %rd3, %rd3, 16; st.volatile.global.u64 [%rd0], %rd3;
    add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 400; @%p1 bra move; exit;
    reader: nanosleep.u32 1000;)";
  expect_same_on_any_host("h100", {"gpu.sms=4"}, [&mover](RecordingBench& bench) {
    write_map(bench);
    EXPECT_EQ(bench.launch(copying_kernel(mover, 6, kAcquireMap), 2, 1), std::nullopt);
    EXPECT_LT(kFirstElement, bench.words()[kFirstResult]);
    EXPECT_LT(bench.words()[kFirstResult], bench.words()[kFirstResult + 5]);
  });
}

}  // namespace
}  // namespace warpsim::test
