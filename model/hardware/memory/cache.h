#pragma once

#include <systemc>

#include "config/gpu_config.h"
#include "hardware/engine/inbox.h"
#include "hardware/memory/address_map.h"
#include "hardware/memory/cache_array.h"
#include "hardware/memory/cache_contents.h"
#include "hardware/memory/cache_fills.h"
#include "hardware/memory/cache_foresight.h"
#include "hardware/memory/far_copies.h"
#include "hardware/memory/line_waiters.h"
#include "hardware/memory/policies/cache_steering.h"
#include "hardware/protocol/direct_lines.h"
#include "hardware/protocol/target_port.h"

namespace warpsim {

/// A non-blocking, sectored cache. Requests wait on their line for the sectors that they lack;
/// only reads overtake one another.
///
/// An SM's L1 is private. It keeps copies of global lines, which other SMs' stores do not reach.
/// Its own SM's global stores and coherent reads pass through, and evict or update the line. Local
/// lines are written back, or kept as their stores pass through.
///
/// A slice of L2 is write-back, and the one place where all SMs meet. It needs no copies, and works
/// on device memory itself through DMI, in the order that it takes requests.
class Cache final : public sc_core::sc_module, private Clocked, private Initiator<MemoryRequest> {
 public:
  TargetSocket<MemoryRequest> above{"above"};
  InitiatorSocket<MemoryRequest> below{"below"};

  /// `config.bytes` is this instance's own capacity.
  Cache(const sc_core::sc_module_name& name, ClockDomain& domain, CacheSite site,
        const CacheConfig& config, AddressMap map, CacheChoices choices = {});

  /// Forgets every line, dirty or not. No data is lost, since dirty lines hold none. Until the next
  /// call, it lends out enough parts of itself for `lent_bytes`, or all but one.
  void clear(uint64_t lent_bytes = 0);
  /// For a private cache, at any time.
  void forget_global_lines();
  /// For a line that was written past the cache.
  void forget_far_copy(uint64_t line) { copies_.forget(line, set_of_(line)); }
  [[nodiscard]] bool may_have_far_copies() const {
    return config_.far_cycles != 0 && has_served_far_;
  }
  /// For a slice of L2.
  CacheContents contents() {
    has_served_far_ = true;
    return {works(), steering_.get()};
  }
  /// See CacheFills::on_evict.
  void report_evictions(std::function<void(uint64_t)> on_evict) {
    fills_.on_evict = std::move(on_evict);
  }
  /// For a cache that has answered all requests. Calls `action` once no prefetch is on its way.
  void when_idle(Cycle cycle, std::function<void(Cycle)> action);
  /// For a slice of L2: asks the host for what a request on its way will use.
  void foresee(const MemoryRequest& request) { foresight_.expect_request(request); }

 private:
  using Line = CacheTags::Line;

  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    memory_.invalidate(first, last);
  }
  Cycle tick(Cycle cycle) override;

  CacheSteering::Works works();
  bool try_request(MemoryRequest& request, Cycle cycle);
  bool try_steered_access(MemoryRequest& request, Cycle cycle);
  bool try_access(MemoryRequest& request, Cycle cycle);
  Line* claim_line(const MemoryRequest& request, size_t set, Line* line);
  void pass_through(MemoryRequest& request);
  void keep_local_words(const MemoryRequest& write);
  void accept(MemoryRequest& request, bool hit, Cycle cycle);
  void serve(MemoryRequest& request, Line& line, Cycle cycle);
  Cycle cross_far_link(const MemoryRequest& request, Cycle cycle);
  void receive(MemoryRequest& response, Cycle cycle);
  void answer_bypass(const MemoryRequest& response, Cycle cycle);
  void respond(MemoryRequest& request, Cycle cycle) {
    above_.respond(request, cycle + config_.latency_cycles);
  }
  LineData& data_of(const Line& line) { return array_.data_of(tags_.index_of(line)); }

  const Probe& probe_;
  CacheSite site_;
  bool private_;
  CacheConfig config_;
  AddressMap map_;
  TargetPort above_;
  RequestPort below_;
  Inbox<MemoryRequest> responses_{*this};
  CacheTags tags_;
  SetIndex set_of_;
  CacheArray array_;
  CacheFills fills_;
  LineWaiters waiters_;
  FarCopies copies_;
  CacheForesight foresight_;
  Turns lookups_;
  Pacer far_link_;
  bool has_served_far_ = false;
  /// Null for a plain cache.
  std::unique_ptr<CacheSteering> steering_;

  uint64_t hits_ = 0;
  uint64_t misses_ = 0;
  uint64_t far_requests_ = 0;

  DirectLines memory_{below};
};

}  // namespace warpsim
