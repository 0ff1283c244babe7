#include <regex>

#include "harness/command_bench.h"

// Source files as editors save them.
namespace warpsim::test {
namespace {

constexpr const char* kSavedPtx = R"(.version 8.0 // a comment
.target sm_75
.address_size 64
/* over
   two lines */
.entry fill(.param .u64 out) {
  .reg .b64 %rd;
  ld.param.u64 %rd, [out];
  st.global.u32 [%rd], 7;
}
)";

/// Its kernel is on the line with the mark.
constexpr const char* kSavedCuda = R"(__global__ void fill(int* out) { out[threadIdx.x] = 7; }
#include <cstdio>
#define SHOW(x) \
  printf("%d on line %d\n", x, __LINE__)
int main() {
  int* out;
  cudaMallocManaged(&out, 128);
  fill<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  SHOW(out[31]);
}
)";

std::string saved_with(const std::string& text, const char* line_end) {
  return "\xef\xbb\xbf" + std::regex_replace(text, std::regex("\n"), line_end);
}

class SavedSources : public CommandBench {
 protected:
  /// All that a user sees of the file: output, summary, listing, report and wave.
  [[nodiscard]] std::string seen_of(const std::string& file, const std::string& text,
                                    const std::string& options,
                                    const std::string& arguments = "") const {
    write(file, text);
    const CommandResult result = shell(fmt::format(
        "\"$W\" run {0} {1} {2} --report r.html --wave w.vcd && \"$W\" disasm {0} {1} && "
        "cat r.html w.vcd",
        file, options, arguments));
    EXPECT_TRUE(succeeded(result));
    return result.err + result.out;
  }

  void expect_cuda_unchanged(const std::string& compiler) const {
    const std::string clean = seen_of("a.cu", kSavedCuda, "--compiler " + compiler);
    EXPECT_THAT(clean, testing::HasSubstr("7 on line 10\n"));
    EXPECT_THAT(clean,
                testing::HasSubstr(
                    "// a.cu:1: __global__ void fill(int* out) { out[threadIdx.x] = 7; }\n"));
    EXPECT_EQ(seen_of("a.cu", saved_with(kSavedCuda, "\r\n"), "--compiler " + compiler), clean);
  }
};

TEST_F(SavedSources, PtxIsTheSameWithAMarkAndAnyLineEnd) {
  const std::string clean = seen_of("a.ptx", kSavedPtx, "", "--arg zeros:4");
  EXPECT_THAT(clean, testing::HasSubstr("// a.ptx:9: st.global.u32 [%rd], 7;\n"));
  for (const char* line_end : {"\n", "\r\n", "\r"})
    EXPECT_EQ(seen_of("a.ptx", saved_with(kSavedPtx, line_end), "", "--arg zeros:4"), clean);
}

TEST_F(SavedSources, CudaIsTheSameThroughClang) { expect_cuda_unchanged("clang"); }

TEST_F(SavedSources, CudaIsTheSameThroughNvcc) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  expect_cuda_unchanged("nvcc");
}

TEST_F(SavedSources, Utf16IsRefusedByName) {
  for (const auto& [file, text] : {std::pair{"a.ptx", kSavedPtx}, {"a.cu", kSavedCuda}}) {
    write("marked", saved_with(text, "\r\n"));
    for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
      ASSERT_TRUE(succeeded(shell(fmt::format("iconv -f UTF-8 -t {} marked >{}", encoding, file))));
      expect_refusal(fmt::format("run {}", file), 2,
                     fmt::format("{}:1: this file is in UTF-16; save it as UTF-8", file));
    }
  }
}

TEST_F(SavedSources, JoinedPtxKeepsItsMarksAndLineNumbers) {
  write("a.ptx", saved_with(kSavedPtx, "\r\n") + saved_with(".entry k() {\n#\n}\n", "\r\n"));
  expect_refusal("run a.ptx --kernel k", 2, "a.ptx:12: ");
}

}  // namespace
}  // namespace warpsim::test
