#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hardware/memory/interconnect/entry.h"
#include "hardware/memory/read_only_cache.h"
#include "hardware/protocol/crossing.h"
#include "hardware/sm/sm.h"

namespace warpsim {

/// A TPC: some SMs, the caches that they share, and their entry to the interconnect. All run in its
/// one ClockDomain. The last TPC has fewer SMs if they do not divide evenly.
class Tpc final : public sc_core::sc_module {
 public:
  Tpc(const sc_core::sc_module_name& name, Engine& engine, uint32_t index, const GpuConfig& config,
      const SmParts& parts, Routes& routes, Inbox<SmReport>& dispatcher,
      Inbox<ClusterMessage>& cluster_network);

  [[nodiscard]] std::span<const std::unique_ptr<Sm>> sms() const { return sms_; }

 private:
  void take_in(const Grid& grid);

  uint32_t sm_count_;
  ClockDomain domain_;
  InterconnectEntry entry_;
  Crossing<SmReport> reports_;
  Crossing<ClusterMessage> clusters_;
  ReadOnlyCache constant_cache_;
  ReadOnlyCache texture_cache_;
  std::vector<std::unique_ptr<Sm>> sms_;
  uint64_t newest_grid_ = 0;
};

}  // namespace warpsim
