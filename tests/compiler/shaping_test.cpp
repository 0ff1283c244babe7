#include <fmt/format.h>

#include "harness/listing.h"

// What the lowering makes of PTX for each chip, read from the disassembly.
namespace warpsim::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kSignedIndex = R"(
  ld.shared.u32 %r1, [tile]; cvt.s64.s32 %rd2, %r1; shl.b64 %rd2, %rd2, 2; add.s64 %rd2, %rd0, %rd2;
  st.global.u32 [%rd2+8], %r1;)";

TEST(Addresses, TakeOneRegisterAndOneOperationOnA32BitChip) {
  EXPECT_THAT(shaped("gtx480", kSignedIndex),
              ElementsAre("ld.b32 r0, shared[0]", "mad.wide.addr r1, r0, 4, param[0]",
                          "st.b32 global[r1+8], r0", "exit"));
  // Tesla can neither scale in an add nor add in an access.
  EXPECT_THAT(
      shaped("gtx280", kSignedIndex),
      ElementsAre("ld.b32 r0, shared[0]", "mul.wide.addr r1, r0, 4", "add.addr r1, param[0], r1",
                  "add.addr r1, r1, 8", "st.b32 global[r1], r0", "exit"));
  EXPECT_THAT(shaped("gtx480", kSignedIndex, {"compiler.address_bits=64"}),
              testing::IsSupersetOf({StartsWith("step."), StartsWith("st.b32 global[r1:r2+8]")}));
}

TEST(Addresses, StillFaultWhenOnlyTheHighWordIsWrong) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    KernelBench bench("gtx280");
    bench.words()[0] = 1U << 30;
    const LaunchResult result = bench.run(kernel_of(R"(
      ld.global.u32 %r1, [%rd0]; mad.wide.u32 %rd2, %r1, 4, %rd0; st.global.u32 [%rd2], 7;)"),
                                          1, 1, mode);
    ASSERT_TRUE(result.outcome.fault);
    EXPECT_EQ(result.outcome.fault->kind, Fault::Kind::kIllegalAddress);
    EXPECT_EQ(bench.words()[0], 1U << 30);
  }
}

TEST(Addresses, ASumThatIsAlsoDataKeepsItsHighWord) {
  KernelBench bench("gtx480");
  const Program& program = bench.lower(kernel_of("st.global.u64 [%rd1], %rd1;"));
  EXPECT_EQ(program.high_words, 0);
  EXPECT_EQ(program.registers, 2);
}

TEST(Addresses, ALongChainOfStepsFoldsIntoOffsets) {
  constexpr int kSteps = 3000;
  std::string body = fmt::format(".reg .b32 %a<{}>; shl.b32 %a0, %r0, 2;", kSteps + 1);
  for (int i = 0; i < kSteps; ++i)
    body += fmt::format("add.u32 %a{0}, %a{1}, 4; st.shared.u32 [%a{0}], %r0;", i + 1, i);
  const std::vector<std::string> lines = shaped("gtx480", body);
  EXPECT_THAT(lines, Not(Contains(StartsWith("add"))));
  EXPECT_THAT(lines, Contains(HasSubstr(fmt::format("+{}]", 4 * kSteps))));
}

TEST(DeadCode, NestsOfEmptyIfsGoWholeUnlessTheyAreAbsurdlyDeep) {
  const auto nest = [](int depth) {
    std::string body;
    for (int i = 0; i < depth; ++i)
      body = fmt::format("setp.eq.u32 %p0, %r0, {0}; @%p0 bra L{0}; {1} L{0}: ", i, body);
    return body + "st.global.u32 [%rd1], 7;";
  };
  EXPECT_EQ(shaped("gtx480", nest(30)), shaped("gtx480", nest(0)));
  KernelBench bench("gtx480");
  bench.run(kernel_of(nest(300)), 1, 32);
  EXPECT_THAT(bench.first_words(32), testing::Each(7));
}

