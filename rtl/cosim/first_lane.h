#pragma once

#include <cstddef>
#include <memory>

#include "rtl/cosim/lane.h"

// The lanes that warpsim 0.1.0 built. They have no optional ports, no assertions and no time.
namespace warpsim::rtl {

/// Lane, as it was then. It reads the members of LaneInputs up to `c`.
class FirstLane {
 public:
  struct Outputs {
    bool valid = false;
    uint8_t tag = 0;
    bool flag = false;
    uint64_t result = 0;
  };

  virtual ~FirstLane() = default;
  virtual Outputs clock(const LaneInputs& inputs) = 0;
  [[nodiscard]] virtual std::vector<LaneSignal> signals() = 0;
  virtual void sample(std::vector<uint64_t>& values) = 0;
};

static_assert(offsetof(LaneInputs, control) == 4 && offsetof(LaneInputs, c) == 24);

using MakeFirstLane = FirstLane*();
inline constexpr const char* kMakeFirstLaneSymbol = "warpsim_make_lane_1";

class AdaptedLane final : public Lane {
 public:
  explicit AdaptedLane(FirstLane* lane) : lane_(lane) {}

  LaneOutputs clock(const LaneInputs& inputs) override {
    const auto [valid, tag, flag, result] = lane_->clock(inputs);
    return {valid, tag, flag, result};
  }
  std::string take_failure() override { return {}; }
  [[nodiscard]] std::vector<LaneSignal> signals() override { return lane_->signals(); }
  [[nodiscard]] bool has_all_nets() const override { return false; }
  void sample(std::vector<uint64_t>& values) override { lane_->sample(values); }

 private:
  std::unique_ptr<FirstLane> lane_;
};

}  // namespace warpsim::rtl
