#pragma once

#include <memory>

#include "hardware/engine/part_site.h"
#include "warpsim/dram_scheduler.h"

namespace warpsim {

/// Holds a user's DRAM scheduler to its contract. After a breach, the oldest request goes first.
class CheckedDramScheduler final : public DramScheduler {
 public:
  CheckedDramScheduler(ClockDomain& domain, const LoadedPart& part, const DramConfig& config,
                       uint32_t channel);

  size_t pick(std::span<const Request> queue, uint64_t now) override;
  void on_serve(const Request& request) override;

 private:
  PartSite site_;
  std::unique_ptr<DramScheduler> scheduler_;
};

}  // namespace warpsim
