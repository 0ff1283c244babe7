#include <fmt/format.h>

#include <fstream>

#include "harness/kernel_bench.h"

// Rare but legal PTX, against what an H100 made of it. recorded_syntax.txt explains its format.
namespace warpsim::test {
namespace {

struct SyntaxCase {
  std::string name;
  uint64_t value = 0;
  std::string before{};
  std::string body{};
  std::string after{};

  [[nodiscard]] std::string ptx() const {
    return fmt::format(R"(.version 9.0 .target sm_90 .address_size 64
{}.entry test(.param .u64 buffer) {{
  .reg .pred p; .reg .b16 h; .reg .b32 r, r<4>; .reg .b64 out, d, d<2>; .reg .f32 f; .reg .f64 e;
  ld.param.u64 out, [buffer]; mov.u32 r, 0; mov.u64 d, 0;
{}  cvt.u64.u32 d0, r; or.b64 d, d, d0; st.u64 [out], d; ret;
}}
{})",
                       before, body, after);
  }
};

std::vector<SyntaxCase> read_syntax_cases() {
  std::ifstream file(WARPSIM_SOURCE_FOLDER "/tests/compiler/ptx/recorded_syntax.txt");
  std::vector<SyntaxCase> cases;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("= ")) {
      cases.push_back({line, std::stoull(line.substr(2), nullptr, 16)});
    } else if (line.starts_with(": ")) {
      cases.back().before += line.substr(2) + "\n";
    } else if (line.starts_with(":: ")) {
      cases.back().after += line.substr(3) + "\n";
    } else if (!cases.empty()) {
      cases.back().body += line + "\n";
    }
  }
  return cases;
}

class RecordedSyntax : public testing::TestWithParam<const char*> {};

TEST_P(RecordedSyntax, GivesWhatAnH100Gave) {
  const std::vector<SyntaxCase> cases = read_syntax_cases();
  ASSERT_FALSE(cases.empty());
  KernelBench bench(GetParam(), {"gpu.sms=1"});
  for (const SyntaxCase& one : cases) {
    SCOPED_TRACE(one.name);
    std::fill_n(bench.words(), 4, 0);
    try {
      EXPECT_FALSE(bench.run(one.ptx(), 1, 1).outcome.fault);
      EXPECT_EQ(join_words(bench.words()[0], bench.words()[1]), one.value);
    } catch (const std::runtime_error& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, RecordedSyntax, testing::Values("gtx280", "gtx480", "h100"),
                         [](const auto& chip) { return chip.param; });

}  // namespace
}  // namespace warpsim::test
