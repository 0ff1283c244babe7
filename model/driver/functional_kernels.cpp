#include "driver/functional_kernels.h"

#include "isa/floating_point_environment.h"

namespace warpsim {

FunctionalKernels::Turn FunctionalKernels::run(Cycle now) {
  using State = FunctionalGrid::State;
  const DefaultFloatingPoint environment;
  Turn turn{nullptr, 0, true, true};
  for (auto kernel = kernels_.begin(); kernel != kernels_.end() && turn.lingers; ++kernel) {
    auto& work = std::get<KernelWork>(kernel->command->work);
    if (!kernel->grid && work.watch)
      kernel->watcher = work.watch(work.launch, kernel->command->order);
    FunctionalGrid& grid = kernel->grid ? *kernel->grid
                                        : kernel->grid.emplace(work.launch, sms_, now, workers_,
                                                               kernel->watcher.get());
    if (kernel->stopped) grid.stop(*kernel->stopped);
    const Activity before = grid.activity();
    const State state = grid.run(work.goes_on);
    const bool happened = grid.activity().events != before.events;
    turn.polled |= grid.activity().polls != before.polls;
    turn.lingers = state == State::kLingering || state == State::kStuck;
    turn.stuck &= state == State::kStuck && !happened;
    events_ += happened ? 1 : 0;
    for (Kernel& other : kernels_) {
      if (happened && &other != &*kernel && other.grid) other.grid->note_outside_event();
    }
    if (state != State::kEnded) continue;
    work.result.outcome = grid.finish();
    turn.ended = kernel->command;
    turn.cycles =
        kernel->overhead_cycles + divide_up<uint64_t>(work.result.outcome.warp_instructions, sms_);
    kernels_.erase(kernel);
    break;
  }
  return turn;
}

void FunctionalKernels::stop(Fault::Kind kind) {
  for (Kernel& kernel : kernels_) kernel.stopped = kernel.stopped.value_or(kind);
}

void FunctionalKernels::note_outside_event() {
  for (Kernel& kernel : kernels_) {
    if (kernel.grid) kernel.grid->note_outside_event();
  }
}

}  // namespace warpsim
