#pragma once

#include <functional>
#include <string>

#include "config/occupancy.h"
#include "isa/program.h"
#include "probe/profile.h"
#include "report/diagnosis/cause.h"

namespace warpsim::diagnosis {

/// A timed launch.
struct Subject {
  const GpuConfig& config;
  const Program& program;
  const Profile& profile;
  uint64_t blocks = 0;
  uint32_t threads_per_block = 0;
  Occupancy occupancy;
  Cycle cycles = 0;
  Cycle overhead_cycles = 0;
  /// The share of its instructions that went in the slot of another.
  double dual_issues = 0;
};

/// What a launch's profile says, as shares of its running time on the SMs that its grid can reach.
class Evidence : public Subject {
 public:
  using Filter = std::function<bool(const Instruction&)>;
  using Measure = std::function<uint64_t(const Instruction&, const AccessTally&)>;

  explicit Evidence(const Subject& subject);

  /// Without the way of the first block to its SM, and of the last report back.
  double running_cycles = 0;
  uint32_t sms = 0;
  /// These and the stalls add up to 1. The slots of other grids are left out.
  double issued = 0;
  double without_warps = 0;
  /// The last warp has ended, and its stores are under way.
  double draining = 0;
  /// Summed over the instructions of each kind.
  AccessTally loads;
  AccessTally stores;
  AccessTally atomics;

  [[nodiscard]] double stall(Stall cause) const;
  /// How busy it is. Of one that serves all SMs, the busiest instance counts, since all wait for
  /// it.
  [[nodiscard]] double load(Resource resource) const;
  [[nodiscard]] const Load& raw_load(Resource resource) const {
    return profile.loads[static_cast<size_t>(resource)];
  }
  /// Of cycles that are summed over SMs.
  [[nodiscard]] double share_of_sm_time(Cycle summed_cycles) const;

  [[nodiscard]] double executions(const Filter& filter) const;
  /// Among those of `among`.
  [[nodiscard]] double share_of_executions(const Filter& filter, const Filter& among) const;
  /// The share of the slots that went unused for the sake of such instructions.
  [[nodiscard]] double idle_at(const Filter& filter) const;
  /// The share of the lanes of such instructions that were on the path that their warp ran.
  [[nodiscard]] double lanes_on_path(const Filter& filter) const;
  /// The share of a block's lanes that have a thread.
  [[nodiscard]] double filled_lanes() const;
  [[nodiscard]] uint32_t warps_per_block() const { return divide_up(threads_per_block, kWarpSize); }
  /// The blocks that the chip can hold at once.
  [[nodiscard]] uint64_t room() const { return uint64_t{occupancy.blocks_per_sm} * config.gpu.sms; }

  /// ", most at FILE:LINE", for the access or the instruction that has most. Empty if none has any.
  [[nodiscard]] std::string worst_access(const Measure& measure) const;
  [[nodiscard]] std::string most_executed(const Filter& filter) const;

 private:
  /// The most that a resource can have cost this grid, if others used it too.
  [[nodiscard]] double exposure_to(Resource resource) const;

  /// The pcs that ran.
  std::vector<uint32_t> executed_;
  /// Of the cycles of unused slots.
  double all_slot_cycles_ = 0;
};

inline bool any_instruction(const Instruction& /*instruction*/) { return true; }

inline Evidence::Filter with_opcode(Opcode opcode) {
  return
      [opcode](const Instruction& instruction) { return instruction.operation.opcode == opcode; };
}

/// "FILE:LINE". Without its folder, it is the same wherever the program was built.
std::string source_of(const Program& program, uint32_t origin);

}  // namespace warpsim::diagnosis
