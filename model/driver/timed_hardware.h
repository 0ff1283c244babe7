#pragma once

#include <span>

#include "driver/command.h"
#include "execution/chip_contents.h"

namespace warpsim {

struct CopyTime {
  Cycle latency_cycles = 0;
  Cycle transfer_cycles = 0;
};

/// The chip, as the CommandQueue feeds it.
class TimedHardware {
 public:
  /// Each starts at DeviceCommand::start, which is not before the last cycle reached.
  virtual void start_kernel(const CommandPtr& command, Cycle overhead_cycles) = 0;
  virtual void start_copy(const CommandPtr& command, CopyTime time) = 0;

  struct Slice {
    Cycle reached = 0;
    /// In that cycle. A kernel has its result, and a copy has moved its data.
    std::vector<CommandPtr> ended;
  };
  /// Simulates for a moment of the host's time from `now` on: not past `limit`, nor past an end.
  virtual Slice run(Cycle now, Cycle limit) = 0;

  /// Stops every kernel.
  virtual void interrupt() = 0;
  /// Something outside may have changed what warps wait for.
  virtual void note_outside_event() = 0;
  /// Nothing, unless the grid is on the chip.
  [[nodiscard]] virtual std::optional<Progress> progress(const Launch& launch) const = 0;

 protected:
  virtual ~TimedHardware() = default;
};

/// One whose caches can also be asked and filled while no kernel is on it. See ContentsPort.
class WarmableHardware : public TimedHardware {
 public:
  [[nodiscard]] virtual Misses misses_of(std::span<const LineUse> uses) const = 0;
  virtual void warm(std::span<const LineUse> uses) = 0;

 protected:
  ~WarmableHardware() override = default;
};

}  // namespace warpsim
