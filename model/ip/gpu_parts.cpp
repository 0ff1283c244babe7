#include "ip/gpu_parts.h"

#include <utility>

namespace warpsim {
namespace {

SmParts with_lanes(SmParts parts, LaneGroupFactory lanes) {
  if (lanes) parts.lanes = std::move(lanes);
  return parts;
}

LineTraffic::Reach reach_of(const MemoryMap* programs_memory, BusMaster& bus) {
  if (programs_memory == nullptr) return std::bind_front(&BusMaster::reach, &bus);
  return [programs_memory](uint64_t address, uint32_t /*bytes*/) -> uint8_t* {
    uint8_t* line = line_in(*programs_memory, address);
    return line != nullptr ? line + address % kLineBytes : nullptr;
  };
}

}  // namespace

GpuParts::GpuParts(const GpuDesign& design)
    : config(design.config),
      recorder("recorder", config, design.recording),
      chip("chip", config, design.exclusive ? Chip::Setting::kAlone : Chip::Setting::kInPlatform,
           with_lanes(design.sm_parts, recorder.lanes()),
           design.exclusive ? design.workers : nullptr),
      device_memory("device_memory", config.dram.channels,
                    design.exclusive ? *design.memory : no_regions),
      traffic(config, bus, reach_of(design.memory, bus)),
      mover("mover", chip.to_tap.size(), config.dram.channels, Clock(config.gpu.clock_mhz),
            traffic),
      launch_port("launch_port", Clock(config.gpu.clock_mhz), bus,
                  design.exclusive ? nullptr : &traffic, recorder) {
  launch_port.chip.bind(chip.control);
  chip.memory.bind(device_memory.channels);
  if (design.memory == nullptr) no_copies.emplace("no_copies").bind(chip.copies);
  join_registers();
  if (design.exclusive) {
    chip.launches().is_deadlock = [this](Cycle last_event) { return is_deadlock(last_event); };
    return;
  }
  chip.to_tap.bind(mover.above);
  mover.below.bind(chip.from_tap);
  chip.report_evictions([this](uint64_t line) { traffic.evict(line); });
  chip.launches().is_deadlock = [this](Cycle last_event) { return judge_livelock(last_event); };
  bus.on_error = [this] { chip.launches().interrupt(); };
}

void GpuParts::join_registers() {
  registers.on_doorbell = std::bind_front(&CommandProcessor::submit, &processor);
  registers.on_reset = [this] {
    processor.abandon();
    chip.launches().interrupt();
  };
  registers.is_draining = [this] { return processor.draining(); };
  processor.on_end = std::bind_front(&ControlRegisters::end_command, &registers);
}

/// Warps that go round in circles may be waiting for what L2 hides from them, or from the host.
bool GpuParts::judge_livelock(Cycle last_event) {
  traffic.write_back_all([] {});
  traffic.forget_copies();
  if (traffic.writes_back()) {
    refreshed_after_.reset();
    return false;
  }
  return std::exchange(refreshed_after_, last_event) == last_event && is_deadlock(last_event);
}

}  // namespace warpsim
