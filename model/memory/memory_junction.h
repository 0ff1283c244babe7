#pragma once

#include <systemc>
#include <tlm>

#include "protocol/sockets.h"

namespace warpsim {

/// Joins the DRAM channels to the GPU's one memory socket. They use it for DMI alone.
class MemoryJunction final : public sc_core::sc_module,
                             private tlm::tlm_fw_transport_if<>,
                             private tlm::tlm_bw_transport_if<> {
 public:
  sc_core::sc_vector<tlm::tlm_target_socket<>> channels;
  tlm::tlm_initiator_socket<> memory{"memory"};

  MemoryJunction(const sc_core::sc_module_name& name, uint32_t channel_count)
      : sc_module(name), channels("channel", channel_count) {
    for (auto& channel : channels) channel.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
    memory.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  }

 private:
  using Payload = tlm::tlm_generic_payload;

  bool get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) override {
    return memory->get_direct_mem_ptr(query, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    for (auto& channel : channels) channel->invalidate_direct_mem_ptr(first, last);
  }
  unsigned transport_dbg(Payload& payload) override { return memory->transport_dbg(payload); }
  void b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) override {
    refuse_call("b_transport");
  }
  tlm::tlm_sync_enum nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return refuse_call("nb_transport_fw");
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return refuse_call("nb_transport_bw");
  }
};

}  // namespace warpsim
