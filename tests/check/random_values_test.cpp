#include <fmt/format.h>
#include <random>

#include "harness/check_bench.h"
#include "harness/seeds.h"

// One thread writes, copies and uses random bytes. A table of them says what must be found.
namespace warpsim::test {
namespace {

/// Two arrays in each of shared and local memory, and the buffer.
struct ValueArray {
  const char* space;
  const char* pointer;
  std::array<bool, 32> written{};
};

class ValueKernel {
 public:
  explicit ValueKernel(uint32_t seed) : random_(seed) {
    add_line(
        ".shared .align 8 .b8 s0[32], s1[32]; .local .align 8 .b8 l0[32], l1[32]; mov.u64 %rd2, "
        "s0; mov.u64 %rd3, s1; "
        "mov.u64 %rd4, l0; mov.u64 %rd5, l1; mov.u32 %r9, %ntid.y;");
    for (int i = 0; i < 60; ++i) add_step();
  }

  std::string body;
  std::map<uint32_t, CheckFinding::Kind> expected;

 private:
  void add_line(const std::string& text) {
    body += text + "\n";
    ++line_;
  }

  /// Puts the address in %rd8 by way of an index that is known only when it runs.
  static std::string point_at(const ValueArray& array, int offset) {
    return fmt::format("mad.wide.s32 %rd8, %r9, {}, {}; ", offset, array.pointer);
  }

  void add_step() {
    const uint32_t bytes = 1U << random_() % 3;
    const auto any_offset = [&] { return static_cast<int>(random_() % (32 / bytes) * bytes); };
    ValueArray& from = arrays_[random_() % arrays_.size()];
    ValueArray& to = arrays_[random_() % arrays_.size()];
    const int source = any_offset();
    const int target = any_offset();
    const std::string load =
        point_at(from, source) + fmt::format("ld.{}.u{} %r1, [%rd8]; ", from.space, 8 * bytes);
    const std::string store =
        point_at(to, target) + fmt::format("st.{}.u{} [%rd8], %r1;", to.space, 8 * bytes);
    const std::vector<bool> loaded(from.written.begin() + source,
                                   from.written.begin() + source + bytes);
    const auto choice = random_() % 8;
    if (choice < 3) {
      std::fill_n(to.written.begin() + target, bytes, true);
      add_line("mov.u32 %r1, 7; " + store);
    } else if (choice < 5) {
      std::ranges::copy(loaded, to.written.begin() + target);
      add_line(load + store);
    } else if (choice < 7) {
      // Only the bytes that the mask keeps decide the branch.
      const uint32_t kept = low_word(random_() % 4);
      if (kept < bytes && !loaded[kept]) expected[line_] = CheckFinding::Kind::kUninitialised;
      add_line(load + fmt::format("and.b32 %r1, %r1, {}; setp.eq.u32 %p1, %r1, 3; @%p1 trap;",
                                  0xffU << 8 * kept));
    } else if (&from == arrays_.data() || &from == &arrays_[2]) {
      // Into the neighbour, so that it is no fault.
      expected[line_] = CheckFinding::Kind::kOutOfBounds;
      add_line(point_at(from, 32 + source) +
               fmt::format("ld.volatile.{}.u{} %r1, [%rd8];", from.space, 8 * bytes));
    }
  }

  std::mt19937 random_;
  uint32_t line_ = first_body_line();
  std::array<ValueArray, 5> arrays_{{{"shared", "%rd2"},
                                     {"shared", "%rd3"},
                                     {"local", "%rd4"},
                                     {"local", "%rd5"},
                                     {"global", "%rd0"}}};
};

TEST(RandomValues, AreFindingsJustWhereUnwrittenBytesDecideOrAnArrayIsOverrun) {
  for (uint32_t seed = 0; seed < random_kernel_count(40); ++seed) {
    const ValueKernel kernel(seed);
    CheckBench bench;
    std::map<uint32_t, CheckFinding::Kind> found;
    for (const CheckFinding& finding : bench.check(kernel_of(kernel.body), 1, 1))
      found[*lines_of(finding).rbegin()] = finding.kind;
    EXPECT_FALSE(kernel.expected.empty());
    EXPECT_EQ(found, kernel.expected) << "seed " << seed;
  }
}

// Lane 31 has been apart from the others, and still comes last in their atomic.
TEST(Flags, LanesOfOneAtomicAcquireInTheirOrder) {
  CheckBench bench;
  bench.checker.memory.mark_written(bench.address(), 4096);
  EXPECT_THAT(bench.check(kernel_of(R"(
      setp.eq.u32 %p1, %r0, 31;
      @%p1 fence.acq_rel.gpu;
      st.global.u32 [%rd1+128], %r0;
      atom.acq_rel.gpu.global.add.u32 %r1, [%rd0], 1;
      setp.eq.u32 %p2, %r1, 31;
      @%p2 ld.global.u32 %r2, [%rd0+128];
      @%p2 st.global.u32 [%rd0], %r2;)"),
                          1, 32),
              testing::IsEmpty());
}

// Nearly all blocks' reads are passed over, and the write must still meet one.
TEST(Crowds, AWriteRacesWithReadsThatManyBlocksMade) {
  CheckBench bench;
  bench.checker.memory.mark_written(bench.address(), 4096);
  const std::vector<CheckFinding> findings = bench.check(kernel_of(R"(ld.global.u32 %r1, [%rd1];
      bar.sync 0;
      mov.u32 %r2, %ctaid.x; setp.eq.u32 %p1, %r2, 40; add.u32 %r1, %r1, 1;
      @%p1 st.global.u32 [%rd1], %r1;)"),
                                                         41, 64);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(lines_of(findings[0]),
              testing::ElementsAre(first_body_line(), first_body_line() + 3));
}

}  // namespace
}  // namespace warpsim::test
