#include "hardware/memory/cache.h"

#include <algorithm>
#include <string>
#include <utility>

namespace warpsim {

Cache::Cache(const sc_core::sc_module_name& name, ClockDomain& domain, CacheSite site,
             const CacheConfig& config, AddressMap map, CacheChoices choices)
    : sc_module(name),
      Clocked(domain),
      probe_(domain.probe),
      site_(site),
      private_(site.kind == CacheSite::Kind::kL1),
      config_(config),
      map_(std::move(map)),
      above_(above, *this, config.queue_entries, config.lookups_per_cycle),
      below_(below, *this),
      tags_(config.bytes / kLineBytes / config.ways, config.ways, config.protected_ways),
      set_of_(config_, tags_, private_ ? nullptr : &map_),
      array_(config_),
      fills_(tags_, below_, config_, private_),
      waiters_(private_),
      copies_(tags_, fills_, config_),
      foresight_(domain,
                 {private_, config.far_cycles != 0, above_, tags_, set_of_, array_, memory_}),
      lookups_(config.lookups_per_cycle),
      far_link_(std::max(config.far_bytes_per_cycle, 1U)) {
  domain.host_cache.keep<Clocked>(*this);
  domain.host_cache.keep_between(site_, far_requests_);
  above_.keep_at_hand();
  fills_.keep_at_hand(domain.host_cache);
  if (choices.any())
    steering_ = std::make_unique<CacheSteering>(domain, works(), std::move(choices));
  Counters& counters = domain.probe.counters;
  const std::string prefix = site.name() + ".";
  counters.add(prefix + "hits", hits_, "requests",
               "Served without waiting for the level below, as every write is");
  counters.add(prefix + "misses", misses_, "requests",
               "Waited for a fetch, their own or another's");
  counters.add(prefix + "write_backs", fills_.write_backs, "requests",
               "Runs of dirty sectors sent down to make room");
  if (private_) {
    array_.meter_as(Resource::kL1, counters);
    above_.keep_trails_at_hand();
    above_.foresee = [this](const MemoryRequest& request) {
      foresight_.expect_own_request(request);
    };
    foresight_.attend();
    return;
  }
  domain.host_cache.keep(memory_);
  responses_.fetch_ahead(true, std::bind_front(&CacheForesight::expect_fill, &foresight_));
  foresight_.attend();
  far_link_.meter_as(Resource::kFarLink, counters);
  counters.add(prefix + "far_requests", far_requests_, "requests",
               "Crossed to the other part of the chip, having found no copy in their own");
}

CacheSteering::Works Cache::works() {
  return {site_, config_, map_, tags_, fills_, std::cref(set_of_)};
}

void Cache::clear(uint64_t lent_bytes) {
  tags_.clear();
  const uint64_t parts = config_.lent_parts;
  const uint64_t lent_parts =
      std::min(divide_up(lent_bytes * parts, uint64_t{config_.bytes}), parts - 1);
  fills_.keep_places(tags_.capacity() - tags_.capacity() * lent_parts / parts);
}

[[gnu::noinline]] void Cache::forget_global_lines() {
  for (Line& line : tags_.lines()) {
    if (!line.local && line.address != CacheTags::kNoAddress) tags_.forget(line);
  }
}

void Cache::when_idle(Cycle cycle, std::function<void(Cycle)> action) {
  steering_ ? steering_->when_idle(cycle, std::move(action)) : action(cycle);
}

[[gnu::flatten]] tlm::tlm_sync_enum Cache::nb_transport_bw(MemoryRequest& request,
                                                           tlm::tlm_phase& phase,
                                                           sc_core::sc_time& /*delay*/) {
  if (phase == tlm::END_REQ) {
    below_.release(request);
    wake_at(fills_.next_send_cycle());
    return tlm::TLM_ACCEPTED;
  }
  // Nothing waits for a write-back.
  if (request.note != nullptr || request.passed_on) responses_.post(request);
  if (private_) foresight_.expect_own_fill(request);
  return tlm::TLM_COMPLETED;
}

[[gnu::flatten]] Cycle Cache::tick(Cycle cycle) {
  while (responses_.next_cycle() <= cycle) receive(responses_.pop(), cycle);
  fills_.send(cycle);
  const auto next_lookup = [this] {
    return std::max({above_.next_request_cycle(), array_.free_cycle(), lookups_.free_cycle()});
  };
  // A refused request is tried again when a response comes or the outgoing queue moves.
  bool refused = false;
  while (next_lookup() <= cycle) {
    refused = !try_request(above_.next_request(), cycle);
    if (refused) break;
    above_.take_request();
    above_.free_entry(cycle);
    lookups_.take(cycle);
    fills_.send(cycle);
  }
  return std::min(
      {responses_.next_cycle(), fills_.next_send_cycle(), refused ? kNever : next_lookup()});
}

bool Cache::try_request(MemoryRequest& request, Cycle cycle) {
  using Kind = MemoryRequest::Kind;
  if (request.command == MemoryRequest::Command::kInvalidate) {
    forget_global_lines();
    respond(request, cycle);
    return true;
  }
  const bool passes =
      private_ && (request.kind == Kind::kCoherent ||
                   (request.updates() && (request.kind == Kind::kCached || config_.write_through)));
  if (!passes) {
    if (steering_) [[unlikely]]
      return try_steered_access(request, cycle);
    return try_access(request, cycle);
  }
  if (fills_.queue_is_full()) return false;
  pass_through(request);
  return true;
}

void Cache::pass_through(MemoryRequest& request) {
  if (request.kind == MemoryRequest::Kind::kLocal) {
    keep_local_words(request);
  } else if (Line* line = tags_.find(set_of_(request.line), request.line)) {
    // If the line is filling, those who already wait for it came first and get the old data.
    if (config_.write_through && request.is_write() &&
        request.kind == MemoryRequest::Kind::kCached && line->filling == 0) {
      perform(request, data_of(*line).bytes.data());
    } else {
      tags_.forget(*line);
    }
  }
  fills_.pass_on(request);
}

/// A thread soon reads what it stores to its own memory, so that takes a line on its way.
[[gnu::noinline]] void Cache::keep_local_words(const MemoryRequest& write) {
  const size_t set = set_of_(write.line);
  Line* line = tags_.find(set, write.line);
  if (line == nullptr) line = fills_.replace(set, write.line, true);
  if (line == nullptr) return;
  tags_.touch(*line);
  line->valid |= whole_sectors(line->words_written |= write.mask);
}

[[gnu::noinline]] bool Cache::try_steered_access(MemoryRequest& request, Cycle cycle) {
  const size_t set = set_of_(request.line);
  Line* line = tags_.find(set, request.line);
  if (Line* copy = config_.far_cycles != 0 ? copies_.find(request, set, line) : nullptr)
    line = copy;
  const uint64_t hits_before = hits_;
  if (!steering_->begin(request, set, line == nullptr, cycle)) {
    if (!try_access(request, cycle)) return false;
  } else {
    if (fills_.queue_is_full()) return false;
    accept(request, false, cycle);
    steering_->send_past(request);
  }
  steering_->end(set, line, hits_ != hits_before);
  return true;
}

bool Cache::try_access(MemoryRequest& request, Cycle cycle) {
  const size_t set = set_of_(request.line);
  Line* line = tags_.find(set, request.line);
  if (Line* copy = config_.far_cycles != 0 ? copies_.find(request, set, line) : nullptr) {
    accept(request, true, cycle);
    serve(request, *copy, cycle);
    return true;
  }
  // In local memory a lane is a word, so a read can tell that its own words have been written.
  if (private_ && line != nullptr && line->local && !request.updates() &&
      (request.mask & ~line->words_written) == 0) {
    tags_.touch_again(set, *line);
    accept(request, true, cycle);
    serve(request, *line, cycle);
    return true;
  }
  line = claim_line(request, set, line);
  if (line == nullptr) return false;
  const bool waits = line->filling != 0 && (without(request.needed(), line->valid) != 0 ||
                                            request.updates() || line->update_waits);
  accept(request, !waits, cycle);
  if (waits) {
    waiters_.add(*line, request);
    return true;
  }
  const bool was_partial = without(line->dirty, line->valid) != 0;
  serve(request, *line, cycle);
  if (config_.partial_ways != 0 && !was_partial && without(line->dirty, line->valid) != 0)
    fills_.merge_oldest_partial_line(set);
  return true;
}

/// Gives the request a line, on which all that it needs is or will be. Null if it must wait.
Cache::Line* Cache::claim_line(const MemoryRequest& request, size_t set, Line* line) {
  const SectorMask at_hand = line != nullptr ? line->valid | line->filling : 0;
  const SectorMask unasked = without(request.needed(), at_hand);
  if ((unasked != 0 || line == nullptr) && fills_.queue_is_full()) return nullptr;
  if (unasked != 0 && !fills_.can_start()) return nullptr;
  if (line != nullptr) {
    tags_.touch_again(set, *line);
  } else {
    line = fills_.replace(set, request.line, request.kind == MemoryRequest::Kind::kLocal);
    if (line == nullptr) return nullptr;
    tags_.touch(*line);
  }
  if (unasked != 0)
    fills_.start(*line, without(widened(unasked, config_.fetch_bytes), at_hand), request.id);
  return line;
}

void Cache::accept(MemoryRequest& request, bool hit, Cycle cycle) {
  if (!private_) memory_.perform(request);
  ++(hit ? hits_ : misses_);
  if (hit) foresight_.look_ahead();
  probe_.tell([this, &request, hit, cycle] {
    return event::CacheLookedUp{site_, request.id, request.address(), hit, cycle};
  });
}

void Cache::serve(MemoryRequest& request, Line& line, Cycle cycle) {
  if (private_ && !request.timing_only) {
    request.data = &data_of(line);
    request.lent_by_cache = true;
  }
  if (request.is_write()) line.valid |= whole_sectors(line.words_written |= request.mask);
  // A line that was forgotten while it filled has nowhere to be written back to.
  if (request.updates() && line.address != CacheTags::kNoAddress)
    line.dirty |= request.is_write() ? request.written : request.sectors;
  Cycle served = array_.book(request, cycle);
  if (config_.far_cycles != 0 && line.address == request.line) {
    far_requests_ += request.far ? 1 : 0;
    has_served_far_ |= request.far;
    if (request.far) served = cross_far_link(request, served);
    copies_.keep_true(request, line);
  }
  respond(request, served);
}

/// The link serves all slices, so a slice's share would be far too little for an atomic's hot spot.
Cycle Cache::cross_far_link(const MemoryRequest& request, Cycle cycle) {
  if (config_.far_bytes_per_cycle != 0 && !request.merged && !request.is_atomic()) {
    const SectorMask sectors =
        request.is_write() ? request.sectors : widened(request.sectors, config_.fetch_bytes);
    // A burst can use what the slice has left to the others while a crossing lasts.
    const Cycle earliest = cycle - std::min<Cycle>(cycle, config_.far_cycles);
    cycle = std::max(cycle, far_link_.book(earliest, count_of(sectors) * kSectorBytes));
  }
  // An update is answered from the sender's own part.
  return cycle + (request.updates() ? 0 : config_.far_cycles);
}

[[gnu::noinline]] void Cache::answer_bypass(const MemoryRequest& response, Cycle cycle) {
  MemoryRequest answer = steering_->end_bypass(response);
  const bool crosses = answer.far && config_.far_cycles != 0;
  far_requests_ += crosses ? 1 : 0;
  respond(answer, std::max(cycle, array_.free_cycle()) + (crosses ? config_.far_cycles : 0));
}

[[gnu::noinline, gnu::flatten]] void Cache::receive(MemoryRequest& response, Cycle cycle) {
  if (response.passed_on) {
    if (steering_ && CacheSteering::is_bypass(response)) [[unlikely]]
      return answer_bypass(response, cycle);
    response.passed_on = response.merged = false;
    respond(response, std::max(cycle, array_.free_cycle()));
    return;
  }
  Line& line = *static_cast<Line*>(response.note);
  if (response.data != nullptr)
    copy_sectors(data_of(line).bytes.data(), response.data->bytes.data(), response.sectors);
  line.valid |= response.sectors;
  bool first = private_;
  std::array<SectorMask, 2> read_out{};
  waiters_.release(line, [&](MemoryRequest& request) {
    request.follows_fill = std::exchange(first, false);
    // Reads that have waited together are answered together.
    if (config_.merge_cycles != 0 && !request.updates()) {
      request.merged = without(request.sectors, read_out[request.far ? 1 : 0]) == 0;
      read_out[request.far ? 1 : 0] |= request.sectors;
    }
    serve(request, line, cycle);
  });
  // Only now, so that serving a waiter cannot replace the line.
  fills_.finish(response);
}

}  // namespace warpsim
