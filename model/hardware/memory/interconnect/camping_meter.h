#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/memory/interconnect/routes.h"
#include "probe/counters.h"

namespace warpsim {

/// Measures how unevenly requests fall on the partitions at any one time. Totals would not show a
/// kernel that camps on one after another. It holds nothing up.
///
/// Queues even out as many requests as can be under way, so it takes the busiest of each so many.
class CampingMeter {
 public:
  /// It must stay where it is.
  CampingMeter(const GpuConfig& config, Counters& counters);

  /// For one to a partition.
  void note(const Ticket& ticket) {
    const uint64_t work =
        ticket.l2_work != 0 ? ticket.l2_work * l2_ticks_ : ticket.request().bytes() * dram_ticks_;
    all_work_ += work;
    const uint64_t own = work_[ticket.exit] += work;
    const uint64_t most = std::max(own, most_);
    busiest_work_ += most - std::exchange(most_, most);
    if (--requests_left_ == 0) restart();
  }
  void restart();

 private:
  /// Work is counted in ticks, which are a small part of a cycle. These are a byte's.
  uint64_t dram_ticks_;
  uint64_t l2_ticks_;
  uint64_t requests_left_ = 0;
  /// Among the present requests: by partition, and the most of those.
  std::vector<uint64_t> work_;
  uint64_t most_ = 0;
  uint64_t all_work_ = 0;
  uint64_t busiest_work_ = 0;
  uint64_t requests_under_way_;
};

}  // namespace warpsim
