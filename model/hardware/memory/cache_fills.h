#pragma once

#include <functional>

#include "config/gpu_config.h"
#include "hardware/memory/cache_tags.h"
#include "hardware/memory/data_places.h"
#include "hardware/protocol/request_port.h"
#include "support/pool.h"
#include "support/ring.h"

namespace warpsim {

/// Has the last word on which line a new one replaces.
class WayChooser {
 public:
  /// `oldest` is the one that would go otherwise. The result must not be filling.
  virtual CacheTags::Line& choose(size_t set, CacheTags::Line& oldest, uint64_t tag) = 0;
  /// For a line that goes without being asked about, since another set needs its place.
  virtual void displace(const CacheTags::Line& line) = 0;

 protected:
  virtual ~WayChooser() = default;
};

/// What a cache asks of the level below: its fills, its write-backs, and the requests that it
/// passes on. A fill's note is its line.
class CacheFills {
 public:
  using Line = CacheTags::Line;

  /// Without `brings_data`, fills only take time.
  CacheFills(CacheTags& tags, RequestPort& below, const CacheConfig& config, bool brings_data)
      : tags_(tags), below_(below), config_(config), brings_data_(brings_data) {}

  void keep_at_hand(HostCache& host) {
    host.keep_items(outgoing_);
    if (brings_data_) host.foresee(std::bind_front(&DataPlaces::foresee, &places_));
  }

  [[nodiscard]] bool queue_is_full() const { return outgoing_.size() >= config_.queue_entries; }
  [[nodiscard]] bool can_start() const { return in_flight_ < config_.max_misses; }
  [[nodiscard]] bool idle() const { return in_flight_ == 0; }

  void pass_on(const MemoryRequest& request) { outgoing_.push(request).passed_on = true; }
  /// From then on, only that many lines hold data. All must be clear.
  void keep_places(size_t count) { places_.reset(count); }
  /// Evicts a line of the set, and gives it the tag. Null if every line that could go is filling.
  Line* replace(size_t set, uint64_t tag, bool local);
  /// The same in a slice of L2, without writing anything back. The line counts as used.
  Line* replace_unseen(size_t set, uint64_t tag);
  MemoryRequest& start(Line& line, SectorMask sectors, uint64_t id);
  /// For a fill whose waiters have been served.
  void finish(const MemoryRequest& fill);
  void merge_oldest_partial_line(size_t set);
  /// The line that that would take, or null.
  Line* partial_line_to_merge(size_t set);

  void send(Cycle cycle) {
    if (next_send_cycle() <= cycle) below_.send(outgoing_.pop(), cycle);
  }
  [[nodiscard]] Cycle next_send_cycle() const {
    return outgoing_.empty() ? kNever : below_.free_cycle();
  }

  uint64_t write_backs = 0;
  WayChooser* chooser = nullptr;
  /// If set, it is told the tag of each line that is replaced.
  std::function<void(uint64_t)> on_evict;

 private:
  MemoryRequest& send_down(MemoryRequest::Command command, const Line& line, SectorMask sectors);
  bool find_place(Line& line);
  void evict(Line& line);
  void write_back(Line& line);

  CacheTags& tags_;
  RequestPort& below_;
  const CacheConfig& config_;
  bool brings_data_;
  uint32_t in_flight_ = 0;
  DataPlaces places_{tags_};
  Pool<LineData> buffers_;
  Ring<MemoryRequest> outgoing_;
};

}  // namespace warpsim
