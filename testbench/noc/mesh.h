#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <map>
#include <systemc>
#include <tlm>

namespace example {

/// A square mesh with an initiator at one corner and a target at each node. Addresses are spread
/// over the targets. Packets go along x and then y, and a link carries one flit in each hop's time.
class Mesh final : public sc_core::sc_module {
 public:
  static constexpr int kSide = 2;
  static constexpr int kNodes = kSide * kSide;

  tlm_utils::simple_target_socket<Mesh> from_initiator{"from_initiator"};
  /// Their b_transport must annotate its time, and not wait.
  tlm_utils::multi_passthrough_initiator_socket<Mesh> to_targets{"to_targets"};

  Mesh(const sc_core::sc_module_name& name, const sc_core::sc_time& hop_time);

 private:
  using Payload = tlm::tlm_generic_payload;

  /// Where a packet is, and where it is going.
  struct Packet {
    int node = 0;
    int destination = 0;
    bool is_response = false;
  };

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  void on_arrival(Payload& payload, const tlm::tlm_phase& phase);
  /// Returns how long it is until the packet's tail has crossed.
  sc_core::sc_time cross(int from, int to, const Payload& payload, bool is_response);
  void send_response();

  sc_core::sc_time hop_time_;
  tlm_utils::peq_with_cb_and_phase<Mesh> arrivals_{this, &Mesh::on_arrival};
  std::map<Payload*, Packet> packets_;
  /// By their ends. The initiator is node -1.
  std::map<std::pair<int, int>, sc_core::sc_time> links_free_;
  /// The first has had BEGIN_RESP. The others wait for its END_RESP.
  std::deque<Payload*> responses_;
};

}  // namespace example
