#include <nlohmann/json.hpp>

#include "harness/command_bench.h"

namespace warpsim::test {
namespace {

class PolicyCommand : public CommandBench {
 protected:
  PolicyCommand() {
    write("k.ptx", ".version 8.0\n.target sm_75\n.address_size 64\n.entry k() { exit; }");
  }

  [[nodiscard]] CommandResult build_library(const std::string& source) const {
    write("mine.cpp", "#include <warpsim/policy.h>\n" + source);
    return shell("clang++ -std=c++20 -shared -fPIC -I \"$S/model/include\" mine.cpp -o mine.so");
  }
};

TEST_F(PolicyCommand, RefusesWhatIsNoPolicyBeforeItRuns) {
  expect_refusal("run k.ptx --set sm.scheduler=mine", 2, "the path of a library ends in .so");
  expect_refusal("run k.ptx --set sm.scheduler=mine.so", 2, "sm.scheduler: cannot load");
  ASSERT_TRUE(succeeded(build_library("")));
  expect_refusal("run k.ptx --set sm.scheduler=mine.so", 2, "has no WARPSIM_EXPORT_POLICY");
  expect_refusal("run k.ptx --set 'sm.scheduler=" WARPSIM_EXAMPLE_POLICY "'", 2,
                 "threw in its constructor: set sm.policy_argument");
}

TEST_F(PolicyCommand, ABreachEndsTheRunWith3EvenIfTheProgramChangesItsFolder) {
  ASSERT_TRUE(succeeded(build_library(R"(
    struct Stubborn : warpsim::SchedulingPolicy {
      explicit Stubborn(const warpsim::PolicySetup&) {}
      uint32_t pick(warpsim::WarpMask, warpsim::WarpMask) override { return 3; }
    };
    WARPSIM_EXPORT_POLICY(Stubborn))")));
  write("roam.cu", R"(#include <unistd.h>
    __global__ void idle() {}
    int main() { if (chdir("/") == 0) idle<<<1, 1>>>(); cudaDeviceSynchronize(); })");
  expect_refusal("run roam.cu --compiler clang --quiet --set sm.scheduler=mine.so --stats s.json",
                 3, "kernel idle: the scheduling policy picked warp 3");
  const auto statistics = nlohmann::json::parse(read("s.json"));
  EXPECT_EQ(statistics["config"]["sm"]["scheduler"], "mine.so");
  EXPECT_EQ(statistics["launches"][0]["status"], "bad_policy");
}

}  // namespace
}  // namespace warpsim::test
