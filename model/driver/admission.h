#pragma once

#include <array>
#include <deque>
#include <map>

#include "config/gpu_config.h"
#include "driver/command.h"

namespace warpsim {

/// Holds kernels and copies that are ready until the chip has a place or an engine for them.
class Admission {
 public:
  /// `config` must outlive it.
  explicit Admission(const GpuConfig& config) : config_(config) {}

  void add(CommandPtr command);
  /// One that can start, and is then counted as running; or null.
  CommandPtr take();
  /// For one that was taken, before its work is dropped.
  void note_end(const DeviceCommand& command);
  [[nodiscard]] bool empty() const;
  /// Copies over the host link are running both ways.
  [[nodiscard]] bool duplex() const;

 private:
  struct CopyLane {
    std::deque<CommandPtr> waiting;
    bool busy = false;
  };

  CopyLane& lane_of(const CopyWork& copy);
  [[nodiscard]] bool excludes_kernels(const CopyWork& copy) const;

  const GpuConfig& config_;
  /// By priority, and then in the order they came.
  std::multimap<int, CommandPtr> kernels_;
  uint32_t running_kernels_ = 0;
  /// By Transfer::Way.
  std::array<CopyLane, 3> lanes_;
  uint32_t exclusive_copies_ = 0;
};

}  // namespace warpsim
