#include "driver/admission.h"

#include <algorithm>
#include <utility>

namespace warpsim {

void Admission::add(CommandPtr command) {
  if (const auto* kernel = std::get_if<KernelWork>(&command->work)) {
    kernels_.emplace(kernel->launch.priority, std::move(command));
  } else {
    CopyLane& lane = lane_of(std::get<CopyWork>(command->work));
    lane.waiting.push_back(std::move(command));
  }
}

CommandPtr Admission::take() {
  for (CopyLane& lane : lanes_) {
    if (lane.busy || lane.waiting.empty()) continue;
    const bool exclusive = excludes_kernels(std::get<CopyWork>(lane.waiting.front()->work));
    if (exclusive && running_kernels_ != 0) continue;
    exclusive_copies_ += exclusive ? 1 : 0;
    lane.busy = true;
    CommandPtr copy = std::move(lane.waiting.front());
    lane.waiting.pop_front();
    return copy;
  }
  if (kernels_.empty() || exclusive_copies_ != 0 ||
      running_kernels_ >= config_.launch.concurrent_grids)
    return nullptr;
  ++running_kernels_;
  return std::move(kernels_.extract(kernels_.begin()).mapped());
}

void Admission::note_end(const DeviceCommand& command) {
  if (const auto* copy = std::get_if<CopyWork>(&command.work)) {
    lane_of(*copy).busy = false;
    exclusive_copies_ -= excludes_kernels(*copy) ? 1U : 0U;
  } else {
    --running_kernels_;
  }
}

bool Admission::empty() const {
  return kernels_.empty() &&
         std::ranges::all_of(lanes_, [](const CopyLane& lane) { return lane.waiting.empty(); });
}

bool Admission::duplex() const {
  using enum event::Transfer::Way;
  return lanes_[static_cast<size_t>(kIn)].busy && lanes_[static_cast<size_t>(kOut)].busy;
}

Admission::CopyLane& Admission::lane_of(const CopyWork& copy) {
  using enum event::Transfer::Way;
  const bool one_engine = copy.way() == kOut && config_.host.copy_engines < 2;
  return lanes_[static_cast<size_t>(one_engine ? kIn : copy.way())];
}

/// A copy within the device is a kernel in all but name.
bool Admission::excludes_kernels(const CopyWork& copy) const {
  return copy.way() == event::Transfer::Way::kWithin ? config_.launch.concurrent_grids == 1
                                                     : config_.host.copy_engines == 0;
}

}  // namespace warpsim
