#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "probe/events.h"
#include "probe/wave_writer.h"
#include "rtl/cosim/beat.h"
#include "rtl/cosim/lane_library.h"
#include "support/ring.h"

namespace warpsim::rtl {

/// The instances of sp_lane in one group, on one clock, with the beats that are in them. It checks
/// all that they do. They are instantiated here, since Verilator would compile each of a generate
/// loop anew.
class LaneArray {
 public:
  /// What one instance did wrong.
  struct Failure {
    uint32_t lane = 0;
    /// Empty if there is none to blame.
    std::optional<Beat> beat;
    const char* kind = "";
    std::string detail;
  };

  /// What came of a cycle.
  struct Step {
    bool taken = false;
    std::optional<Beat> out{};
    /// The lanes whose result in that is wrong.
    LaneMask mismatches = 0;
    /// After one, nothing else counts.
    std::optional<Failure> failure{};
  };

  /// The setup's name is the group's.
  LaneArray(const LaneLibrary& library, LaneSetup setup, uint32_t width)
      : library_(library), setup_(std::move(setup)), width_(width) {}

  /// `offered` is null if there is no beat.
  Step clock(Cycle cycle, const Beat* offered);
  /// Drops the beats, and mends what a failure has left.
  void reset(Cycle cycle);

  /// The oldest first.
  [[nodiscard]] const Ring<Beat>& in_flight() const { return in_flight_; }
  /// A beat is in them, or came out in the last cycle: in one more, valid_o must fall.
  [[nodiscard]] bool need_clock() const { return !in_flight_.empty() || just_out_; }

  /// The lane's own, and then those of its check.
  static std::vector<SignalDeclaration> signals(Lane& lane);
  /// Those of each lane in turn.
  void sample(std::vector<uint64_t>& values) const;
  [[nodiscard]] uint64_t result(uint32_t lane) const { return instances_[lane].outputs.result; }
  [[nodiscard]] uint64_t expected(uint32_t lane) const { return instances_[lane].expected.result; }

 private:
  struct Instance {
    std::unique_ptr<Lane> lane;
    /// The operand pins keep their values between beats.
    LaneInputs inputs{};
    LaneOutputs outputs{};
    /// Of the last result that was checked.
    LockStep::Expected expected{};
    bool checked = false;
    bool wrong = false;
  };

  [[nodiscard]] std::string name_of(size_t lane) const;
  std::optional<Failure> check_assertions(const Beat* offered);
  [[nodiscard]] std::optional<Failure> check_taking(Cycle cycle, const Beat& offered) const;
  [[nodiscard]] std::optional<Failure> check_answers(Cycle cycle) const;
  void take(Beat beat, Cycle cycle);
  LaneMask compare(const Beat& beat);

  const LaneLibrary& library_;
  LaneSetup setup_;
  uint32_t width_;
  std::vector<Instance> instances_;
  Ring<Beat> in_flight_;
  bool just_out_ = false;
  Cycle last_due_ = 0;
};

}  // namespace warpsim::rtl
