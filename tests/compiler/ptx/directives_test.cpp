#include <fmt/format.h>

#include "compiler/ptx/image.h"
#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

std::string kernel_tuned(const std::string& tuning) {
  return fmt::format(R"({}.entry test(.param .u64 buffer) {} {{
    .reg .b64 out; .reg .b32 n<4>; ld.param.u64 out, [buffer];
    mov.v4.u32 {{n0, n1, n2, n3}}, %ntid; st.v4.u32 [out], {{n0, n1, n2, n3}}; }})",
                     kPtxHeader, tuning);
}

// An H100 did the same with each of these, and called the refused ones an invalid value.
TEST(PtxDirectives, ReqntidFixesTheShapeAndMaxntidBoundsTheCount) {
  KernelBench bench("h100", {"gpu.sms=1"});
  const auto refusal = [&](const char* tuning, Dim3 block) {
    const std::optional<Refusal> found =
        check_launch(bench.device.config(), bench.lower(kernel_tuned(tuning)), {{1}, block});
    return found ? std::optional(found->kind) : std::nullopt;
  };
  EXPECT_EQ(refusal(".reqntid 8, 4, 2", {8, 4, 2}), std::nullopt);
  for (const Dim3 block : {Dim3{4, 8, 2}, Dim3{64}, Dim3{8, 4}, Dim3{2048}})
    EXPECT_EQ(refusal(".reqntid 8, 4, 2", block), Refusal::Kind::kValue);
  EXPECT_EQ(refusal(".maxntid 8, 4, 2", {2, 2, 16}), std::nullopt);
  EXPECT_EQ(refusal(".maxntid 8, 4, 2", {65}), Refusal::Kind::kValue);
  EXPECT_EQ(refusal(".maxntid 4 .maxntid 8", {8}), std::nullopt);

  bench.run(kernel_tuned(".reqntid 8, 4, 2"), 1, 1);
  EXPECT_THAT(bench.first_words(3), testing::ElementsAre(8, 4, 2));
}

TEST(PtxDirectives, EachGridHasTheNextNumber) {
  KernelBench bench("gtx480");
  const Program& program = bench.lower(kernel_of("mov.u64 %rd2, %gridid; st.u64 [%rd0], %rd2;"));
  for (uint32_t launch = 1; launch <= 3; ++launch) {
    bench.run(program, 2, 1, Mode::kFunctional);
    EXPECT_THAT(bench.first_words(2), testing::ElementsAre(launch, 0));
  }
}

TEST(PtxDirectives, VariablesHaveTheirAlignmentHoweverLarge) {
  KernelBench bench("gtx480");
  const LoadedImage& image = bench.device.load({ptx::parse(
      kernel_of("", ".global .u8 a; .global .align 131072 .u8 g; .const .align 32768 .u8 c;"),
      "a.ptx")});
  EXPECT_EQ(image.variables.addresses.at(image.image.find("g")->variable) % 131072, 0);
  EXPECT_EQ(image.variables.addresses.at(image.image.find("c")->variable) % 32768, 0);
}

TEST(PtxDirectives, NounrollReachesAsFarAsItsPlace) {
  const ptx::Module module = ptx::parse(kPtxHeader + std::string(R"(
    .entry a() { ret; .pragma "other", "nounroll"; ret; ret; }
    .entry b() .pragma "nounroll"; { ret; ret; }
    .entry c() { ret; }
    .pragma "nounroll";
    .entry d() { ret; ret; })"),
                                        "a.ptx");
  std::string marks;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions)
      marks += instruction.no_unroll ? 'n' : '-';
    marks += ' ';
  }
  EXPECT_EQ(marks, "-n- nn - nn ");
}

TEST(PtxDirectives, AWeakDefinitionYieldsToAStrongOrALargerOne) {
  const auto module = [](const char* text) {
    return ptx::parse(kPtxHeader + std::string(text), "a.ptx");
  };
  const ptx::Image image(
      {module(".weak .global .u32 w = 1; .common .global .u8 c[4]; .extern .func second();"),
       module(".visible .global .u32 w = 2; .common .global .u8 c[8];"
              ".visible .func first() { ret; } .visible .func second(); .alias second, first;")});
  const ptx::Module& earlier = image.modules()[0];
  EXPECT_EQ(image.resolve(earlier, "w")->variable->initializer[0].value, 2);
  EXPECT_EQ(image.resolve(earlier, "c")->variable->bytes(), 8);
  EXPECT_EQ(image.resolve(earlier, "second"), image.find("first"));
}

TEST(PtxDirectives, NumberedNamesCountTowardsTheLimit) {
  for (const std::string& text : {std::string(".global .u8 g<4000000000>;"),
                                  std::string(".entry k() { T: .branchtargets L<3000000>; }"),
                                  ".global .u8 " + std::string(100000, 'g') + "<100000>;"}) {
    EXPECT_THAT([&] { ptx::parse(kPtxHeader + text, "a.ptx"); },
                throws_with<InputError>("over the limit of 2000000"));
  }
}

}  // namespace
}  // namespace warpsim::test
