#include <fmt/format.h>
#include <random>

#include "harness/check_bench.h"
#include "harness/seeds.h"

// Random kernels, judged by the checker and by a full vector clock for each thread.
namespace warpsim::test {
namespace {

constexpr uint32_t kRacyThreads = 96;
constexpr uint32_t kRacyBlocks = 3;

/// One line of a kernel, for the threads from `first` up to `end`.
struct RacyLine {
  enum Kind : uint8_t { kLoad, kStore, kAtomic, kWarpBarrier, kNamedBarrier, kBlockBarrier };

  Kind kind;
  uint32_t first;
  uint32_t end;
  bool shared;
  uint32_t bytes;
  /// Of the element: ((thread ^ flip) / sharers + shift) % 96, in its block's own part or in all's.
  uint32_t flip;
  uint32_t sharers;
  uint32_t shift;
  bool own_part;

  [[nodiscard]] uint32_t address(uint32_t block, uint32_t thread) const {
    return ((thread ^ flip) / sharers + shift) % kRacyThreads * bytes +
           (own_part || shared ? 1024 * (block + 1) : 0) + (shared ? 8192 : 0);
  }

  [[nodiscard]] std::string ptx(uint32_t number) const {
    if (kind == kBlockBarrier) return "bar.sync 0;\n";
    std::string text =
        fmt::format("sub.u32 %r1, %r0, {}; setp.lt.u32 %p1, %r1, {}; ", first, end - first);
    if (kind == kNamedBarrier)
      return text + fmt::format("@%p1 bar.sync {}, {};\n", 1 + first / 32, end - first);
    if (kind == kWarpBarrier)
      return text + fmt::format("@%p1 bar.warp.sync {};\n",
                                end - first < 32 ? 0xffffU << first % 32 : ~0U);
    text += fmt::format(
        "xor.b32 %r1, %r0, {}; div.u32 %r1, %r1, {}; add.u32 %r1, %r1, {}; rem.u32 %r1, %r1, 96; "
        "mul.lo.u32 %r1, %r1, {}; ",
        flip, sharers, shift, bytes);
    text += shared ? "mov.u32 %r2, tile; add.u32 %r1, %r1, %r2; "
                   : fmt::format(
                         "mov.u32 %r2, %ctaid.x; add.u32 %r2, %r2, 1; mad.lo.u32 %r1, %r2, {}, "
                         "%r1; mad.wide.u32 %rd2, %r1, 1, %rd0; ",
                         own_part ? 1024 : 0);
    const char* space = shared ? "shared" : "global";
    const char* place = shared ? "[%r1]" : "[%rd2]";
    if (kind == kAtomic) return text + fmt::format("@%p1 red.{}.add.u32 {}, 1;\n", space, place);
    if (kind == kStore)
      return text + fmt::format("add.u32 %r3, %r0, {}; @%p1 st.{}.u{} {}, %r3;\n", 97 * number,
                                space, 8 * bytes, place);
    return text +
           fmt::format("@%p1 ld.{}.u{} %r4, {}; xor.b32 %r5, %r5, %r4;\n", space, 8 * bytes, place);
  }
};

RacyLine random_racy_line(std::mt19937& random, bool nested_barriers) {
  const auto pick = [&random](std::initializer_list<uint32_t> values) {
    return values.begin()[random() % values.size()];
  };
  RacyLine line{
      static_cast<RacyLine::Kind>(pick({0, 0, 0, 0, 1, 1, 1, 2, 3, 5, nested_barriers ? 5U : 4U})),
      pick({0, 0, 0, 5, 16, 32, 64}),
      kRacyThreads,
      random() % 2 == 0,
      pick({4, 4, 4, 2, 1}),
      pick({0, 0, 1, 16, 32}),
      1,
      pick({0, 0, 0, 1, 32}),
      random() % 4 != 0};
  if (line.kind != RacyLine::kStore) line.sharers = pick({1, 1, 4, 96});
  if (line.kind == RacyLine::kAtomic) line.bytes = 4;
  line.end = std::min(line.first + pick({1, 16, 32, 96, 96}), kRacyThreads);
  if (line.kind == RacyLine::kWarpBarrier) {
    line.first = nested_barriers ? pick({0, 32, 64}) : pick({0, 16, 32, 48});
    line.end = line.first + (line.first % 32 != 0 ? 16 : nested_barriers ? 32 : pick({16, 32}));
  } else if (line.kind == RacyLine::kNamedBarrier) {
    line.end = (line.first = pick({0, 32})) + 64;
  }
  return line;
}

/// Says which lines of a kernel race, as they are added.
class RaceOracle {
 public:
  /// The earlier lines, or the line itself, with which it would.
  [[nodiscard]] std::set<uint32_t> races_of(const RacyLine& line) const {
    std::set<uint32_t> found;
    std::map<uint32_t, uint32_t> own;
    for_each_byte(line, [&](uint32_t byte, uint32_t thread) {
      if (line.kind == RacyLine::kStore && own.emplace(byte, thread).first->second != thread)
        found.insert(lines_);
      for (auto [past, end] = pasts_.equal_range(byte); past != end; ++past) {
        const auto [other, number, kind] = past->second;
        const bool ordered =
            other == thread || (other / kRacyThreads == thread / kRacyThreads &&
                                clocks_[thread % kRacyThreads][other % kRacyThreads] > number);
        if (!ordered && (kind != line.kind || kind == RacyLine::kStore)) found.insert(number);
      }
    });
    return found;
  }

