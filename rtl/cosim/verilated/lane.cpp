#include "rtl/cosim/lane.h"

#include <Vsp_lane.h>

#include <optional>

#include "rtl/cosim/verilated/instance.h"
#include "rtl/cosim/verilated/taps.h"

// Compiled with the Verilator output of each lane, into a library that --rtl loads.
namespace warpsim::rtl {
namespace {

#ifdef WARPSIM_ALL_NETS
constexpr bool kAllNets = true;
#else
constexpr bool kAllNets = false;
#endif

template <class Pins>
LaneOutputs outputs_of(const Pins& lane) {
  LaneOutputs outputs{lane.valid_o != 0, lane.tag_o, lane.flag_o != 0, lane.result_o};
  if constexpr (requires { lane.ready_o; }) outputs.ready = lane.ready_o != 0;
  if constexpr (requires { lane.supported_o; }) outputs.supported = lane.supported_o != 0;
  return outputs;
}

class VerilatedLane final : public Lane {
 public:
  explicit VerilatedLane(const LaneSetup& setup)
      : top_(setup.name.empty() ? "sp_lane" : setup.name + ".sp_lane"),
        period_picoseconds_(setup.period_picoseconds),
        instance_(setup.name) {
    instance_.pins().clk_i = 0;
    instance_.pins().rst_ni = 1;
    // Until the first reset its state means nothing.
    instance_.context.assertOn(false);
    instance_.evaluate(0);
  }

  LaneOutputs clock(const LaneInputs& inputs) override {
    using Failed = LaneOutputs::Failed;
    Vsp_lane& lane = instance_.pins();
    const uint64_t edge = inputs.cycle * period_picoseconds_;
    if (inputs.reset) instance_.context.assertOn(false);
    lane.clk_i = 1;
    instance_.evaluate(edge);
    const bool failed_at_edge = instance_.failed();

    if (lane.rst_ni == 0 && !inputs.reset) instance_.context.assertOn(true);
    lane.clk_i = 0;
    lane.rst_ni = inputs.reset ? 0 : 1;
    lane.valid_i = inputs.valid ? 1 : 0;
    lane.tag_i = inputs.tag;
    lane.enable_i = inputs.enable ? 1 : 0;
    lane.control_i = inputs.control;
    lane.a_i = inputs.a;
    lane.b_i = inputs.b;
    lane.c_i = inputs.c;
    instance_.evaluate(edge + period_picoseconds_ / 2);

    LaneOutputs outputs = outputs_of(lane);
    if (instance_.failed())
      outputs.failed = failed_at_edge ? Failed::kAtRisingEdge : Failed::kOnNewInputs;
    return outputs;
  }

  std::string take_failure() override { return instance_.take_failure(); }
  std::vector<LaneSignal> signals() override { return taps().signals(); }
  [[nodiscard]] bool has_all_nets() const override { return kAllNets; }
  void sample(std::vector<uint64_t>& values) override { taps().sample(values); }

 private:
  const Taps& taps() { return taps_ ? *taps_ : taps_.emplace(instance_.context, top_, kAllNets); }

  std::string top_;
  uint64_t period_picoseconds_;
  Instance<Vsp_lane> instance_;
  std::optional<Taps> taps_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Lane* warpsim_make_lane_2(const LaneSetup& setup) {
  return new VerilatedLane(setup);
}

}  // namespace warpsim::rtl
