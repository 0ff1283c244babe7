#include "hardware/memory/dram_schedulers/checked_dram_scheduler.h"

#include <fmt/format.h>

namespace warpsim {

CheckedDramScheduler::CheckedDramScheduler(ClockDomain& domain, const LoadedPart& part,
                                           const DramConfig& config, uint32_t channel)
    : site_(domain, part, {.copy = channel}),
      scheduler_(site_.make<DramScheduler>(channel, config.banks, config.queue_entries)) {}

size_t CheckedDramScheduler::pick(std::span<const Request> queue, uint64_t now) {
  size_t index = 0;
  const bool kept = site_.attempt("pick", [&] {
    index = scheduler_->pick(queue, now);
    if (index >= queue.size())
      site_.dismiss(fmt::format("picked request {} of a queue of {}", index, queue.size()));
  });
  return kept ? index : 0;
}

void CheckedDramScheduler::on_serve(const Request& request) {
  site_.attempt("on_serve", [&] { scheduler_->on_serve(request); });
}

}  // namespace warpsim
