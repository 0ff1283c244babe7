#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "harness/skips.h"
#include "support/files.h"

namespace warpsim::test {

/// A shell command that leaves 2 GB of memory to those after it. ASan reserves terabytes of
/// addresses, so there the cap is on what is used.
#ifdef WARPSIM_ASAN_RUNTIME
inline constexpr const char* kMemoryCap =
    "export ASAN_OPTIONS=\"$ASAN_OPTIONS:hard_rss_limit_mb=1953\"";
#else
inline constexpr const char* kMemoryCap = "ulimit -v 2000000";
#endif

struct CommandResult {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs commands as a user would, in a new folder whose name has a space in it.
class CommandBench : public testing::Test {
 protected:
  CommandBench() {
    std::string name = std::filesystem::temp_directory_path() / "warpsim test-XXXXXX";
    folder_ = mkdtemp(name.data());
  }
  ~CommandBench() override { std::filesystem::remove_all(folder_); }

  /// In the command, $W is warpsim, and $S the source tree.
  [[nodiscard]] CommandResult shell(const std::string& command) const {
    const int status =
        std::system(fmt::format("cd '{}' && W='{}' S='{}' && ({}) >.out 2>.err", folder_.string(),
                                WARPSIM_COMMAND, WARPSIM_SOURCE_FOLDER, command)
                        .c_str());
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

  [[nodiscard]] CommandResult warpsim(const std::string& arguments) const {
    return shell("\"$W\" " + arguments);
  }

  /// The same within 2 GB of memory.
  [[nodiscard]] CommandResult capped(const std::string& arguments) const {
    return shell(fmt::format("{} && \"$W\" {}", kMemoryCap, arguments));
  }

  void write(const std::string& name, const std::string& contents) const {
    std::ofstream(folder_ / name) << contents;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return read_file(folder_ / name);
  }
  [[nodiscard]] bool has_nvcc() const { return shell("command -v nvcc").status == 0; }

  /// One line on standard error, and nothing on standard output.
  void expect_refusal(const std::string& arguments, int status, const std::string& message) const {
    const CommandResult result = warpsim(arguments);
    EXPECT_EQ(result.status, status) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
    EXPECT_THAT(result.err, testing::HasSubstr(message)) << arguments;
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  }

  std::filesystem::path folder_;
};

inline constexpr const char* kNeedsNvcc =
    "nvcc is not on the PATH; the tests of the clang route cover the rest";

/// For what must hold with each compiler. Instantiate it with WARPSIM_TEST_BOTH_COMPILERS.
class CompilerBench : public CommandBench, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "nvcc" && !has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  }

  /// warpsim, with this test's compiler. The arguments start with a command such as "build".
  [[nodiscard]] CommandResult compiling(const std::string& arguments) const {
    return warpsim(arguments + " --compiler " + GetParam());
  }
};

#define WARPSIM_TEST_BOTH_COMPILERS(suite)                                  \
  INSTANTIATE_TEST_SUITE_P(Either, suite, testing::Values("clang", "nvcc"), \
                           [](const auto& compiler) { return "by_" + compiler.param; })

inline testing::AssertionResult succeeded(const CommandResult& result) {
  if (result.status == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit status " << result.status << "\n"
                                     << result.out << result.err;
}

}  // namespace warpsim::test