  void add(const RacyLine& line) {
    for_each_byte(line, [&](uint32_t byte, uint32_t thread) {
      pasts_.emplace(byte, Past{thread, lines_, line.kind});
    });
    ++lines_;
    if (line.kind < RacyLine::kWarpBarrier) return;
    const bool whole = line.kind == RacyLine::kBlockBarrier;
    const std::span members = std::span(clocks_).subspan(
        whole ? 0 : line.first, whole ? kRacyThreads : line.end - line.first);
    Clock joined{};
    for (Clock& clock : members) {
      std::ranges::transform(joined, clock, joined.begin(),
                             [](uint32_t a, uint32_t b) { return std::max(a, b); });
      joined[static_cast<size_t>(&clock - clocks_.data())] = lines_;
    }
    std::ranges::fill(members, joined);
  }

 private:
  /// By thread: how many of its lines are known. All blocks have the same.
  using Clock = std::array<uint32_t, kRacyThreads>;
  struct Past {
    uint32_t thread;
    uint32_t line;
    RacyLine::Kind kind;
  };

  template <class Visit>
  static void for_each_byte(const RacyLine& line, Visit visit) {
    for (uint32_t block = 0; block < kRacyBlocks && line.kind < RacyLine::kWarpBarrier; ++block) {
      for (uint32_t thread = line.first; thread < line.end; ++thread) {
        for (uint32_t byte = 0; byte < line.bytes; ++byte)
          visit(line.address(block, thread) + byte, block * kRacyThreads + thread);
      }
    }
  }

  uint32_t lines_ = 0;
  std::vector<Clock> clocks_ = std::vector<Clock>(kRacyThreads);
  std::multimap<uint32_t, Past> pasts_;
};

/// A kernel without a race, or with one line that has any. Returns the pairs of lines that race.
std::set<std::multiset<uint32_t>> make_racy_kernel(uint32_t seed, bool nested_barriers, bool racy,
                                                   std::string& body) {
  constexpr uint32_t kLines = 24;
  std::mt19937 random(seed);
  RaceOracle oracle;
  std::set<std::multiset<uint32_t>> races;
  const uint32_t first = first_body_line() + 1;
  body =
      "mov.u32 %r6, tile; mad.lo.u32 %r6, %r0, 8, %r6; st.shared.u64 [%r6], 0; mov.u32 %r5, 0; "
      "bar.sync 0;\n";
  for (uint32_t number = 0; number < kLines;) {
    const RacyLine line = random_racy_line(random, nested_barriers);
    const std::set<uint32_t> others = oracle.races_of(line);
    if (!others.empty() && (!racy || !races.empty() || number < kLines / 2)) continue;
    for (const uint32_t other : others) races.insert({first + other, first + number});
    oracle.add(line);
    body += line.ptx(number++);
  }
  // So that no load is dead.
  body += "setp.eq.u32 %p1, %r5, 0x7fedcba9; @%p1 trap;";
  return races;
}

TEST(RandomRaces, AreAllTrueAndWhereBarriersNestOneIsFound) {
  uint32_t racy_kernels = 0;
  const uint32_t count = 4 * random_kernel_count(12);
  for (uint32_t seed = 0; seed < count; ++seed) {
    const bool nested_barriers = seed % 4 < 2;
    std::string body;
    const std::set<std::multiset<uint32_t>> races =
        make_racy_kernel(seed, nested_barriers, seed % 2 == 1, body);
    CheckBench bench;
    bench.checker.memory.mark_written(bench.address(), 4096);
    std::set<std::multiset<uint32_t>> found;
    for (const CheckFinding& finding : bench.check(kernel_of(body), kRacyBlocks, kRacyThreads))
      found.insert(lines_of(finding));
    EXPECT_THAT(found, testing::IsSubsetOf(races)) << "seed " << seed;
    EXPECT_TRUE(!nested_barriers || found.empty() == races.empty()) << "seed " << seed;
    racy_kernels += races.empty() ? 0U : 1U;
  }
  EXPECT_GT(racy_kernels, count / 4);
}

}  // namespace
}  // namespace warpsim::test
