#pragma once

#include <set>

#include "check/kernel/kernel_check.h"
#include "harness/kernel_bench.h"

namespace warpsim::test {

/// A KernelBench whose launches are checked. Nothing has written its buffer.
class CheckBench : public KernelBench {
 public:
  explicit CheckBench(size_t words = 4096) : KernelBench("h100", {}, words) {
    device.run_as_written();
    checker.memory.add({"the buffer", address(), words * kWordBytes});
    checker.describe_wild = [](uint64_t /*address*/) { return "wild"; };
    checker.may_return_early = [](const Program& /*program*/) { return false; };
  }

  /// Each launch follows the one before.
  std::vector<CheckFinding> check(const std::string& ptx, uint32_t blocks, uint32_t threads) {
    const uint64_t buffer = address();
    std::vector<uint8_t> parameters(sizeof buffer);
    std::memcpy(parameters.data(), &buffer, sizeof buffer);
    KernelWork work =
        device.work_of(lower(ptx), {{blocks}, {threads}}, parameters,
                       {Mode::kFunctional, patience_cycles}, [](const auto& /*result*/) {});
    work.watch = [this](const Launch& launch, Knowledge& order) {
      return std::make_unique<KernelCheck>(checker, launch, 0, order);
    };
    last_ = device.queue().submit(std::move(work), {&last_, 1}, device.now());
    while (device.queue().can_step()) device.queue().step();
    return checker.findings.take();
  }

  CheckedDevice checker;

 private:
  CommandPtr last_;
};

/// The lines of PTX that a finding names.
inline std::multiset<uint32_t> lines_of(const CheckFinding& finding) {
  std::multiset<uint32_t> lines;
  for (const CheckFinding::Side& side : finding.sides) {
    const std::string& origin = side.program->origins[side.program->code[side.pc].origin];
    lines.insert(static_cast<uint32_t>(std::stoul(origin.substr(origin.rfind(':') + 1))));
  }
  return lines;
}

/// That at which the body of kernel_of() begins.
inline uint32_t first_body_line() {
  const std::string text = kernel_of("@");
  return 1 + static_cast<uint32_t>(std::ranges::count(text.substr(0, text.find('@')), '\n'));
}

}  // namespace warpsim::test