TEST(Operands, TeslaReadsSharedAndConstantMemoryInsideArithmetic) {
  const std::string body = R"(
    shl.b32 %r1, %r0, 2; ld.shared.f32 %f1, [%r1+64]; ld.const.f32 %f2, [table+4];
    mul.f32 %f3, %f1, %f2; ld.const.f32 %f4, [%r1]; add.f32 %f3, %f3, %f4; st.shared.f32 [%r1], %f3;)";
  const std::string table = ".const .f32 table[32] = {1, 3};";
  EXPECT_THAT(
      shaped("gtx280", body, {}, table),
      ElementsAre("mov r0, %tid.x", "shl.u32 a0, r0, 2", "mul.f32 r0, shared[a0+64], const[4]",
                  "add.f32 r0, r0, const[a0]", "st.b32 shared[a0], r0", "exit"));
  EXPECT_THAT(shaped("gtx480", body, {}, table), Contains("mul.f32 r1, r1, const[4]"));
}

TEST(Operands, ALoadIsNotFoldedPastAStore) {
  KernelBench bench("gtx280");
  bench.run(kernel_of(R"(
    st.shared.u32 [tile], 5; ld.shared.u32 %r1, [tile]; st.shared.u32 [tile], 9;
    add.u32 %r1, %r1, 1; st.global.u32 [%rd0], %r1;)"),
            1, 1);
  EXPECT_EQ(bench.words()[0], 6);
}

TEST(Operands, AFoldedLoadOutOfBoundsFaults) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    const LaunchResult result = KernelBench("gtx280").run(
        kernel_of(
            "ld.shared.u32 %r1, [tile+8192]; add.u32 %r1, %r1, %r0; st.global.u32 [%rd1], %r1;"),
        1, 32, mode);
    ASSERT_TRUE(result.outcome.fault);
    EXPECT_EQ(result.outcome.fault->space, Space::kShared);
    EXPECT_EQ(result.outcome.fault->address, 8192);
  }
}

TEST(Operands, ANegationAndATestForZeroRideOnOtherInstructions) {
  EXPECT_THAT(shaped("gtx480", R"(ld.shared.f32 %f1, [tile]; neg.f32 %f2, %f1;
                                  fma.rn.f32 %f2, %f2, %f1, %f1; st.shared.f32 [tile], %f2;)"),
              Contains("mad.neg_product.f32 r0, r0, r0, r0"));
  const std::string loop = "again: shr.u32 %r0, %r0, 1; setp.ne.u32 %p1, %r0, 0; @%p1 bra again;";
  EXPECT_THAT(shaped("gtx280", loop), Contains("shr.ne.test.u32 r0, p0, r0, 1"));
  EXPECT_THAT(shaped("gtx480", loop), Contains(StartsWith("setp.ne")));
}

TEST(Expansions, ATeslaMultiplyIsShorterForEachFactorOf16Bits) {
  const auto instructions = [](const char* factors) {
    return shaped("gtx280",
                  fmt::format("ld.volatile.shared.u32 %r1, [tile]; mul.lo.u32 %r2, {}; "
                              "st.shared.u32 [tile], %r2; st.shared.v2.u32 [tile+8], {{%r0, %r1}};",
                              factors))
               .size() -
           5;
  };
  EXPECT_EQ(instructions("%r1, %r1"), 4);
  EXPECT_EQ(instructions("%r1, 1000"), 3);
  EXPECT_EQ(instructions("%r0, %ntid.x"), 1);
  EXPECT_EQ(instructions("%r1, 1024"), 1);
}

std::string branch_round(const char* tested, int length) {
  return fmt::format(
      "mov.u32 %r1, {}; setp.eq.u32 %p1, %r1, 0; @%p1 bra after; {} after: bar.sync 0;", tested,
      repeated("st.shared.u32 [tile], 0;", length));
}

