#pragma once

#include <bit>
#include <functional>
#include <systemc>
#include <unordered_map>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/inbox.h"
#include "hardware/memory/address_map.h"
#include "hardware/memory/cache_tags.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/line_lookup.h"
#include "hardware/protocol/request_port.h"
#include "hardware/protocol/target_port.h"

namespace warpsim {

/// A cache of instructions, constants or texels. Code and constants cannot change during a launch,
/// so only texels come with their lines, and no store reaches them there. Any number of lines may
/// be on their way; each takes its place when it arrives.
class ReadOnlyCache final : public sc_core::sc_module,
                            private Clocked,
                            private Target<LineLookup>,
                            private Initiator<MemoryRequest> {
 public:
  struct Place {
    /// How many caches fetch from it.
    uint32_t caches = 0;
    /// How its own fetches are marked, which decides where the interconnect takes them.
    MemoryRequest::Kind fetches = MemoryRequest::Kind::kCached;
    /// For a slice, which sees only the addresses of one partition.
    AddressMap map{};
    uint32_t partition = 0;
  };

  CommonTargetSocket<LineLookup> lookups{"lookups"};
  SocketArray<TargetSocket<MemoryRequest>> above;
  InitiatorSocket<MemoryRequest> below{"below"};

  /// `config.bytes` is this instance's own capacity.
  ReadOnlyCache(const sc_core::sc_module_name& name, ClockDomain& domain,
                const ReadOnlyCacheConfig& config, const Place& place, CacheSite site);

  /// Forgets every line. Texels that are on their way are fetched again.
  void reset();
  /// Puts in as much of the code as fits.
  void warm(CodeRange code);
  /// Calls `action` once, as soon as no line is on its way from `cycle` on.
  void when_idle(Cycle cycle, std::function<void(Cycle)> action);

 private:
  /// A unit's lookup, or else a cache's request.
  struct Waiter {
    LineLookup* lookup = nullptr;
    TargetPort* port = nullptr;
    /// When a hit would have been answered.
    Cycle earliest = 0;
    MemoryRequest request{};
  };

  struct Fetch {
    uint32_t pieces_left = 0;
    std::vector<Waiter> waiters;
    /// Of texels, one for each piece.
    std::vector<LineData> data;
    /// They were read before the last reset.
    bool stale = false;
  };

  tlm::tlm_sync_enum nb_transport_fw(LineLookup& lookup, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;
  Cycle take_turn(Cycle cycle);
  const CacheTags::Line* look_up(uint64_t address, uint64_t id, Cycle cycle);
  void count_lookup(uint64_t address, uint64_t id, bool hit, Cycle cycle);
  void serve(TargetPort& port, Cycle cycle);
  void respond(Waiter& waiter, const CacheTags::Line& line, Cycle cycle);
  Fetch& fetch(uint64_t line, uint64_t id, Cycle cycle);
  void ask_for_pieces(uint64_t line, Fetch& fetch, uint64_t id, Cycle cycle);
  void install(CodeRange code);
  void receive(const MemoryRequest& piece, Cycle cycle);
  CacheTags::Line* find(uint64_t line) { return tags_.find(set_of(line), line); }
  CacheTags::Line& install(uint64_t line);
  /// Null if it keeps no data.
  uint8_t* data_of(const CacheTags::Line& line);
  [[nodiscard]] bool keeps_data() const { return place_.fetches == MemoryRequest::Kind::kTexture; }
  [[nodiscard]] uint64_t line_of(uint64_t address) const {
    return address & ~uint64_t{config_.line_bytes - 1};
  }
  size_t set_of(uint64_t line) {
    const uint64_t address = is_slice_ ? place_.map.within_partition(line) : line;
    return tags_.set_of(address >> std::countr_zero(config_.line_bytes));
  }

  const Probe& probe_;
  CacheSite site_;
  ReadOnlyCacheConfig config_;
  bool is_slice_;
  /// It is only asked for code, all of which fits. Nothing can then miss, so it needs no tags.
  bool holds_all_code_ = false;
  /// Where the code ends that it was warmed with.
  uint64_t code_end_ = 0;
  CacheTags tags_;
  Cycle free_cycle_ = 0;
  uint64_t busy_cycles_ = 0;
  uint64_t hits_ = 0;
  uint64_t misses_ = 0;
  Place place_;
  std::vector<std::unique_ptr<TargetPort>> above_;
  RequestPort below_;
  Inbox<MemoryRequest> responses_{*this};
  Inbox<MemoryRequest> outgoing_{*this};
  std::vector<uint8_t> data_;
  std::unordered_map<uint64_t, Fetch> fetches_;
  std::function<void(Cycle)> on_idle_;
  Cycle idle_from_ = 0;
};

}  // namespace warpsim
