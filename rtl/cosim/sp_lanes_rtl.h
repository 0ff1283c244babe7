#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hardware/sm/units/lane_pipeline.h"
#include "rtl/cosim/lane_library.h"
#include "rtl/cosim/lock_step.h"
#include "rtl/cosim/tally.h"
#include "support/pool.h"
#include "support/ring.h"

namespace warpsim::rtl {

/// A group of SPs from RTL: an instance of sp_lane for each, clocked together while any holds work.
///
/// A warp goes in as 32 / width beats, each with a tag. When valid_o has risen for the last, its
/// values go to the register file. They are due after the cycles that the instruction's latency
/// leaves for the stages round a lane of the stock depth. What the lane lacks is computed in C++.
///
/// The lanes are instantiated here, since Verilator would compile each of a generate loop anew.
class SpLanesRtl final : public LanePipeline, private Clocked {
 public:
  /// A lane that takes longer is thought never to answer. No two tags in flight are then the same.
  static constexpr uint32_t kMaxDepth = 250;

  SpLanesRtl(const LaneGroupSite& site, const LaneLibrary& library, bool count_mismatches,
             Tallies& tallies);

  void finish(Cycle cycle) override;

 private:
  struct Job {
    Execution* execution = nullptr;
    std::shared_ptr<Tally> tally;
    Turn turn;
    uint32_t cycles_per_beat = 1;
    LockStep check;
  };

  struct Beat {
    Job* job = nullptr;
    uint32_t first_thread = 0;
    /// When it goes in, and with which tag.
    Cycle cycle = 0;
    uint8_t tag = 0;
  };

  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;

  void accept(Execution& execution, const LaneOperation& operation);
  [[nodiscard]] Cycle next_busy_cycle() const;
  void clock_lanes(Cycle cycle);
  void check_protocol(Cycle cycle);
  void collect(Cycle cycle);
  void complete(Job& job, Cycle cycle);
  void note_mismatch(const Beat& beat, uint32_t lane, Cycle cycle);
  [[nodiscard]] Fault fault_of(const Beat& beat, uint32_t lane, Cycle cycle, const char* kind,
                               const std::string& detail) const;

  uint32_t sm_;
  uint32_t width_;
  bool count_mismatches_;
  Tallies& tallies_;
  /// Of the latest instruction, whose launch is told of a fault.
  std::shared_ptr<Tally> latest_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<LaneOutputs> outputs_;
  /// What the operand pins keep between beats.
  std::vector<LaneInputs> inputs_;

  Pool<Job> jobs_;
  Ring<Beat> waiting_;
  Ring<Beat> in_flight_;
  uint8_t next_tag_ = 0;
  /// The first cycle that has not been clocked.
  Cycle next_cycle_ = 0;
  /// A beat came out in the last cycle. One more is clocked, in which valid_o must fall.
  bool just_out_ = false;
  /// Once there is one, the lanes stand still until its SM has no warps.
  std::optional<Fault> fault_;
};

}  // namespace warpsim::rtl
