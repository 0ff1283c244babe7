#pragma once

#include <deque>

#include "harness/kernel_bench.h"

namespace warpsim::test {

/// Gives a KernelBench's device several commands at once.
class QueueBench {
 public:
  explicit QueueBench(KernelBench& bench) : bench_(bench), device_(bench.device) {}

  struct Kernel {
    std::string ptx;
    uint32_t blocks = 1;
    uint32_t threads = kWarpSize;
    /// Its parameter, or 0 for the bench's buffer.
    uint64_t address = 0;
    /// After the device's present time.
    Cycle delay = 0;
    int priority = 0;
    Mode mode = Mode::kTimed;
  };

  CommandPtr launch(const Kernel& kernel, const std::vector<CommandPtr>& after = {}) {
    const uint64_t address = kernel.address != 0 ? kernel.address : bench_.address();
    std::vector<uint8_t> parameters(sizeof address);
    std::memcpy(parameters.data(), &address, sizeof address);
    std::optional<LaunchResult>& result = results.emplace_back();
    KernelWork work = device_.work_of(
        bench_.lower(kernel.ptx), {{kernel.blocks}, {kernel.threads}}, parameters,
        {kernel.mode, bench_.patience_cycles},
        [&result](std::optional<LaunchResult> ended) { result = std::move(ended); });
    work.launch.priority = kernel.priority;
    return device_.queue().submit(std::move(work), after, device_.now() + kernel.delay);
  }

  /// From the host or, without `from_host`, as a fill.
  CommandPtr write(const Region& region, uint8_t value, Cycle delay = 0, bool from_host = true) {
    CopyWork copy{std::nullopt, region.physical().address, region.bytes, !from_host};
    copy.move = [region, value] { std::memset(region.data, value, region.bytes); };
    return device_.queue().submit(std::move(copy), {}, device_.now() + delay);
  }

  Region allocate(uint64_t bytes) {
    return device_.memory().allocate(bytes, MemoryKind::kDevice)->region;
  }

  void finish() {
    while (device_.queue().can_step()) device_.queue().step();
  }

  /// In the order of submission.
  std::deque<std::optional<LaunchResult>> results;

 private:
  KernelBench& bench_;
  Device& device_;
};

}  // namespace warpsim::test
