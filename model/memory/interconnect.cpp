#include "memory/interconnect.h"

#include <algorithm>

#include "protocol/memory_request.h"

namespace warpsim {

Interconnect::Interconnect(const sc_core::sc_module_name& name, ClockDomain& domain,
                           const InterconnectConfig& config, uint32_t sm_count,
                           const DramConfig& dram, Counters& counters)
    : sc_module(name),
      Clocked(domain),
      sms("sm", sm_count),
      partitions("partition", dram.channels),
      config_(config),
      map_(dram) {
  Clocked& self = *this;
  const TargetPort::Link link{config.queue_entries, config.latency_cycles, config.bytes_per_cycle};
  for (uint32_t i = 0; i < sm_count; ++i) {
    sources_.push_back(std::make_unique<Source>(sms[i], self, link));
    sources_.back()->port.on_first_request = [this, i] { bid(i); };
  }
  for (auto& socket : partitions)
    destinations_.push_back(std::make_unique<Destination>(socket, self));
  counters.add("interconnect.requests", requests_, "requests", "From SMs to memory partitions");
  counters.add("interconnect.bytes", bytes_, "bytes", "Data in both directions");
}

Cycle Interconnect::Destination::next_request_cycle() const {
  return std::max({bidders.next_cycle(), port.free_cycle(), request_link_free});
}

Cycle Interconnect::Destination::next_response_cycle() const {
  return std::max(port.next_response_cycle(), response_link_free);
}

uint32_t Interconnect::beats(uint32_t bytes) const {
  return std::max(1U, divide_up(bytes, config_.bytes_per_cycle));
}

void Interconnect::bid(uint32_t source) {
  const Source& from = *sources_[source];
  const Cycle ready = std::max(from.port.next_request_cycle(), from.request_link_free);
  destinations_[map_.partition_of(from.port.next_request().get_address())]->bidders.push(
      ready, source, source);
  wake_at(ready);
}

Cycle Interconnect::tick(Cycle cycle) {
  Cycle next = kNever;
  for (const auto& destination : destinations_) {
    if (destination->next_request_cycle() <= cycle) forward_request(*destination, cycle);
    if (destination->next_response_cycle() <= cycle) forward_response(*destination, cycle);
    next = std::min({next, destination->next_request_cycle(), destination->next_response_cycle()});
  }
  return next;
}

void Interconnect::forward_request(Destination& destination, Cycle cycle) {
  const uint32_t index = destination.bidders.pop();
  Source& source = *sources_[index];
  tlm::tlm_generic_payload& request = source.port.take_request();
  const uint32_t bytes = request_bytes(request);
  source.request_link_free = destination.request_link_free = cycle + beats(bytes);
  info_of(request).source = index;
  destination.port.send(request, cycle);
  if (source.port.next_request_cycle() != kNever) bid(index);
  source.port.free_entry(cycle);
  ++requests_;
  bytes_ += bytes;
}

void Interconnect::forward_response(Destination& destination, Cycle cycle) {
  tlm::tlm_generic_payload& response = destination.port.take_response();
  Source& source = *sources_[info_of(response).source];
  const uint32_t bytes = response_bytes(response);
  destination.response_link_free = cycle + beats(bytes);
  source.response_link_free = std::max(cycle, source.response_link_free) + beats(bytes);
  source.port.respond(response, source.response_link_free - 1 + config_.latency_cycles);
  bytes_ += bytes;
}

}  // namespace warpsim
