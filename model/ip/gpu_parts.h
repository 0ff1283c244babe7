#pragma once

#include <functional>
#include <optional>

#include "hardware/chip/chip.h"
#include "hardware/memory/device_memory.h"
#include "ip/command_processor.h"
#include "ip/control_registers.h"
#include "ip/data_mover.h"
#include "ip/launch_port.h"

namespace warpsim {

/// What a Gpu is built from.
struct GpuDesign {
  GpuConfig config;
  Recording recording{};

  // The rest are for `warpsim run`.
  /// The program's memory, by physical address.
  const MemoryMap* memory = nullptr;
  /// The chip works on that itself, and not through the bus. Its parts may then run ahead, and on
  /// several threads.
  bool exclusive = false;
  SmParts sm_parts{};
  Workers* workers = nullptr;
};

/// The modules inside a Gpu, joined to one another.
class GpuParts {
 public:
  explicit GpuParts(const GpuDesign& design);

  /// See LaunchControl::is_deadlock. A platform's host may yet do anything.
  std::function<bool(Cycle)> is_deadlock = [](Cycle /*last_event*/) { return false; };

  const GpuConfig config;
  const MemoryMap no_regions;
  Recorder recorder;
  Chip chip;
  /// Behind the DRAM channels. It holds nothing unless the memory is exclusive.
  DeviceMemory device_memory;
  BusMaster bus{"bus"};
  LineTraffic traffic;
  DataMover mover;
  LaunchPort launch_port;
  CommandProcessor processor{"processor", config, bus, launch_port, recorder};
  ControlRegisters registers{"registers", config.gpu};
  /// A driver in a platform moves its own data, so this leads nowhere there.
  std::optional<OneWaySocket<MemoryCopy>> no_copies;

 private:
  void join_registers();
  bool judge_livelock(Cycle last_event);

  /// The last event before the livelock for which L2 was last made true to memory.
  std::optional<Cycle> refreshed_after_;
};

}  // namespace warpsim
