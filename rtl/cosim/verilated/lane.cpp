#include "rtl/cosim/lane.h"

#include <Vsp_lane.h>
#include <verilated_syms.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

// Compiled with the Verilator output of each lane, into a library that --rtl loads.
namespace warpsim::rtl {
namespace {

class VerilatedLane final : public Lane {
 public:
  VerilatedLane() {
    // Each context would otherwise start a thread for every core of the host.
    context_.threads(1);
    model_ = std::make_unique<Vsp_lane>(&context_, "");
    model_->clk_i = 0;
    model_->rst_ni = 1;
    model_->eval();
  }

  // A model's scopes take themselves out of whichever context is the thread's.
  ~VerilatedLane() override { Verilated::threadContextp(&context_); }

  LaneOutputs clock(const LaneInputs& inputs) override {
    Vsp_lane& lane = *model_;
    lane.clk_i = 1;
    lane.eval();
    lane.clk_i = 0;
    lane.rst_ni = inputs.reset ? 0 : 1;
    lane.valid_i = inputs.valid ? 1 : 0;
    lane.tag_i = inputs.tag;
    lane.enable_i = inputs.enable ? 1 : 0;
    lane.control_i = inputs.control;
    lane.a_i = inputs.a;
    lane.b_i = inputs.b;
    lane.c_i = inputs.c;
    lane.eval();
    return {lane.valid_o != 0, lane.tag_o, lane.flag_o != 0, lane.result_o};
  }

  std::vector<LaneSignal> signals() override {
    std::vector<LaneSignal> all;
    for (const Tap& tap : taps()) all.push_back(tap.signal);
    return all;
  }

  void sample(std::vector<uint64_t>& values) override {
    for (const Tap& tap : taps()) std::memcpy(&values.emplace_back(), tap.data, tap.bytes);
  }

 private:
  struct Tap {
    LaneSignal signal;
    const char* data;
    size_t bytes;
  };

  /// The variables that signals.vlt makes public.
  const std::vector<Tap>& taps() {
    if (!taps_.empty()) return taps_;
    constexpr std::string_view kTop = "sp_lane";
    for (const auto& [name, scope] : *context_.scopeNameMap()) {
      const std::string_view path = name;
      if (!path.starts_with(kTop) || scope->varsp() == nullptr) continue;
      for (const auto& variable : *scope->varsp())
        add_taps(std::string(path.substr(std::min(path.size(), kTop.size() + 1))), variable.second);
    }
    return taps_;
  }

  /// Memories are left out, as is the clock, which is the wave's own. A wide variable comes in
  /// pieces named for their lowest bits.
  void add_taps(const std::string& scope, const VerilatedVar& variable) {
    if (variable.udims() != 0 || variable.vltype() < VLVT_UINT8 || variable.vltype() > VLVT_WDATA)
      return;
    if (std::string_view(variable.name()) == "clk_i") return;
    // Dimension 0 is the packed one.
    const auto bits = static_cast<uint32_t>(variable.elements(0));
    for (uint32_t low = 0; low < bits; low += 64) {
      const std::string suffix = bits > 64 ? "_from" + std::to_string(low) : "";
      const uint32_t width = std::min(bits - low, 64U);
      taps_.push_back({{scope, variable.name() + suffix, width},
                       static_cast<const char*>(variable.datap()) + low / 8,
                       (width + 7) / 8});
    }
  }

  VerilatedContext context_;
  std::unique_ptr<Vsp_lane> model_;
  std::vector<Tap> taps_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Lane* warpsim_make_lane_1() { return new VerilatedLane; }

}  // namespace warpsim::rtl
