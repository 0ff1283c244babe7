#include "mesh.h"

#include <algorithm>
#include <utility>

namespace example {
namespace {

constexpr int kInitiator = -1;
constexpr uint64_t kInterleaveBytes = 256;
constexpr unsigned kFlitBytes = 32;

int next_node(int node, int destination) {
  const auto step = [](int from, int to) { return to > from ? 1 : -1; };
  if (node % Mesh::kSide != destination % Mesh::kSide)
    return node + step(node % Mesh::kSide, destination % Mesh::kSide);
  return node + Mesh::kSide * step(node, destination);
}

}  // namespace

Mesh::Mesh(const sc_core::sc_module_name& name, const sc_core::sc_time& hop_time)
    : sc_module(name), hop_time_(hop_time) {
  from_initiator.register_nb_transport_fw(this, &Mesh::nb_transport_fw);
}

tlm::tlm_sync_enum Mesh::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                         sc_core::sc_time& delay) {
  if (phase == tlm::END_RESP) {
    arrivals_.notify(payload, phase, delay);
    return tlm::TLM_COMPLETED;
  }
  payload.acquire();
  packets_[&payload] = {0, static_cast<int>(payload.get_address() / kInterleaveBytes % kNodes)};
  // The initiator may send again once the first link is free.
  delay += cross(kInitiator, 0, payload, false);
  arrivals_.notify(payload, phase, delay);
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

sc_core::sc_time Mesh::cross(int from, int to, const Payload& payload, bool is_response) {
  const unsigned data_bytes = payload.is_read() == is_response ? payload.get_data_length() : 0;
  const unsigned flits = 1 + (data_bytes + kFlitBytes - 1) / kFlitBytes;
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  sc_core::sc_time& free = links_free_[{from, to}];
  free = std::max(free, now) + hop_time_ * flits;
  return free - now;
}

void Mesh::on_arrival(Payload& payload, const tlm::tlm_phase& phase) {
  if (phase == tlm::END_RESP) {
    responses_.pop_front();
    packets_.erase(&payload);
    payload.release();
    if (!responses_.empty()) send_response();
    return;
  }
  Packet& packet = packets_.at(&payload);
  sc_core::sc_time delay;
  if (packet.node != packet.destination) {
    const int next = next_node(packet.node, packet.destination);
    delay = cross(std::exchange(packet.node, next), next, payload, packet.is_response);
  } else if (!packet.is_response) {
    to_targets[packet.node]->b_transport(payload, delay);
    packet.destination = 0;
    packet.is_response = true;
  } else if (packet.node != kInitiator) {
    packet.node = packet.destination = kInitiator;
    delay = cross(0, kInitiator, payload, true);
  } else {
    responses_.push_back(&payload);
    if (responses_.size() == 1) send_response();
    return;
  }
  arrivals_.notify(payload, phase, delay);
}

void Mesh::send_response() {
  Payload& payload = *responses_.front();
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  if (from_initiator->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED)
    arrivals_.notify(payload, tlm::END_RESP, delay);
}

}  // namespace example