TEST(Predication, TakesUpTo7InstructionsIfThreadsMayDifferAndElse4) {
  EXPECT_THAT(shaped("gtx480", branch_round("%tid.x", 7)), Not(Contains(HasSubstr("bra"))));
  EXPECT_THAT(shaped("gtx480", branch_round("%tid.x", 8)),
              testing::IsSupersetOf({"rejoin 12", "@p0 bra 12"}));
  EXPECT_THAT(shaped("gtx480", branch_round("%ctaid.x", 4)), Not(Contains(HasSubstr("bra"))));
  const std::vector<std::string> uniform = shaped("gtx480", branch_round("%ctaid.x", 5));
  EXPECT_THAT(uniform, Contains(HasSubstr("bra")));
  EXPECT_THAT(uniform, Not(Contains(HasSubstr("rejoin"))));
}

// The limits are those that ptxas 13.0 shows for sm_90.
TEST(Predication, OnHopperTakesMoreAroundALoadAndNeverAnAtomic) {
  const auto branches = [](const char* tested, const char* first, int stores) {
    const std::string side = first + repeated("st.shared.u32 [tile], %r0;", stores);
    const std::vector<std::string> lines =
        shaped("h100", fmt::format("mov.u32 %r1, {}; setp.eq.u32 %p1, %r1, 0; @%p1 bra after; {} "
                                   "after: bar.sync 0; st.global.u32 [%rd1], %r0;",
                                   tested, side));
    return testing::Value(lines, Contains(HasSubstr("bra")));
  };
  EXPECT_FALSE(branches("%tid.y", "", 8));
  EXPECT_TRUE(branches("%tid.y", "", 9));
  EXPECT_FALSE(branches("%ctaid.x", "", 6));
  EXPECT_TRUE(branches("%ctaid.x", "", 7));
  EXPECT_FALSE(branches("%ctaid.x", "ld.global.u32 %r0, [%rd1];", 19));
  EXPECT_TRUE(branches("%ctaid.x", "ld.global.u32 %r0, [%rd1];", 20));
  EXPECT_TRUE(branches("%tid.y", "atom.global.exch.b32 %r0, [%rd1], %r0;", 0));
}

TEST(Predication, BothSidesOfAnIfElseRunUnderOppositeGuards) {
  KernelBench bench("gtx280");
  const LaunchResult result = bench.run(kernel_of(R"(
    setp.lt.u32 %p1, %r0, 2; @%p1 bra low; add.u32 %r1, %r0, 100; bra done;
  low: add.u32 %r1, %r0, 10;
  done: st.global.u32 [%rd1], %r1;)"),
                                        1, 4);
  EXPECT_THAT(bench.first_words(4), ElementsAre(10, 11, 102, 103));
  EXPECT_EQ(result.counters.at("issue.divergent_branches"), 0);
}

std::string load_and_use(int count, const char* use) {
  std::string body;
  for (int i = 1; i <= count; ++i)
    body += fmt::format("ld.global.u32 %r{0}, [%rd1+{1}];", i, 128 * i) +
            fmt::format(fmt::runtime(use), i);
  return body;
}

TEST(Hoisting, LoadsGoAheadOfEarlierUsesWhileRegistersLast) {
  const std::string body = load_and_use(40, "st.shared.u32 [tile], %r{};");
  for (const uint32_t target : {8U, 20U}) {
    KernelBench bench("gtx480", {fmt::format("compiler.register_target={}", target)});
    const Program& program = bench.lower(kernel_of(body));
    EXPECT_EQ(program.registers, target);
    // One register is the address, and two instructions made it.
    EXPECT_EQ(position_of(listing_of(program), "st."), 2 + target - 1);
  }
}

