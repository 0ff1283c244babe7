#pragma once

#include <deque>
#include <functional>
#include <systemc>
#include <tlm>

#include "config/gpu_config.h"
#include "hardware/engine/clock.h"
#include "ip/results.h"

namespace warpsim {

/// The registers of warpsim/registers.h, the interrupt that they raise, and the reset that clears
/// them. Every access completes in the call that brings it.
class ControlRegisters final : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<> socket{"socket"};
  sc_core::sc_out<bool> interrupt{"interrupt"};
  sc_core::sc_in<bool> reset{"reset"};

  SC_HAS_PROCESS(ControlRegisters);
  ControlRegisters(const sc_core::sc_module_name& name, const ChipConfig& chip);

  void end_command(CommandResults results);

  /// `delay` is how far the initiator has run ahead, the access itself included.
  std::function<void(uint32_t command, uint64_t descriptor, const sc_core::sc_time& delay)>
      on_doorbell;
  std::function<void()> on_reset;
  std::function<bool()> is_draining;

 private:
  using Payload = tlm::tlm_generic_payload;

  struct Queued {
    uint32_t command;
    uint64_t descriptor;
    sc_core::sc_time time;
  };

  /// All that reset clears.
  struct State {
    uint64_t descriptor = 0;
    uint32_t status = 0;
    uint32_t interrupt_enable = 0;
    uint32_t interrupt_pending = 0;
    uint32_t counter_select = 0;
    uint32_t commands_done = 0;
    std::deque<Queued> queue;
    CommandResults results;
  };

  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(Payload& payload) override;

  void read(uint64_t offset, uint8_t* data, uint32_t bytes) const;
  [[nodiscard]] uint64_t value_of(uint64_t offset) const;
  [[nodiscard]] CounterValues::const_iterator selected_counter() const;
  tlm::tlm_response_status write(uint64_t offset, const uint8_t* data, uint32_t bytes,
                                 const sc_core::sc_time& delay);
  bool take_command(uint32_t command, bool may_wait, const sc_core::sc_time& delay);
  void follow_reset();
  void drive_interrupt();

  const ChipConfig& chip_;
  sc_core::sc_time access_time_;
  State state_;
  bool in_reset_ = false;
  /// A signal may have only one process that writes it.
  sc_core::sc_event interrupt_changed_;
};

}  // namespace warpsim
