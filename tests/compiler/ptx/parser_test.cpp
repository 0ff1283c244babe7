#include "compiler/ptx/parser.h"

#include "compiler/ptx/image.h"
#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

using Kind = ptx::Operand::Kind;

ptx::Module module_of(const std::string& text) { return ptx::parse(kPtxHeader + text, "a.ptx"); }

/// Throws what parsing does, or else the flaw of any definition.
auto parsing_ptx(const std::string& text) {
  return [text] {
    const ptx::Module module = module_of(text);
    for (const ptx::Function& function : module.functions) {
      if (function.flaw) std::rethrow_exception(function.flaw);
    }
    for (const ptx::Variable& variable : module.variables) {
      if (variable.flaw) std::rethrow_exception(variable.flaw);
    }
  };
}

TEST(PtxParser, ReadsEveryKindOfOperand) {
  const ptx::Module module = module_of(R"(.entry k() {
    @!%p1 op.a.L2::128B.2d %r1|%p2, [%rd2+-64], {a, _}, -1, 0x1fU, 010, 0f3F800000, -1.5e1, !%p3, %tid.y, a[1], name+8; })");
  const ptx::Instruction& instruction = module.functions[0].instructions[0];
  EXPECT_EQ(instruction.mnemonic(), "op.a.L2::128B.2d");
  EXPECT_TRUE(instruction.guard.negated);
  EXPECT_EQ(instruction.line, 5);
  std::vector<std::pair<Kind, uint64_t>> operands;
  operands.reserve(instruction.operands.size());
  for (const ptx::Operand& operand : instruction.operands)
    operands.emplace_back(operand.kind, operand.value);
  const decltype(operands) expected{{Kind::kPair, 0},
                                    {Kind::kAddress, 0},
                                    {Kind::kVector, 0},
                                    {Kind::kInteger, ~0ULL},
                                    {Kind::kInteger, 31},
                                    {Kind::kInteger, 8},
                                    {Kind::kSingle, 0x3f800000},
                                    {Kind::kDouble, std::bit_cast<uint64_t>(-15.0)},
                                    {Kind::kName, 0},
                                    {Kind::kName, 0},
                                    {Kind::kElement, 0},
                                    {Kind::kName, 8}};
  EXPECT_EQ(operands, expected);
  EXPECT_EQ(instruction.operands[1].parts[0].value, static_cast<uint64_t>(-64));
  EXPECT_EQ(instruction.operands[9].name, "%tid.y");
}

TEST(PtxParser, PadsTheRowsOfAnInitializer) {
  const ptx::Variable variable =
      module_of(".global .attribute(.managed) .s16 m[][3] = {{1}, {2, 3}};").variables[0];
  EXPECT_TRUE(variable.managed);
  EXPECT_EQ(variable.bytes(), 12);
  std::vector<uint64_t> values;
  values.reserve(variable.initializer.size());
  for (const ptx::InitialValue& element : variable.initializer) values.push_back(element.value);
  EXPECT_THAT(values, testing::ElementsAre(1, 0, 0, 2, 3, 0));
}

TEST(PtxParser, FollowsInlinedLinesToTheOutermostCall) {
  const ptx::Module module =
      module_of(R"(.entry k(.param .u64 .ptr .global .align 4 p) .maxntid 16, 4, 1 {
    .loc 1 10 3
    .loc 2 50 1, function_name $L__f, inlined_at 1 10 3
    .loc 3 70 1, function_name $L__g+4, inlined_at 2 50 1
    ret; }
    .file 1 "my app.cu"
    .section .debug_str { $L__f: .b8 95, 0 })");
  const ptx::Instruction& instruction = module.functions[0].instructions[0];
  EXPECT_EQ(instruction.source.line, 70);
  EXPECT_EQ(instruction.call_site.line, 10);
  EXPECT_EQ(module.source_files.at(1), "my app.cu");
  EXPECT_EQ(module.functions[0].max_threads, 64);
  EXPECT_EQ(module.architecture, 75);
}

TEST(PtxParser, TakesAByteOrderMarkAndWindowsLineEnds) {
  const ptx::Module module =
      ptx::parse("\xef\xbb\xbf.version 8.0\r\n// note\r\n.entry k() {\r\nret;\r\n}\r\n", "a.ptx");
  EXPECT_EQ(module.functions[0].instructions[0].line, 4);
}

// Fuzzing found the first: lowering looked for the parameter among the global variables.
TEST(PtxParser, RefusesAStateSpaceOutOfItsPlace) {
  for (const std::string space : {".global", ".const", ".shared", ".local"}) {
    for (const std::string& signature :
         {".entry k(" + space + " .u64 a)", ".func (" + space + " .u64 a) f()"}) {
      EXPECT_THAT(parsing_ptx(signature + " { st.u32 [a], 1; }"),
                  throws_with<InputError>("a.ptx:4: expected .param or .reg, found '" + space));
    }
  }
  for (const std::string space : {".reg", ".param"}) {
    EXPECT_THAT(
        parsing_ptx(space + " .u32 a;"),
        throws_with<InputError>("a.ptx:4: a " + space + " variable must be inside a function"));
  }
}

TEST(PtxParser, ErrorsGiveFileAndLine) {
  EXPECT_THAT(parsing_ptx(".entry k() {\nadd.u32 a, b\nret; }"),
              throws_with<InputError>("a.ptx:6: expected ';', found 'ret'"));
  EXPECT_THAT(parsing_ptx(".entry k() {\n"),
              throws_with<InputError>("a.ptx:5: expected an instruction, but the file ends"));
  EXPECT_THAT(parsing_ptx("/* open"), throws_with<InputError>("a.ptx:4: this comment never ends"));
  EXPECT_THAT(parsing_ptx(".global .u33 x;"),
              throws_with<InputError>("expected a type, found '.u33'"));
  EXPECT_THAT(parsing_ptx(".global .u8 x[1] = {1, 2};"), throws_with<InputError>("too long"));
  EXPECT_THAT(parsing_ptx(".global .u64 x = 99999999999999999999;"),
              throws_with<InputError>("is not a number"));
  EXPECT_THAT(parsing_ptx(".entry k() { mov " + std::string(100000, '{')),
              throws_with<InputError>("nest more than"));
  EXPECT_THAT([] { ptx::parse("int main() {}", "a.ptx"); },
              throws_with<InputError>("a.ptx:1: expected the .version"));
  EXPECT_THAT(parsing_ptx(".global .texref t;"),
              throws_with<UnsupportedError>("a.ptx:4: a variable of type .texref"));
}

TEST(PtxImage, AModuleSeesItsOwnNamesAndOtherModulesVisibleOnes) {
  const ptx::Image image(
      {module_of(
           ".global .u32 own = 1; .visible .global .u32 offered = 2; .weak .global .u32 weak = 3;"),
       module_of(
           ".global .u32 own = 4; .extern .global .u32 offered; .weak .global .u32 weak = 5;")});
  const auto value_in_second = [&](const char* name) {
    return image.resolve(image.modules()[1], name)->variable->initializer[0].value;
  };
  EXPECT_EQ(value_in_second("own"), 4);
  EXPECT_EQ(value_in_second("offered"), 2);
  EXPECT_EQ(value_in_second("weak"), 3);
  EXPECT_EQ(image.resolve(image.modules()[1], "other"), nullptr);
}

}  // namespace
}  // namespace warpsim::test
