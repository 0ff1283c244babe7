#pragma once

#include <array>
#include <cstdint>
#include <systemc>
#include <tlm>

#include "part.h"

// What all parts that are SystemC modules have in common. The manual is reference/modules.md.
namespace warpsim {

inline constexpr uint64_t kNoCycle = ~uint64_t{0};

/// One 32-bit register of a warp.
using LaneValues = std::array<uint32_t, 32>;

/// warpsim sends it by nb_transport with BEGIN_REQ, and no delay. A part returns
///   TLM_COMPLETED with all of its answer;
///   TLM_UPDATED with `free_cycle`, and later calls back with BEGIN_RESP and the rest; or
///   TLM_ACCEPTED, and later calls back with END_REQ and `free_cycle`, and then with BEGIN_RESP.
/// A cycle that a call-back gives is later than the cycle of that call. The request is the part's
/// until its last answer.
struct [[gnu::visibility("default")]] PartRequest {
  /// From when the part may work on it, which is now or later.
  uint64_t cycle = 0;
  /// From when its scheduler may send another.
  uint64_t free_cycle = 0;
  /// From when its result may be used.
  uint64_t result_cycle = 0;
};

template <class Request>
struct [[gnu::visibility("default")]] PartProtocol {
  using tlm_payload_type = Request;
  using tlm_phase_type = tlm::tlm_phase;
};

/// The cycles of a part's SM. It outlives the part.
class [[gnu::visibility("default")]] PartClock {
 public:
  [[nodiscard]] virtual uint64_t now() const = 0;
  /// Cycle n begins at n times this.
  [[nodiscard]] virtual sc_core::sc_time period() const = 0;
  /// Has the part's `tick` called in that cycle, which must be later than now.
  virtual void wake_at(uint64_t cycle) = 0;

 protected:
  virtual ~PartClock() = default;
};

/// A part overrides nb_transport_fw. It may have processes, clocks and modules inside it, and the
/// chip then keeps in step with SystemC's time. Without any, the chip runs ahead, which is faster.
template <class Payload>
class [[gnu::visibility("default")]] ModulePart
    : public sc_core::sc_module,
      protected tlm::tlm_fw_transport_if<PartProtocol<Payload>> {
 public:
  using Request = Payload;

  tlm::tlm_target_socket<32, PartProtocol<Request>> socket{"socket"};

  virtual void tick(uint64_t /*cycle*/) {}

 protected:
  explicit ModulePart(const sc_core::sc_module_name& name) : sc_module(name) { socket.bind(*this); }

  void call_back(Request & request, tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    socket->nb_transport_bw(request, phase, delay);
  }

 private:
  // warpsim calls none of these.
  void b_transport(Request& /*request*/, sc_core::sc_time & /*delay*/) override {}
  bool get_direct_mem_ptr(Request& /*request*/, tlm::tlm_dmi & /*dmi*/) override { return false; }
  unsigned transport_dbg(Request & /*request*/) override { return 0; }
};

}  // namespace warpsim
