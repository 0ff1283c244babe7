#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "hardware/sm/units/lane_pipeline.h"
#include "rtl/cosim/held_work.h"
#include "rtl/cosim/lane_array.h"
#include "rtl/cosim/repertoire.h"
#include "rtl/cosim/scout.h"
#include "rtl/cosim/vector_folder.h"
#include "support/pool.h"
#include "support/ring.h"

namespace warpsim::rtl {

/// What the RTL lanes of a chip have in common.
struct SharedByLanes {
  LaneLibrary library;
  bool count_mismatches = false;
  Repertoire repertoire{library.make()};
  Tallies tallies{};
};

/// A group of SPs from RTL, clocked while they hold work. What the lane lacks is computed in C++.
///
/// A warp goes in as 32 / width beats, and its values go to the register file when valid_o has
/// risen for the last. While the lanes take each beat at once, the scheduler is told at issue when
/// they will be free. Once they refuse one, the next instruction is held until they have caught up.
class SpLanesRtl final : public LanePipeline, private Clocked {
 public:
  /// `vectors` may be null.
  SpLanesRtl(const LaneGroupSite& site, const LaneSetup& setup, SharedByLanes& shared,
             VectorFolder* vectors);

  void finish(Cycle cycle) override;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;

  /// Gives it a turn. False if it has been computed in C++.
  bool start(Execution& execution);
  void send_beats(LaneJob& job);
  void start_held_work();
  [[nodiscard]] Cycle next_busy_cycle() const;
  void clock_lanes(Cycle cycle);
  void note_offer(bool taken, Cycle cycle);
  void collect(const Beat& beat, LaneMask mismatches, Cycle cycle);
  void answer_scouted_jobs(Cycle cycle);
  void answer(LaneJob& job, Cycle result_cycle);
  void note_mismatch(const Beat& beat, uint32_t lane, Cycle cycle);
  void stop(const LaneArray::Failure& failure, Cycle cycle);
  void tell_of_failure(uint32_t lane, Cycle cycle, bool mismatch) const;
  void abandon_work(Cycle cycle);

  uint32_t sm_;
  uint32_t width_;
  SharedByLanes& shared_;
  VectorFolder* vectors_;
  /// Of the latest instruction, whose launch is told of a fault.
  std::shared_ptr<Tally> latest_;
  LaneArray lanes_;
  std::optional<Scout> scout_;

  Pool<LaneJob> jobs_;
  Ring<Beat> waiting_;
  uint8_t next_tag_ = 0;
  /// From when a beat is refused until none is waiting.
  bool behind_ = false;
  /// At most one of each scheduler.
  std::vector<HeldWork> held_;
  /// The first cycle that has not been clocked.
  Cycle next_cycle_ = 0;
  /// Once there is one, the lanes stand still until its SM has no warps.
  std::optional<Fault> fault_;
};

}  // namespace warpsim::rtl
