#pragma once

#include <fmt/ranges.h>

#include <functional>

#include "harness/queue_bench.h"
#include "harness/racy_kernel.h"

namespace warpsim::test {

using Scenario = std::function<void(RecordingBench&)>;

/// Whatever is recorded on one thread at the longest look-ahead must be recorded in every way.
inline void expect_same_on_any_host(const std::string& gpu,
                                    const std::vector<std::string>& settings,
                                    const Scenario& scenario) {
  const uint32_t longest = load_config(gpu, settings).interconnect.latency_cycles;
  const auto record = [&](uint32_t threads, uint32_t lookahead) {
    std::vector<std::string> all = settings;
    all.push_back(fmt::format("sim.lookahead_cycles={}", std::min(lookahead, longest)));
    RecordingBench bench(gpu, all, {.threads = {threads}});
    scenario(bench);
    return bench.record;
  };
  const std::vector<std::string> expected = record(1, longest);
  for (const auto& [threads, lookahead] :
       {std::pair{1U, 1U}, {2U, 7U}, {3U, longest / 2 + 1}, {16U, longest}}) {
    EXPECT_TRUE(same_records(record(threads, lookahead), expected))
        << fmt::format("--threads {} at look-ahead {}: --gpu {} --set {}", threads, lookahead, gpu,
                       fmt::join(settings, " --set "));
  }
}

/// What the first launch leaves in the memory system matters to the second, which uses fewer SMs.
inline void race_twice(RecordingBench& bench) {
  EXPECT_EQ(bench.launch(racy_kernel(), 9, 40), std::nullopt);
  EXPECT_EQ(std::ranges::count(bench.printed, '\n'), 9 * 2);
  EXPECT_EQ(bench.launch(racy_kernel(), 2, 64), std::nullopt);
}

/// Grids join and leave one another, and copies land in the words that they race for.
inline void race_side_by_side(RecordingBench& bench) {
  bench.patience_cycles = Cycle{1} << 36;
  QueueBench queue(bench);
  const CommandPtr first = queue.launch({racy_kernel(), 3, 40});
  queue.launch({racy_kernel(), 9, 40, 0, 700});
  queue.launch({racy_kernel(), 2, 64, 0, 900, -1}, {first});
  Region raced = *bench.device.memory().map().find(bench.address());
  raced.bytes = 4096;
  queue.write(raced, 1);
  queue.write(queue.allocate(1 << 16), 1, bench.device.config().launch.overhead_cycles, false);
  queue.finish();
  for (const auto& result : queue.results)
    EXPECT_EQ(bench.note_result(result.value()), std::nullopt);
}

}  // namespace warpsim::test
