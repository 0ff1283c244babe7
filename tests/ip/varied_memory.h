#pragma once

#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_target_socket.h>

#include <random>
#include <vector>

namespace warpsim::test {

/// RAM that can answer in each way that the base protocol allows.
class VariedMemory final : public sc_core::sc_module {
 public:
  enum class Style : uint8_t {
    /// Only b_transport, which waits; its socket converts.
    kBlocking,
    /// TLM_COMPLETED, with the latency annotated.
    kCompleted,
    /// BEGIN_RESP on the return path.
    kReturnedResponse,
    /// END_REQ on the return path, with `interval` annotated.
    kReturnedEnd,
    /// An ignorable phase, END_REQ, and a response after a random part of the latency.
    kOutOfOrder,
  };
  struct Options {
    Style style = Style::kReturnedEnd;
    uint64_t base = 0x8000'0000;
    uint32_t latency_ns = 0;
    uint32_t interval_ns = 0;
    tlm::tlm_dmi::dmi_access_e dmi = tlm::tlm_dmi::DMI_ACCESS_NONE;
    /// What one grant covers.
    uint64_t dmi_bytes = kBytes;
  };
  static constexpr uint64_t kBytes = 1 << 20;

  tlm_utils::simple_target_socket<VariedMemory> socket{"socket"};

  VariedMemory(const sc_core::sc_module_name& name, const Options& initial);

  uint8_t* at(uint64_t address) { return &bytes_.at(address - options.base); }
  /// Withdraws DMI, and leaves only rubbish where the pointers pointed.
  void move_away();

  Options options;
  size_t dmi_requests = 0;

 private:
  using Payload = tlm::tlm_generic_payload;

  void b_transport(Payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  bool get_direct_mem_ptr(Payload& query, tlm::tlm_dmi& dmi);
  void on_phase(Payload& payload, const tlm::tlm_phase& phase);
  void serve(Payload& payload);

  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(kBytes);
  std::vector<uint8_t> abandoned_;
  std::minstd_rand random_;
  tlm_utils::peq_with_cb_and_phase<VariedMemory> phases_{this, &VariedMemory::on_phase};
};

}  // namespace warpsim::test
