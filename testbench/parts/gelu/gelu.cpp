// A new instruction, gelu.f32, and a clocked unit that runs it.
#include <warpsim/parts.h>

#include <array>
#include <bit>
#include <cmath>
#include <deque>
#include <numbers>

namespace {

uint64_t gelu_of_bits(std::span<const uint64_t> sources) noexcept {
  const double x = std::bit_cast<float>(static_cast<uint32_t>(sources[0]));
  return std::bit_cast<uint32_t>(static_cast<float>(x / 2 * std::erfc(-x / std::numbers::sqrt2)));
}

class GeluInstruction final : public warpsim::NewInstructions {
 public:
  explicit GeluInstruction(const Setup& /*setup*/) {}

  /// The latency holds on the stock unit, where sm.custom_unit names no module.
  [[nodiscard]] std::vector<warpsim::NewInstruction> definitions() const override {
    using enum warpsim::NewInstruction::Type;
    return {{.spelling = "gelu.f32",
             .result = kF32,
             .sources = {kF32},
             .meaning = gelu_of_bits,
             .latency_cycles = 24}};
  }
};

/// Takes a beat of threads on each edge of its clock, and passes it down a pipeline.
class GeluUnit final : public warpsim::UnitPart {
 public:
  static constexpr auto kParameters =
      std::to_array<warpsim::PartParameter>({{"stages", 20, 1, 1000, "The depth of its pipeline"}});
  static constexpr auto kCounters =
      std::to_array<warpsim::PartCounter>({{"beats", "beats", "Entered the pipeline"}});
  static constexpr auto kSignals = std::to_array<warpsim::PartSignal>({{"waiting", 8}});

  SC_HAS_PROCESS(GeluUnit);
  explicit GeluUnit(const Setup& setup)
      : UnitPart(setup),
        cycles_(setup.clock),
        clock_("clock", setup.clock.period()),
        beats_per_warp_(32 / setup.width),
        pipeline_(setup.part.parameter("stages")),
        beats_(setup.part.counter("beats")),
        waiting_count_(setup.part.signal("waiting")) {
    SC_METHOD(on_edge);
    sensitive << clock_.posedge_event();
    dont_initialize();
  }

 private:
  tlm::tlm_sync_enum nb_transport_fw(Request& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    waiting_.push_back(&request);
    waiting_count_.set(waiting_.size());
    return tlm::TLM_ACCEPTED;
  }

  void on_edge() {
    if (Request* done = pipeline_.front()) {
      done->compute();
      done->result_cycle = cycles_.now() + 1;
      call_back(*done, tlm::BEGIN_RESP);
    }
    pipeline_.pop_front();
    pipeline_.push_back(take_beat());
  }

  /// Returns the request whose last beat it was, if any.
  Request* take_beat() {
    if (waiting_.empty() || waiting_.front()->cycle > cycles_.now()) return nullptr;
    beats_.add();
    if (++beats_taken_ < beats_per_warp_) return nullptr;
    beats_taken_ = 0;
    Request* request = waiting_.front();
    waiting_.pop_front();
    waiting_count_.set(waiting_.size());
    request->free_cycle = cycles_.now() + 1;
    call_back(*request, tlm::END_REQ);
    return request;
  }

  const warpsim::PartClock& cycles_;
  sc_core::sc_clock clock_;
  uint32_t beats_per_warp_;
  uint32_t beats_taken_ = 0;
  std::deque<Request*> waiting_;
  /// The last stage first.
  std::deque<Request*> pipeline_;
  warpsim::Part::Counter beats_;
  warpsim::Part::Signal waiting_count_;
};

}  // namespace

WARPSIM_EXPORT_PART(NewInstructions, GeluInstruction)
WARPSIM_EXPORT_PART(UnitPart, GeluUnit)
