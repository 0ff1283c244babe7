// Puts round_robin.sv behind the issue protocol. The RTL gets one edge for each slot on offer.
#include <Vround_robin.h>
#include <warpsim/parts.h>

#include <array>

namespace {

class RtlScheduler final : public warpsim::SchedulerPart {
 public:
  static constexpr auto kParameters = std::to_array<warpsim::PartParameter>(
      {{"keeps_debts", 1, 0, 1,
        "1 if a warp that lacked only its unit is owed a turn, as in lrr"}});
  static constexpr auto kSignals =
      std::to_array<warpsim::PartSignal>({{"warp_o", 6}, {"owed_o", 64}});

  explicit RtlScheduler(const Setup& setup)
      : SchedulerPart(setup),
        warp_(setup.part.signal("warp_o")),
        owed_(setup.part.signal("owed_o")) {
    rtl_.keeps_debts_i = setup.part.parameter("keeps_debts") != 0 ? 1 : 0;
  }

 private:
  /// Left to itself, Verilator starts a thread for each of the host's.
  struct OneThread : VerilatedContext {
    OneThread() { threads(1); }
  };

  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    if (request.kind != Request::Kind::kSlot && request.kind != Request::Kind::kReset)
      return tlm::TLM_COMPLETED;
    rtl_.rst_ni = rtl_.slot_i = request.kind == Request::Kind::kSlot ? 1 : 0;
    rtl_.ready_i = request.ready;
    rtl_.held_up_i = request.held_up;
    drive_clock(0);
    request.warp = rtl_.warp_o;
    warp_.set(rtl_.warp_o);
    drive_clock(1);
    owed_.set(rtl_.owed_o);
    return tlm::TLM_COMPLETED;
  }

  void drive_clock(uint8_t level) {
    rtl_.clk_i = level;
    rtl_.eval();
  }

  OneThread context_;
  Vround_robin rtl_{&context_};
  warpsim::Part::Signal warp_;
  warpsim::Part::Signal owed_;
};

}  // namespace

WARPSIM_EXPORT_PART(SchedulerPart, RtlScheduler)
