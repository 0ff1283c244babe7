#include "hardware/memory/read_only_cache.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace warpsim {
namespace {

/// For any but the instruction cache, whose lookups take no turns.
Resource resource_of_cache(CacheSite::Kind kind) {
  using enum CacheSite::Kind;
  if (kind == kTextureL1) return Resource::kTextureL1;
  if (kind == kTextureL2) return Resource::kTextureL2;
  if (kind == kConstantL1) return Resource::kConstantL1;
  return kind == kConstantL2 ? Resource::kConstantL2 : Resource::kConstantL3;
}

}  // namespace

ReadOnlyCache::ReadOnlyCache(const sc_core::sc_module_name& name, ClockDomain& domain,
                             const ReadOnlyCacheConfig& config, const Place& place, CacheSite site)
    : sc_module(name),
      Clocked(domain),
      above("above", place.caches),
      probe_(domain.probe),
      site_(site),
      config_(config),
      is_slice_(site.kind == CacheSite::Kind::kTextureL2),
      tags_(std::max(config.bytes / config.line_bytes / config.ways, 1U), config.ways),
      place_(place),
      below_(below, *this) {
  Clocked& self = *this;
  lookups.bind(static_cast<Target<LineLookup>&>(*this));
  // Two entries, so that a credit's way back does not limit the rate.
  for (auto& socket : above) above_.push_back(std::make_unique<TargetPort>(socket, self, 2));
  if (site.kind == CacheSite::Kind::kInstructionL1) {
    domain.host_cache.keep<Target<LineLookup>>(*this);
    domain.host_cache.keep_between(site_, misses_);
  } else {
    domain.probe.counters.meter(resource_of_cache(site.kind), busy_cycles_);
  }
  domain.probe.counters.add(site.name() + ".hits", hits_, "lookups", "Found their line");
  domain.probe.counters.add(site.name() + ".misses", misses_, "lookups", "Waited for their line");
}

void ReadOnlyCache::reset() {
  tags_.clear();
  holds_all_code_ = false;
  code_end_ = 0;
  for (auto& entry : fetches_) entry.second.stale = keeps_data();
}

void ReadOnlyCache::warm(CodeRange code) {
  if (code.bytes == 0) return;
  const uint64_t end = std::max(code_end_, code.address + code.bytes);
  const bool fits =
      site_.kind == CacheSite::Kind::kInstructionL1 && end - kCodeBase <= config_.bytes;
  if (holds_all_code_ && !fits) install({kCodeBase, code_end_ - kCodeBase});
  holds_all_code_ = fits;
  code_end_ = end;
  if (!fits) install(code);
}

void ReadOnlyCache::install(CodeRange code) {
  const uint64_t end = code.address + std::min<uint64_t>(code.bytes, config_.bytes);
  for (uint64_t line = line_of(code.address); line < end; line += config_.line_bytes) install(line);
}

void ReadOnlyCache::when_idle(Cycle cycle, std::function<void(Cycle)> action) {
  if (fetches_.empty()) {
    action(cycle);
    return;
  }
  on_idle_ = std::move(action);
  idle_from_ = cycle;
}

[[gnu::flatten]] tlm::tlm_sync_enum ReadOnlyCache::nb_transport_fw(LineLookup& lookup,
                                                                   tlm::tlm_phase& /*phase*/,
                                                                   sc_core::sc_time& /*delay*/) {
  const uint64_t address = line_of(lookup.address);
  const Cycle asked = lookup.cycle;
  const Cycle start = lookup.own_port ? asked : take_turn(asked);
  lookup.cycle = start + config_.latency_cycles;
  if (holds_all_code_) {
    count_lookup(lookup.address, lookup.id, true, start);
    return tlm::TLM_COMPLETED;
  }
  const CacheTags::Line* line = look_up(lookup.address, lookup.id, start);
  if (line != nullptr) {
    lookup.data = data_of(*line);
  } else {
    fetch(address, lookup.id, start).waiters.push_back({&lookup, nullptr, lookup.cycle});
  }
  for (uint64_t ahead = 1; ahead <= lookup.lines_ahead; ++ahead) {
    const uint64_t next = address + ahead * config_.line_bytes;
    if (find(next) == nullptr) fetch(next, 0, asked);
  }
  return line != nullptr ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

Cycle ReadOnlyCache::take_turn(Cycle cycle) {
  // Lookups may be dated ahead, so without an interval one must not hold up the next.
  if (config_.interval_cycles == 0) return cycle;
  const Cycle start = std::max(cycle, free_cycle_);
  free_cycle_ = start + config_.interval_cycles;
  busy_cycles_ += config_.interval_cycles;
  return start;
}

const CacheTags::Line* ReadOnlyCache::look_up(uint64_t address, uint64_t id, Cycle cycle) {
  const CacheTags::Line* found = find(line_of(address));
  count_lookup(address, id, found != nullptr, cycle);
  if (found != nullptr) tags_.touch(*found);
  return found;
}

void ReadOnlyCache::count_lookup(uint64_t address, uint64_t id, bool hit, Cycle cycle) {
  ++(hit ? hits_ : misses_);
  probe_.tell([=, this] { return event::CacheLookedUp{site_, id, address, hit, cycle}; });
}

[[gnu::noinline]] ReadOnlyCache::Fetch& ReadOnlyCache::fetch(uint64_t line, uint64_t id,
                                                             Cycle cycle) {
  Fetch& fetch = fetches_[line];
  if (fetch.pieces_left == 0) ask_for_pieces(line, fetch, id, cycle);
  return fetch;
}

void ReadOnlyCache::ask_for_pieces(uint64_t line, Fetch& fetch, uint64_t id, Cycle cycle) {
  const uint32_t piece_bytes = std::min(config_.line_bytes, kLineBytes);
  fetch.pieces_left = config_.line_bytes / piece_bytes;
  if (keeps_data()) fetch.data.resize(fetch.pieces_left);
  for (uint32_t i = 0; i < fetch.pieces_left; ++i) {
    const uint64_t address = line + uint64_t{i} * piece_bytes;
    // A slice is never asked for what lies in another partition.
    const bool has_data = keeps_data() && place_.map.partition_of(address) == place_.partition;
    outgoing_.post({.cycle = cycle,
                    .line = address / kLineBytes * kLineBytes,
                    .id = id,
                    .data = has_data ? &fetch.data[i] : nullptr,
                    .sectors = sectors_of(address, piece_bytes),
                    .kind = place_.fetches,
                    .timing_only = !has_data});
  }
}

tlm::tlm_sync_enum ReadOnlyCache::nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                  sc_core::sc_time& /*delay*/) {
  if (phase == tlm::END_REQ) {
    wake_at(below_.release(request));
    return tlm::TLM_ACCEPTED;
  }
  responses_.post(request);
  return tlm::TLM_COMPLETED;
}

