#include <gmock/gmock.h>

#include <memory>

#include "host/systemc_context.h"
#include "ip/protocol_checker.h"
#include "platform/platform.h"

namespace warpsim::test {
namespace {

/// Runs the example with a checker before every target, and gives the reports of its two kernels.
std::vector<example::Host::Report> run_example(
    const example::Memory::Options& options,
    const std::function<void(example::Platform&)>& prelude = [](example::Platform& /*unused*/) {}) {
  const SystemcContext context;
  std::vector<std::unique_ptr<ProtocolChecker>> checkers;
  example::Platform platform(
      "platform", options, [&](example::Platform::Target& target) -> example::Platform::Target& {
        checkers.push_back(
            std::make_unique<ProtocolChecker>(sc_core::sc_gen_unique_name("checker")));
        checkers.back()->below.bind(target);
        return checkers.back()->above;
      });
  context.elaborate();
  prelude(platform);
  if (sc_core::sc_pending_activity()) sc_core::sc_start();

  EXPECT_EQ(checkers.size(), 6);
  for (const auto& checker : checkers) {
    EXPECT_THAT(checker->violations, testing::IsEmpty()) << checker->name();
    EXPECT_EQ(checker->outstanding(), 0) << checker->name();
    EXPECT_TRUE(checker->requests != 0 || options.dmi) << checker->name();
  }
  EXPECT_EQ(platform.host.reports.size(), 2);
  for (const auto& report : platform.host.reports)
    EXPECT_TRUE(report.correct) << report.kernel << ": " << report.result.message;
  return platform.host.reports;
}

TEST(ExamplePlatform, WithDmiNoDataTravelsInTransactions) {
  for (const auto& report : run_example({.dmi = true})) {
    EXPECT_GT(report.counters.at("bus.direct_accesses"), 0);
    EXPECT_EQ(report.counters.at("bus.reads") + report.counters.at("bus.writes"), 0);
  }
}

TEST(ExamplePlatform, WithoutDmiAllDataDoes) {
  for (const auto& report : run_example({.dmi = false})) {
    EXPECT_EQ(report.counters.at("bus.direct_accesses"), 0);
    EXPECT_GT(report.counters.at("bus.reads"), 0);
    EXPECT_GT(report.counters.at("bus.writes"), 0);
  }
}

TEST(ExamplePlatform, AStallingMemorySetsThePace) {
  const sc_core::sc_time stall(100, sc_core::SC_NS);
  for (const auto& report :
       run_example({.dmi = false, .latency = 5 * stall, .longest_stall = stall})) {
    // It accepts a request every 50 ns on average, and a cycle of either GPU is shorter than 1 ns.
    const uint64_t transactions =
        report.counters.at("bus.reads") + report.counters.at("bus.writes");
    EXPECT_GT(report.result.cycles, 50 * transactions) << report.kernel;
  }
}

TEST(ExamplePlatform, DmiMayComeAndGoWhileKernelsRun) {
  const auto flicker = [](example::Platform& platform) {
    for (int i = 0; i < 100; ++i) {
      sc_core::sc_start(130, sc_core::SC_NS);
      platform.memory.allow_dmi(i % 2 != 0);
    }
  };
  for (const auto& report : run_example({.longest_stall = {30, sc_core::SC_NS}}, flicker)) {
    EXPECT_GT(report.counters.at("bus.direct_accesses"), 0) << report.kernel;
    EXPECT_GT(report.counters.at("bus.reads"), 0) << report.kernel;
  }
}

}  // namespace
}  // namespace warpsim::test
