#include <fmt/format.h>
#include <zlib.h>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "harness/kernel_bench.h"

// Matrix products and the other forms of sm_80 and sm_90a, against what silicon gave.
namespace warpsim::test {
namespace {

constexpr const char* kFolder = WARPSIM_SOURCE_FOLDER "/tests/isa/hopper";

uint32_t mix(uint32_t x) {
  x = (x ^ x >> 15) * 0x9e3779b1;
  x = (x ^ x >> 13) * 0x7feb352d;
  return x ^ x >> 16;
}

/// As record.py makes it.
uint32_t first_word(uint32_t index, const std::array<uint32_t, 4>& masks) {
  const uint32_t word = mix(index + 1);
  if (index < 6144) return (word & masks[0]) | masks[1];
  if (index < 10240) return (word & masks[2]) | masks[3];
  if (index >= 10496) return 0;
  const std::vector<uint32_t> choices =
      index % 2 != 0 ? std::vector{0x4U, 0xeU} : std::vector{0x4U, 0x8U, 0x9U, 0xcU, 0xdU, 0xeU};
  uint32_t metadata = 0;
  for (uint32_t i = 0; i < 8; ++i) metadata |= choices[mix(word + i) % choices.size()] << 4 * i;
  return metadata;
}

TEST(TensorForms, LeaveTheBufferAsSiliconDid) {
  constexpr uint32_t kWords = 14592;
  constexpr std::string_view kPlace = "// THE FORM";
  std::stringstream frame;
  frame << std::ifstream(fmt::format("{}/frame.ptx", kFolder)).rdbuf();
  KernelBench bench("h100", {"gpu.sms=1"}, kWords);
  std::ifstream forms(fmt::format("{}/forms.txt", kFolder));
  uint32_t count = 0;
  for (std::string line; std::getline(forms, line); ++count) {
    uint32_t recorded = 0;
    std::array<uint32_t, 4> masks{};
    std::istringstream(line) >> std::hex >> recorded >> masks[0] >> masks[1] >> masks[2] >>
        masks[3];
    const std::string form = line.substr(line.find('|') + 1);
    std::string ptx = frame.str();
    const Program& program = bench.lower(ptx.replace(ptx.find(kPlace), kPlace.size(), form));
    for (const Mode mode : {Mode::kFunctional, Mode::kTimed}) {
      for (uint32_t i = 0; i < kWords; ++i) bench.words()[i] = first_word(i, masks);
      EXPECT_FALSE(bench.run(program, 1, 128, mode).outcome.fault) << form;
      EXPECT_EQ(crc32(0, reinterpret_cast<const Bytef*>(bench.words()), kWords * kWordBytes),
                recorded)
          << form;
    }
  }
  EXPECT_GT(count, 300);
}

/// A block has 20 words: a, b, c and room for three results. Every row of A is a, and every column
/// of B is b.
std::string dot_product_kernel(const std::string& input, const std::string& sum) {
  const uint32_t depth = input == "tf32" ? 8 : input.starts_with("e") ? 32 : 16;
  const bool halves = sum == "f16";
  return fmt::format(R"(.version 8.8
.target sm_90a
.address_size 64
.entry test(.param .u64 buffer) {{
  .reg .b32 t, x, a<2>, b<2>, c, d<4>; .reg .b64 row, own, descriptor;
  .shared .align 128 .b8 tile[256];
  ld.param.u64 row, [buffer]; mov.u32 x, %ctaid.x; mad.wide.u32 row, x, 80, row;
  mov.u32 t, %tid.x; and.b32 x, t, 3; mad.wide.u32 own, x, 4, row;
  ld.u32 a0, [own]; ld.u32 a1, [own+16]; ld.u32 b0, [own+32]; ld.u32 b1, [own+48];
  ld.u32 c, [row+64]; {6}
  and.b32 t, t, 31; mov.u32 x, tile; mad.lo.u32 t, t, 4, x;
  st.shared.u32 [t], b0; st.shared.u32 [t+128], b1; fence.proxy.async; bar.sync 0;
  mma.sync.aligned.m16n8k{2}.row.col.{1}.{0}.{0}.{1} {4}, {{a0, a0, a1, a1}}, {{b0, b1}}, {5};
  st.u32 [row+68], d0;
  mma.sync.aligned.m16n8k{3}.row.col.{1}.{0}.{0}.{1} {4}, {{a0, a0}}, {{b0}}, {5};
  st.u32 [row+72], d0;
  shr.u32 x, x, 4; or.b32 x, x, 0x80000; cvt.u64.u32 descriptor, x;
  mov.b32 d0, c; mov.b32 d1, c; mov.b32 d2, c; mov.b32 d3, c; wgmma.fence.sync.aligned;
  wgmma.mma_async.sync.aligned.m64n8k{2}.{1}.{0}.{0} {4}, {{a0, a0, a1, a1}}, descriptor, 1, 1, 1{7};
  wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
  st.u32 [row+76], d0;
}})",
                     input, sum, depth, depth / 2, halves ? "{d0, d1}" : "{d0, d1, d2, d3}",
                     halves ? "{c, c}" : "{c, c, c, c}", halves ? "mul.lo.u32 c, c, 0x10001;" : "",
                     depth == 16 ? ", 0" : "");
}

/// The words of each row after the file's heading, with the recorded results last.
std::vector<uint32_t> read_rows(const std::filesystem::path& path, size_t element_bytes) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  std::vector<uint32_t> words;
  for (std::string field; file >> field;) {
    constexpr size_t kFactorDigits = 64;
    const size_t digits = field.size() == kFactorDigits ? 2 * element_bytes : field.size();
    for (size_t first = 0; first < field.size(); first += digits) {
      if (first % 8 == 0) words.push_back(0);
      words.back() |= static_cast<uint32_t>(std::stoul(field.substr(first, digits), nullptr, 16)
                                            << first % 8 * 4);
    }
  }
  return words;
}

// WARPSIM_PRODUCT_ROWS may name a folder of longer recordings.
TEST(TensorForms, DotProductsHaveSiliconsBits) {
  constexpr uint32_t kRowWords = 20;
  const char* other = std::getenv("WARPSIM_PRODUCT_ROWS");
  uint32_t files = 0;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(
           other != nullptr ? other : fmt::format("{}/rows", kFolder))) {
    if (path.extension() != ".txt") continue;
    ++files;
    const std::string name = path.stem();
    const std::string input = name.substr(0, name.find('_'));
    const std::string sum = name.substr(name.find('_') + 1);
    const std::vector<uint32_t> rows = read_rows(path, input == "tf32"          ? 4
                                                       : input.starts_with("e") ? 1
                                                                                : 2);
    KernelBench bench("h100", {}, rows.size());
    for (size_t i = 0; i < rows.size(); ++i)
      bench.words()[i] = i % kRowWords < 17 ? rows[i] : ~rows[i];
    ASSERT_FALSE(bench
                     .run(dot_product_kernel(input, sum), low_word(rows.size() / kRowWords), 128,
                          Mode::kFunctional)
                     .outcome.fault);
    const uint32_t mask = sum == "f16" ? 0xffff : ~0U;
    for (size_t i = 0; i < rows.size(); ++i)
      ASSERT_EQ(bench.words()[i] & mask, rows[i] & mask)
          << name << ", row " << i / kRowWords + 1 << ", word " << i % kRowWords;
  }
  EXPECT_EQ(files, 8);
}

}  // namespace
}  // namespace warpsim::test
