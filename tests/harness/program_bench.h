#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "harness/command_bench.h"

namespace warpsim::test {

/// A compiler and a program.
using Build = std::tuple<std::string, std::string>;

inline std::string name_of_build(const testing::TestParamInfo<Build>& build) {
  return std::get<1>(build.param) + "_" + std::get<0>(build.param);
}

/// Whole programs of the source tree, built as `program`.
class ProgramBench : public CommandBench, public testing::WithParamInterface<Build> {
 protected:
  void SetUp() override {
    if (compiler_.starts_with("nvcc") && !has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
    if (!named_clang().empty() && shell("command -v " + named_clang()).status != 0)
      GTEST_SKIP() << named_clang() << " is not on the PATH";
  }

  /// The command of a compiler such as clang14, and nothing for the others.
  [[nodiscard]] std::string named_clang() const {
    return compiler_.starts_with("clang1") ? "clang++-" + compiler_.substr(5) : "";
  }

  /// A program is one file or a folder of them.
  [[nodiscard]] CommandResult build(const std::string& folder,
                                    const std::string& options = "") const {
    const bool several = std::filesystem::is_directory(
        fmt::format("{}/{}/{}", WARPSIM_SOURCE_FOLDER, folder, program_));
    const std::string source =
        fmt::format("\"$S/{}/{}\"{}.cu -o program", folder, program_, several ? "/*" : "");
    return build_once(fmt::format("{} {} {}", build_command(), options, source));
  }

  [[nodiscard]] std::string source_file(const std::string& folder, const char* extension) const {
    return read_file(
        fmt::format("{}/{}/{}.{}", WARPSIM_SOURCE_FOLDER, folder, program_, extension));
  }

  void expect_recorded_output(const std::string& folder,
                              const std::vector<std::string>& chips) const {
    ASSERT_TRUE(succeeded(build(folder)));
    for (const std::string& chip : chips) {
      for (const char* mode : {"timed", "functional"}) {
        const CommandResult result = warpsim(fmt::format("run {} --mode {} program", chip, mode));
        EXPECT_TRUE(succeeded(result));
        EXPECT_EQ(result.out, source_file(folder, "out")) << chip << " " << mode;
      }
      if (std::getenv("WARPSIM_FIRST_CHIP_ONLY") != nullptr) break;
    }
  }

  const std::string compiler_ = std::get<0>(GetParam());
  const std::string program_ = std::get<1>(GetParam());

 private:
  /// The static and debug builds of nvcc are a user's own: plain, with NVIDIA's runtime linked in.
  [[nodiscard]] std::string build_command() const {
    if (compiler_ == "nvcc_static") return "nvcc -arch=compute_75";
    if (compiler_ == "nvcc_debug") return "nvcc -arch=compute_75 -G";
    if (compiler_ == "clang_debug") return "\"$W\" build --compiler clang --flag=-G";
    if (!named_clang().empty())
      return "WARPSIM_CLANG=" + named_clang() + " \"$W\" build --compiler clang";
    return fmt::format("\"$W\" build --compiler {} {}", compiler_.substr(0, compiler_.find('_')),
                       compiler_.ends_with("_sm90") ? "--gpu h100" : "");
  }

  /// The tests of one run of ctest share their programs, in a folder that it empties first.
  [[nodiscard]] CommandResult build_once(const std::string& command) const {
    const char* store = std::getenv("WARPSIM_TEST_PROGRAMS");
    if (store == nullptr) return shell(command);
    return shell(fmt::format(
        "mkdir -p '{0}' && kept='{0}/{1:x}' && exec 9>\"$kept.lock\" && flock 9 && "
        "if [ -f \"$kept\" ]; then cp \"$kept\" program; else {2} && cp program \"$kept\"; fi",
        store, std::hash<std::string>{}(command), command));
  }
};

}  // namespace warpsim::test