TEST(Hoisting, ALoadPassesOnlyAStoreThatCannotOverlapIt) {
  const auto passes = [](const char* store, const char* load) {
    const std::vector<std::string> lines = shaped(
        "gtx480", fmt::format("ld.shared.u64 %rd2, [tile]; ld.global.u32 %r1, [%rd1]; {}, %r1; {}; "
                              "st.shared.u32 [tile], %r2;",
                              store, load));
    return position_of(lines, "+4]") < position_of(lines, "st.");
  };
  EXPECT_TRUE(passes("st.global.u32 [%rd1]", "ld.global.u32 %r2, [%rd1+4]"));
  EXPECT_FALSE(passes("st.global.u8 [%rd1+7]", "ld.global.u32 %r2, [%rd1+4]"));
  EXPECT_FALSE(passes("st.global.u32 [%rd2]", "ld.global.u32 %r2, [%rd1+4]"));
  EXPECT_TRUE(passes("st.global.u32 [%rd2]", "ld.global.nc.u32 %r2, [%rd1+4]"));
  EXPECT_FALSE(passes("st.global.u32 [%rd1]", "ld.volatile.global.u32 %r2, [%rd1+4]"));
}

TEST(Hoisting, ALoadPassesAnAtomicOnOtherMemoryUnlessThatHasAnOrder) {
  const auto passes = [](const char* atomic) {
    const std::vector<std::string> lines = shaped(
        "h100", fmt::format("ld.shared.u64 %rd2, [tile]; ld.global.u32 %r1, [%rd1]; {}, %r1; "
                            "ld.global.u32 %r2, [%rd1+4]; st.shared.v2.u32 [tile], {{%r2, %r3}};",
                            atomic));
    return position_of(lines, "+4]") < position_of(lines, "atom");
  };
  EXPECT_TRUE(passes("atom.shared.add.u32 %r3, [tile]"));
  EXPECT_FALSE(passes("atom.acquire.cta.shared.add.u32 %r3, [tile]"));
  EXPECT_FALSE(passes("atom.global.add.u32 %r3, [%rd2]"));
}

TEST(ForcedRegisters, PadOrSpillToExactlyThatCount) {
  std::string body = load_and_use(12, "") + "bar.sync 0;";
  for (int i = 2; i <= 12; ++i) body += fmt::format("add.u32 %r1, %r1, %r{};", i);
  const std::string kernel = kernel_of(body + "st.global.u32 [%rd1], %r1;");
  for (const uint32_t count : {4U, 12U, 13U, 40U}) {
    KernelBench bench("gtx480", {"compiler.registers=60",
                                 fmt::format("compiler.kernel_registers=test={}", count)});
    for (size_t i = 1; i <= 12; ++i) bench.words()[32 * i] = static_cast<uint32_t>(i);
    const Program& program = bench.lower(kernel);
    EXPECT_EQ(program.registers, count);
    EXPECT_EQ(program.local_bytes != 0, count < 13);
    bench.run(program, 1, 1);
    EXPECT_EQ(bench.words()[0], 78);
  }
  EXPECT_THAT(
      [&] { KernelBench("gtx480", {"compiler.registers=1"}).lower(kernel); },
      throws_with<InputError>("test cannot be given 1 registers: even with spills it needs 2"));
}

TEST(Hoisting, NoAccessPassesAFenceOfAnyScopeOrAnOrderedStore) {
  for (const char* gpu : {"gtx280", "gtx480"}) {
    for (const char* store :
         {"st.global.u32 [%rd1], %r1; membar.cta;", "st.global.u32 [%rd1], %r1; fence.acq_rel.cta;",
          "st.volatile.global.u32 [%rd1], %r1;", "st.relaxed.cta.global.u32 [%rd1], %r1;"}) {
      KernelBench bench(gpu);
      bench.run(
          kernel_of(fmt::format("mad.lo.u32 %r1, %r0, %r0, 100; {} ld.global.u32 %r2, [%rd1+4];"
                                "st.global.u32 [%rd1+256], %r2;",
                                store)),
          1, 32);
      EXPECT_EQ(bench.words()[65], 104) << gpu << ": " << store;
    }
    for (const char* release :
         {"membar.cta; st.shared", "st.release.cta.shared", "st.volatile.shared"}) {
      const std::vector<std::string> lines = shaped(
          gpu,
          fmt::format(
              "div.u32 %r1, 99, %r0; mad.wide.u32 %rd2, %r1, 4, %rd0; ld.global.u32 %r2, [%rd2];"
              "{}.u32 [tile], %r0; st.global.u32 [%rd1], %r2;",
              release));
      EXPECT_LT(position_of(lines, "ld."), position_of(lines, "shared[")) << release;
      EXPECT_THAT(lines, Not(Contains(HasSubstr("fence"))));
    }
  }
}

