// The stock lanes, as a part for sm.sp_unit and its like. Start from here for a unit of your own.
#include <warpsim/parts.h>

#include <algorithm>

namespace {

class Lanes final : public warpsim::UnitPart {
 public:
  explicit Lanes(const Setup& setup) : UnitPart(setup) {}

 private:
  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    const uint64_t start = std::max(request.cycle, free_cycle_);
    request.free_cycle = free_cycle_ = start + request.busy_cycles;
    request.result_cycle = start + request.latency_cycles;
    request.compute();
    return tlm::TLM_COMPLETED;
  }

  uint64_t free_cycle_ = 0;
};

}  // namespace

WARPSIM_EXPORT_PART(UnitPart, Lanes)
