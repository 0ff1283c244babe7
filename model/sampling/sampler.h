#pragma once

#include <map>
#include <string>
#include <tuple>

#include "driver/command_graph.h"
#include "sampling/sampled_launch.h"

namespace warpsim::sampling {

/// Stands between the queue and the chip, and spares the chip those launches whose time can be told
/// from others. To the queue, such a launch takes its estimated time like any other.
class Sampler final : public TimedHardware {
 public:
  /// All must outlive it.
  Sampler(WarmableHardware& chip, const CommandGraph& graph, const GpuConfig& config,
          const Allocations& memory, Workers& workers)
      : stage_{config, memory, workers, chip}, graph_(graph) {}
  ~Sampler() override = default;

  void start_kernel(const CommandPtr& command, Cycle overhead_cycles) override;
  void start_copy(const CommandPtr& command, CopyTime time) override {
    stage_.chip.start_copy(command, time);
  }
  Slice run(Cycle now, Cycle limit) override;
  void interrupt() override;
  void note_outside_event() override { stage_.chip.note_outside_event(); }
  [[nodiscard]] std::optional<Progress> progress(const Launch& launch) const override;

 private:
  /// A kernel's name and length, and its launches' overhead.
  using Kind = std::tuple<std::string, uint32_t, Cycle>;

  Slice run_chip(Cycle now, Cycle limit);
  void note_end(GridResult& result);

  Stage stage_;
  const CommandGraph& graph_;
  std::map<Kind, KernelHistories> histories_;
  std::optional<SampledLaunch> launch_;
  Cycle now_ = 0;
  /// The caches have been warmed, and so are not quite what they would have been.
  bool has_estimated_ = false;
};

}  // namespace warpsim::sampling
