#pragma once

#include <functional>
#include <set>
#include <systemc>
#include <vector>

#include "hardware/engine/clock.h"
#include "hardware/engine/part_site.h"
#include "warpsim/module_part.h"

namespace warpsim {

/// What lies between warpsim and any module of a user's: it gives that its clock, and checks every
/// answer against the four phases of a PartRequest. Call-backs are acted on in its next tick, so
/// they may come from any process, and never reach a module in the midst of its own call.
class PartBridge : public sc_core::sc_module, protected PartClock, private Clocked {
 public:
  /// Which answers a request may have.
  enum class Answers : uint8_t {
    kAtOnce,
    /// Its result is in the first call, but END_REQ may come later.
    kResultAtOnce,
    kAny,
  };

  /// What its owner does with late answers. Each is called while the domain runs.
  struct Listener {
    std::function<void(PartRequest&)> on_free;
    /// The request is the owner's again afterwards.
    std::function<void(PartRequest&)> on_result;
    /// The part has been dismissed, or is not waited for, so the owner must do without the answers
    /// that are missing. The part may still touch the request.
    std::function<void(PartRequest&, bool is_free)> on_abandoned;
  };

  /// For a grid that is stopped.
  void abandon_requests();
  /// See PartSite::dismiss.
  void dismiss(const std::string& misdeed);
  [[nodiscard]] bool dismissed() const { return site_.dismissed(); }
  [[nodiscard]] uint64_t now() const final { return in_step_ ? clock_.now() : domain().now(); }

  /// A part that keeps a warp waiting for longer is dismissed.
  static constexpr Cycle kPatienceCycles = 1000000;

 protected:
  PartBridge(const sc_core::sc_module_name& name, ClockDomain& domain, const LoadedPart& part,
             PartSite::Where where, const GpuConfig& config, Listener listener);

  /// Checks the answer to the first call. If the part is dismissed, it returns TLM_COMPLETED.
  tlm::tlm_sync_enum take_answer(PartRequest& request, Cycle asked, Answers allowed,
                                 tlm::tlm_sync_enum answer);
  void take_call_back(PartRequest& request, tlm::tlm_phase phase);
  virtual void tick_part(Cycle cycle) = 0;

  PartSite site_;

 private:
  struct Open {
    PartRequest* request = nullptr;
    Cycle asked = 0;
    bool is_free = false;
    bool has_result = false;
    bool abandoned = false;
  };

  void start_of_simulation() override;
  [[nodiscard]] sc_core::sc_time period() const final { return clock_.period(); }
  void wake_at(uint64_t cycle) final;
  Cycle tick(Cycle cycle) final;
  void follow_call_back(PartRequest* request, tlm::tlm_phase phase, Cycle cycle);
  bool check_cycle(const char* name, Cycle given, Cycle earliest);
  Cycle watch_patience(Cycle cycle);
  /// A process may set a signal in any cycle, without a call.
  [[nodiscard]] bool follows_signals() const {
    return in_step_ && domain().probe.observer != nullptr;
  }

  Listener listener_;
  Clock clock_;
  bool in_step_ = false;
  /// Oldest first.
  std::vector<Open> open_;
  std::vector<std::pair<PartRequest*, tlm::tlm_phase>> call_backs_;
  std::set<Cycle> wakes_;
};

/// The same, with the module, which is of one Kind.
template <class Kind>
class BridgeTo final : public PartBridge,
                       private tlm::tlm_bw_transport_if<PartProtocol<typename Kind::Request>> {
 public:
  // NOLINTNEXTLINE(readability-redundant-typename): clang 14 needs it.
  using Request = typename Kind::Request;

  /// `fields` are those of Kind::Setup after `sm`. Throws InputError if its constructor throws.
  template <class... Fields>
  BridgeTo(const sc_core::sc_module_name& name, ClockDomain& domain, const LoadedPart& part,
           PartSite::Where where, const GpuConfig& config, Listener listener, Fields... fields)
      : PartBridge(name, domain, part, where, config, std::move(listener)),
        module_(site_.make<Kind>(sc_core::sc_module_name("part"), static_cast<PartClock&>(*this),
                                 where.sm, fields...)) {
    socket_.bind(*this);
    socket_.bind(module_->socket);
  }

  /// If the part is dismissed, now or before, it returns TLM_COMPLETED, and the answer is void.
  tlm::tlm_sync_enum send(Request& request, Answers allowed) {
    const Cycle asked = request.cycle;
    tlm::tlm_sync_enum answer = tlm::TLM_COMPLETED;
    site_.attempt("nb_transport_fw", [&] {
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay;
      answer = socket_->nb_transport_fw(request, phase, delay);
      if (delay != sc_core::SC_ZERO_TIME) dismiss("gave a delay, where only cycles count");
    });
    return take_answer(request, asked, allowed, answer);
  }

 private:
  tlm::tlm_sync_enum nb_transport_bw(Request& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (delay != sc_core::SC_ZERO_TIME) dismiss("gave a delay, where only cycles count");
    take_call_back(request, phase);
    return phase == tlm::END_REQ ? tlm::TLM_ACCEPTED : tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  void tick_part(Cycle cycle) override { module_->tick(cycle); }

  tlm::tlm_initiator_socket<32, PartProtocol<Request>> socket_{"socket"};
  std::unique_ptr<Kind> module_;
};

}  // namespace warpsim
