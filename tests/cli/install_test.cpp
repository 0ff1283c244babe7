#include <nlohmann/json.hpp>

#include "harness/command_bench.h"

namespace warpsim::test {
namespace {

class Installation : public CommandBench {
 protected:
  /// The folder is moved, so that nothing can depend on where it was installed.
  [[nodiscard]] CommandResult install_and_move() const {
    return shell(fmt::format("'{}' --install '{}' --prefix first && mv first prefix", WARPSIM_CMAKE,
                             WARPSIM_BUILD_FOLDER));
  }
};

TEST_F(Installation, AMovedPrefixRunsCudaSourceAndBuildsTheExamplePlatform) {
  ASSERT_TRUE(succeeded(install_and_move()));
  EXPECT_EQ(shell("cd prefix/include && find . -type f | sort").out,
            shell("cd \"$S/model/include\" && find . -type f | sort").out);
  EXPECT_EQ(shell("grep -rlF \"$S\" prefix/lib/cmake; grep -rE 'fmt|toml' prefix/lib/cmake").out,
            "");
  EXPECT_EQ(
      shell("readelf -d prefix/bin/warpsim prefix/lib/lib*.so prefix/lib/warpsim/* | grep PATH | "
            "grep -vF '[$ORIGIN]'")
          .out,
      "");

  const CommandResult run = shell(
      "prefix/bin/warpsim run --compiler clang prefix/share/warpsim/examples/kernels/vector_add.cu "
      "-DBASE_N=4096");
  ASSERT_TRUE(succeeded(run));
  EXPECT_THAT(run.out, testing::StartsWith("PASS"));

  ASSERT_TRUE(succeeded(shell(fmt::format(
      "'{0}' -S prefix/share/warpsim/examples/platform -B outside -G Ninja -DCMAKE_UNITY_BUILD=ON "
      "-DCMAKE_PREFIX_PATH=\"$PWD/prefix\" && '{0}' --build outside --parallel 1",
      WARPSIM_CMAKE))));
  const CommandResult example = shell("outside/example_platform --slow");
  EXPECT_TRUE(succeeded(example));
  EXPECT_THAT(example.out, testing::ContainsRegex("PASS saxpy.*PASS histogram"));
}

TEST_F(Installation, AMovedPrefixMatchesAnH100sOccupancyTable) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  ASSERT_TRUE(succeeded(install_and_move()));
  const CommandResult result = shell("prefix/bin/warpsim validate --gpu h100 occupancy");
  EXPECT_TRUE(succeeded(result));
  EXPECT_THAT(result.out,
              testing::ContainsRegex("occupancy that differ, of 3328 +0 +at most 0 +ok"));
}

TEST_F(Installation, BuildsTheExamplePolicyAndRunsAProgramWithIt) {
  ASSERT_TRUE(succeeded(shell(fmt::format(
      "'{0}' --install '{1}' --prefix prefix && '{0}' -S prefix/share/warpsim/examples/policy -B "
      "limit -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" && '{0}' --build limit && "
      "prefix/bin/warpsim "
      "build --compiler clang -DBASE_N=4096 prefix/share/warpsim/examples/kernels/vector_add.cu -o "
      "add",
      WARPSIM_CMAKE, WARPSIM_BUILD_FOLDER))));
  const auto cycles_with_limit = [this](int warps) {
    const CommandResult run = shell(fmt::format(
        "prefix/bin/warpsim run add --set gpu.sms=1 --set sm.scheduler=limit/libwarp_limit.so "
        "--set sm.policy_argument={} --stats s.json",
        warps));
    EXPECT_TRUE(succeeded(run));
    EXPECT_THAT(run.out, testing::StartsWith("PASS"));
    return nlohmann::json::parse(read("s.json"))["launches"][0]["cycles"].get<int>();
  };
  // One warp at a time hides no latency.
  EXPECT_GT(cycles_with_limit(1), 3 * cycles_with_limit(32));
}

}  // namespace
}  // namespace warpsim::test