TEST(DeadCode, ABranchOverNothingTakesItsConditionAndItsLoadWithIt) {
  EXPECT_THAT(shaped("gtx480", R"(
    again: shr.u32 %r0, %r0, 1; setp.ne.u32 %p1, %r0, 0; @%p1 bra again;
    ld.global.u32 %r1, [%rd1]; setp.eq.u32 %p2, %r1, 0; @%p2 bra after; mov.u32 %r2, 1;
    after: st.shared.u32 [tile], %r0;)"),
              Not(Contains(HasSubstr("global"))));
}

TEST(MemoryOperands, AVectorLoadSplitIntoWordsMustStillBeAligned) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    for (const uint32_t offset : {4U, 8U, 16U}) {
      KernelBench bench("gtx280");
      bench.words()[0] = offset;
      const LaunchResult result = bench.run(kernel_of(R"(
        ld.global.u32 %r1, [%rd0]; mov.u32 %r2, tile; add.u32 %r1, %r1, %r2;
        ld.shared.v4.u32 {_, %r2, _, %r3}, [%r1];
        add.u32 %r2, %r2, %r3; st.global.u32 [%rd0], %r2;)"),
                                            1, 1, mode);
      ASSERT_EQ(result.outcome.fault.has_value(), offset != 16);
      if (offset == 16) continue;
      EXPECT_EQ(result.outcome.fault->kind, Fault::Kind::kMisalignedAddress);
      EXPECT_EQ(result.outcome.fault->address, offset);
    }
  }
}

uint32_t multiply_add(bool truncating, uint32_t a, uint32_t b, uint32_t c) {
  KernelBench bench("gtx280", {fmt::format("sm.truncating_arithmetic={}", truncating)});
  std::copy_n(std::array{a, b, c}.begin(), 3, bench.words());
  bench.run(kernel_of(R"(ld.global.v4.f32 {%f1, %f2, %f3, _}, [%rd0];
                         fma.rn.f32 %f1, %f1, %f2, %f3; st.global.f32 [%rd0], %f1;)"),
            1, 1);
  return bench.words()[0];
}

TEST(TruncatingArithmetic, CutsTheProductAndFlushesDenormals) {
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  // The product is 1 + 5 * 2^-13, and three quarters of a last place.
  const uint32_t a = bits(1 + 0x1p-12F);
  const uint32_t b = bits(1 + 0x3p-13F);
  EXPECT_EQ(multiply_add(false, a, b, bits(-1)), bits(0x5p-13F + 0x3p-25F));
  EXPECT_EQ(multiply_add(true, a, b, bits(-1)), bits(0x5p-13F));
  // With nothing to add, it rounds as a multiply does.
  EXPECT_EQ(multiply_add(true, a, b, 0), bits(1 + 0x5p-13F + 0x1p-23F));
  // The product's exponent is not clamped.
  EXPECT_EQ(multiply_add(true, bits(0x1p127F), bits(2), bits(-0x1p127F)), bits(0x1p127F));
  EXPECT_EQ(multiply_add(false, 1, bits(0x1p100F), 0), bits(0x1p-49F));
  EXPECT_EQ(multiply_add(true, 1, bits(0x1p100F), 0), 0);
}

}  // namespace
}  // namespace warpsim::test
