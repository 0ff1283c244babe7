#include "sampling/sampler.h"

#include <algorithm>

#include "isa/floating_point_environment.h"

namespace warpsim::sampling {
namespace {

/// How far a launch's time may move because the caches were warmed, and not run.
constexpr double kWarmingMargin = 0.015;

/// The heap's bookkeeping cannot be undone, and functional mode has no true time to tell or spend.
bool can_be_rehearsed(const Program& program) {
  const auto needs_time = [](const Instruction& instruction) {
    return reads_clock(instruction.operation) || instruction.operation.opcode == Opcode::kSleep;
  };
  return !program.uses_heap && std::ranges::none_of(program.code, needs_time);
}

}  // namespace

void Sampler::start_kernel(const CommandPtr& command, Cycle overhead_cycles) {
  const auto& kernel = std::get<KernelWork>(command->work);
  const Program& program = *kernel.launch.program;
  const auto [found, is_new] =
      histories_.try_emplace({program.name, program.length, overhead_cycles});
  KernelHistories& histories = found->second;
  if (is_new) histories.always_timed = !can_be_rehearsed(program);
  // The time of a grid that shares the chip cannot be told from its own work.
  const auto runs_alone = [&] {
    return stage_.config.launch.concurrent_grids == 1 || graph_.precedes_all_kernels(*command);
  };
  if (kernel.may_be_sampled && !histories.always_timed && kernel.launch.grid_workspace == 0 &&
      runs_alone()) {
    launch_.emplace(stage_, command, overhead_cycles, histories);
    return;
  }
  ++stage_.kernels;
  stage_.chip.start_kernel(command, overhead_cycles);
}

TimedHardware::Slice Sampler::run(Cycle now, Cycle limit) {
  const DefaultFloatingPoint environment;
  Slice slice{now, {}};
  if (launch_ && launch_->can_rehearse()) {
    launch_->rehearse(now);
  } else {
    slice = run_chip(now, launch_ ? std::min(limit, launch_->end_cycle()) : limit);
  }
  now_ = std::max(now, slice.reached);
  if (launch_ && launch_->end_cycle() <= now_) {
    slice.ended.push_back(launch_->command());
    launch_.reset();
  }
  for (const CommandPtr& command : slice.ended) {
    if (auto* kernel = std::get_if<KernelWork>(&command->work)) note_end(kernel->result);
  }
  return slice;
}

/// Keeps to itself the end of what the sampled launch has on the chip.
TimedHardware::Slice Sampler::run_chip(Cycle now, Cycle limit) {
  if (launch_ && launch_->end_cycle() <= now) return {now, {}};
  Slice slice = stage_.chip.run(now, limit);
  for (const CommandPtr& command : slice.ended) {
    if (std::holds_alternative<KernelWork>(command->work)) --stage_.kernels;
  }
  if (launch_ && std::erase(slice.ended, launch_->on_chip()) != 0)
    launch_->take_timed(slice.reached);
  return slice;
}

void Sampler::note_end(GridResult& result) {
  has_estimated_ = has_estimated_ || result.estimated;
  if (has_estimated_)
    result.margin_cycles += static_cast<Cycle>(kWarmingMargin * running_cycles(result));
  stage_.cycles += static_cast<double>(result.cycles);
  ++stage_.launches;
}

void Sampler::interrupt() {
  if (launch_) launch_->interrupt(now_);
  stage_.chip.interrupt();
}

std::optional<Progress> Sampler::progress(const Launch& launch) const {
  if (!launch_ || &launch != &std::get<KernelWork>(launch_->command()->work).launch)
    return stage_.chip.progress(launch);
  if (!launch_->on_chip()) return std::nullopt;
  const Launch& stretch = std::get<KernelWork>(launch_->on_chip()->work).launch;
  std::optional<Progress> progress = stage_.chip.progress(stretch);
  if (progress) progress->blocks_ended += stretch.first_block;
  return progress;
}

}  // namespace warpsim::sampling