Cycle ReadOnlyCache::tick(Cycle cycle) {
  while (responses_.next_cycle() <= cycle) receive(responses_.pop(), cycle);
  Cycle next = kNever;
  for (const auto& port : above_) {
    if (port->next_request_cycle() <= cycle) serve(*port, cycle);
    next = std::min(next, port->next_request_cycle());
  }
  const auto next_send = [this] { return std::max(outgoing_.next_cycle(), below_.free_cycle()); };
  if (next_send() <= cycle) below_.send(outgoing_.pop(), cycle);
  return std::min({next, next_send(), responses_.next_cycle()});
}

void ReadOnlyCache::serve(TargetPort& port, Cycle cycle) {
  const Cycle start = take_turn(cycle);
  Waiter waiter{nullptr, &port, start + config_.latency_cycles, port.take_request()};
  port.free_entry(cycle);
  const uint64_t address = waiter.request.address();
  if (const CacheTags::Line* line = look_up(address, waiter.request.id, start)) {
    respond(waiter, *line, std::max(waiter.earliest, cycle + 1));
  } else {
    fetch(line_of(address), waiter.request.id, start).waiters.push_back(waiter);
  }
}

void ReadOnlyCache::respond(Waiter& waiter, const CacheTags::Line& line, Cycle cycle) {
  if (waiter.lookup != nullptr) {
    waiter.lookup->cycle = cycle;
    waiter.lookup->data = data_of(line);
    call_back(lookups, waiter.lookup->socket, *waiter.lookup, tlm::BEGIN_RESP);
    return;
  }
  MemoryRequest& request = waiter.request;
  if (request.data != nullptr) {
    std::memcpy(&request.data->bytes[request.offset()],
                data_of(line) + (request.address() - line.address), request.length());
  }
  waiter.port->respond(request, cycle);
}

void ReadOnlyCache::receive(const MemoryRequest& piece, Cycle cycle) {
  const auto arrived = fetches_.find(line_of(piece.address()));
  if (--arrived->second.pieces_left != 0) return;
  if (std::exchange(arrived->second.stale, false)) {
    ask_for_pieces(arrived->first, arrived->second, piece.id, cycle);
    return;
  }
  const CacheTags::Line& line = install(arrived->first);
  // An answer may lead straight to another lookup.
  Fetch fetch = std::move(arrived->second);
  fetches_.erase(arrived);
  for (size_t i = 0; i < fetch.data.size(); ++i) {
    std::memcpy(data_of(line) + i * kLineBytes, &fetch.data[i].bytes[line.address % kLineBytes],
                std::min(config_.line_bytes, kLineBytes));
  }
  for (Waiter& waiter : fetch.waiters)
    respond(waiter, line, std::max(waiter.earliest, cycle + config_.miss_latency_cycles));
  if (on_idle_ && fetches_.empty()) std::exchange(on_idle_, nullptr)(std::max(cycle, idle_from_));
}

CacheTags::Line& ReadOnlyCache::install(uint64_t line) {
  if (CacheTags::Line* present = find(line)) return *present;
  CacheTags::Line& entry = *tags_.victim(set_of(line));
  tags_.assign(entry, line);
  tags_.touch(entry);
  if (keeps_data()) data_.resize(tags_.capacity() * config_.line_bytes);
  return entry;
}

uint8_t* ReadOnlyCache::data_of(const CacheTags::Line& line) {
  return keeps_data() ? &data_[tags_.index_of(line) * config_.line_bytes] : nullptr;
}

}  // namespace warpsim
