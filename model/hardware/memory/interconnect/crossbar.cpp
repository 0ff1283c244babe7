#include "hardware/memory/interconnect/crossbar.h"

#include <algorithm>

namespace warpsim {

Crossbar::Crossbar(const sc_core::sc_module_name& name, ClockDomain& domain,
                   const GpuConfig& config, Routes& routes)
    : sc_module(name),
      Clocked(domain),
      routes_(routes),
      mergers_(config.l2.merge_cycles != 0 ? routes.partitions : 0),
      camping_(config, domain.probe.counters),
      merge_cycles_(config.l2.merge_cycles),
      has_tlbs_(config.tlb_l1.entries != 0 || config.tlb_l2.entries != 0),
      shared_tlb_(config.tlb_l2),
      link_(domain) {
  routes.crossbar = tickets_;
  const CacheConfig& l2 = config.l2;
  outputs_.reserve(routes.exits.size());
  for (uint32_t exit = 0; exit < routes.exits.size(); ++exit) {
    const bool to_partition = exit < routes.partitions;
    const uint32_t ports = to_partition && l2.present() ? l2.lookups_per_cycle : 1;
    outputs_.push_back(
        {Pacer(config.interconnect.bytes_per_cycle, ports), Turns(ports),
         Pacer(l2.work_bytes_per_cycle(), ports),
         std::vector<Cycle>(to_partition && l2.limits_work() ? l2.queue_entries : 0)});
  }
  Counters& counters = domain.probe.counters;
  for (uint32_t partition = 0; partition < routes.partitions; ++partition) {
    outputs_[partition].wire.meter_as(Resource::kPartitionInput, counters);
    if (l2.limits_work()) outputs_[partition].l2_array.meter_as(Resource::kL2, counters);
    atomics_.emplace_back(config, counters);
  }
  // The chip's constant cache has the last entry. Counters point into these, so none may move.
  tlbs_by_entry_.reserve(config.clusters() + 1);
  for (uint32_t entry = 0; entry <= config.clusters(); ++entry) {
    counters.add("tlb_l1.misses", tlbs_by_entry_.emplace_back(config.tlb_l1).misses, "requests",
                 "Missed their TPC's TLB");
  }
  counters.add("tlb_l2.misses", shared_tlb_.misses, "requests", "Missed the chip's TLB too");
}

void Crossbar::end_of_elaboration() {
  sources_ = std::vector<Source>(routes_.sources.size());
  bids_ = Tournament(sources_.size());
}

void Crossbar::clear_tlbs() {
  shared_tlb_.clear();
  for (Tlb& tlb : tlbs_by_entry_) tlb.clear();
}

std::vector<ChipContents::Page> Crossbar::translated_pages() const {
  std::vector<ChipContents::Page> pages;
  for (uint32_t tlb = 0; tlb <= tlbs_by_entry_.size(); ++tlb) {
    for (const uint64_t address : (tlb == 0 ? shared_tlb_ : tlbs_by_entry_[tlb - 1]).pages())
      pages.push_back({tlb, address});
  }
  return pages;
}

void Crossbar::put_translation(const ChipContents::Page& page) {
  if (page.tlb > tlbs_by_entry_.size()) return;
  (page.tlb == 0 ? shared_tlb_ : tlbs_by_entry_[page.tlb - 1]).warm(page.address);
}

/// Nothing in this domain affects what arrives, so a whole window is decided at once.
[[gnu::flatten]] Cycle Crossbar::tick(Cycle /*cycle*/) {
  while (true) {
    const uint64_t first = bids_.least();
    const Cycle next_bid = first == Tournament::kAbsent ? kNever : first >> kSourceBits;
    const Cycle next = std::min(next_bid, tickets_.next_cycle());
    if (next >= domain().horizon()) return next;
    if (next != next_bid) {
      foresee_merger();
      take(tickets_.pop());
      continue;
    }
    const uint32_t number = low_word(first) & first_lanes(kSourceBits);
    cross(sources_[number].waiting.pop(), next);
    bid(number);
  }
}

void Crossbar::bid(uint32_t number) {
  const Source& source = sources_[number];
  bids_.set(number, source.waiting.empty() ? Tournament::kAbsent
                                           : source.free_cycle << kSourceBits | number);
}

void Crossbar::take(const Ticket& ticket) {
  Source& source = sources_[ticket.source];
  if (source.waiting.empty() && source.free_cycle <= ticket.cycle) {
    cross(ticket, ticket.cycle);
    return;
  }
  source.waiting.push(ticket);
  if (source.waiting.size() == 1) bid(ticket.source);
}

/// Requests come here in order of `ready`, so each simply goes behind the last to its exit.
void Crossbar::cross(const Ticket& waited, Cycle ready) {
  Ticket& ticket = link_.send(routes_.exits[waited.exit].tickets, waited, 0);
  Output& output = outputs_[ticket.exit];
  ReadMerger* merger = ticket.merge_sectors != 0 ? &mergers_[ticket.exit] : nullptr;
  ticket.merged |=
      merger != nullptr && merger->merges(ticket.merge_key, ticket.merge_sectors, ready);
  // A read that merges needs no room, so an SM that lags behind another catches up with it.
  Cycle* l2_start =
      ticket.merged || output.l2_starts.empty() ? nullptr : &output.l2_starts[output.oldest];
  const Cycle room = l2_start != nullptr ? *l2_start + 1 : 0;
  const Cycle turn = output.turns.take(std::max({ready, room, output.wire.free_cycle()}));
  if (ticket.atomic) [[unlikely]]
    atomics_[ticket.exit].note(ticket.request().address(), ticket.l2_work, ticket.cycle, turn);
  if (!ticket.merged && ticket.exit < routes_.partitions) camping_.note(ticket);
  ticket.cycle = turn;
  output.wire.book(ticket.cycle, ticket.bytes);
  if (l2_start != nullptr) {
    *l2_start = output.l2_array.book(ticket.cycle + 1, ticket.l2_work);
    if (merger != nullptr)
      merger->note(ticket.merge_key, ticket.merge_sectors, *l2_start + merge_cycles_);
    if (++output.oldest == output.l2_starts.size()) output.oldest = 0;
  }
  sources_[ticket.source].free_cycle = std::max(output.wire.free_cycle(), ticket.cycle + 1);
  if (has_tlbs_) translate(ticket);
}

/// The mergers of a large chip do not stay in the host's caches.
void Crossbar::foresee_merger() const {
  constexpr size_t kTicketsAhead = 12;
  const Ticket* later = tickets_.peek(kTicketsAhead);
  if (later != nullptr && later->merge_sectors != 0)
    mergers_[later->exit].foresee(later->merge_key);
}

[[gnu::noinline, gnu::flatten]] void Crossbar::translate(const Ticket& ticket) {
  MemoryRequest& request = *ticket.carried;
  if (request.kind == MemoryRequest::Kind::kConstant) return;
  Tlb& tlb = tlbs_by_entry_[routes_.sources[ticket.source].entry];
  request.translation_cycles =
      low_word(tlb.translate(request.address(), ticket.cycle, &shared_tlb_) - ticket.cycle);
}

}  // namespace warpsim
