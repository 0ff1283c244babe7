#pragma once

#include <systemc>
#include <tlm>

#include "execution/memory_map.h"

namespace warpsim {

/// A program's memory, as the last target of a user's platform. What lies outside its allocations
/// reads as zeros, since a cache's line may reach there, and kernels' own addresses were checked.
class ProgramStorage final : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<32> socket{"socket"};

  /// `memory` is by physical address.
  ProgramStorage(const sc_core::sc_module_name& name, const MemoryMap& memory);

  /// Whether any transaction has read it, and has written it.
  bool was_read = false;
  bool was_written = false;

 private:
  using Payload = tlm::tlm_generic_payload;

  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(Payload& payload) override;

  const MemoryMap& memory_;
};

}  // namespace warpsim
