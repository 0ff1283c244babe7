#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "execution/control_flow.h"
#include "execution/launch.h"
#include "execution/loop_detector.h"
#include "execution/progress.h"
#include "execution/rendezvous.h"

namespace warpsim {

inline constexpr uint32_t kBarriersPerBlock = 16;
/// After those that a program can number come these: the two halves of the cluster's barrier, and
/// one for each warpgroup.
inline constexpr uint32_t kClusterArrival = kBarriersPerBlock;
inline constexpr uint32_t kClusterWait = kClusterArrival + 1;
inline constexpr uint32_t kFirstWarpgroupBarrier = kClusterWait + 1;

class Warp;

/// What the warps of one scheduler, or of one functional runner, have in common.
struct WarpHome {
  Activity activity;
  /// Valid until the next call.
  std::function<std::span<const Row>(const Warp&)> registers_of;
  /// Of the warp that last was kFaulted.
  Fault fault;
  /// The special register that was read last.
  Row special{};
};

struct BarrierArrival {
  uint32_t barrier = 0;
  /// How many warps it waits for; 0 for all that have not ended.
  uint32_t warps = 0;
  /// Threads whose predicate was true, and false.
  uint32_t ayes = 0;
  uint32_t noes = 0;
  /// False if the warp only arrives.
  bool waits = false;
};

/// The architectural state of one warp, apart from its registers. It knows nothing of time, and
/// serves timed and functional mode alike.
class Warp {
 public:
  enum class Status : uint8_t {
    kRunning,
    kSleeping,
    /// It arrived at a barrier, and goes on or waits there.
    kPassedBarrier,
    kAtBarrier,
    kEnded,
    kFaulted,
  };

  explicit Warp(WarpHome& home) : home_(&home) {}

  /// Its registers must be cleared too, so that a program which reads one before writing it does
  /// not depend on the block before.
  void start(const WarpId& id);

  [[nodiscard]] const Instruction& instruction() const { return code_[flow_.pc()]; }
  [[nodiscard]] uint32_t pc() const { return flow_.pc(); }
  [[nodiscard]] LaneMask active() const { return flow_.active(); }
  [[nodiscard]] LaneMask live() const { return flow_.live(); }

  /// Moves past instruction(), before a unit computes it. For special registers and collectives
  /// this completes `operands`; it clears `lanes` if the instruction must wait and run again.
  Status step(const Instruction& instruction, Operands& operands, LaneMask& lanes, Cycle cycle) {
    return instruction.record.needs_warp_state
               ? step_with_state(instruction, operands, lanes, cycle)
               : pass(instruction);
  }
  /// The same for one that needs none of its state.
  Status pass(const Instruction& instruction) {
    flow_.next();
    return flow_.active() != 0 ? Status::kRunning : find_work(instruction);
  }
  /// And for one of those that does not lead its path to a join.
  [[nodiscard]] bool goes_straight_on() const { return flow_.goes_straight_on(); }
  void go_straight_on() { flow_.go_straight_on(); }

  /// Continues after kAtBarrier, given the totals of all warps there.
  void leave_barrier(const BarrierArrival& totals);

  /// It keeps returning to one state, and nothing has happened that could change that.
  [[nodiscard]] bool loops_forever() const { return loop_.repeats_since(home_->activity.events); }
  /// It cannot get anywhere unless another warp does something.
  [[nodiscard]] bool is_stuck() const { return active() == 0 || loops_forever(); }

  [[nodiscard]] const BarrierArrival& arrival() const { return arrival_; }
  [[nodiscard]] Cycle sleep_cycles() const { return sleep_cycles_; }

  /// `running` says what holds up the path that could run.
  void list_stuck_lanes(const char* running, std::vector<StuckLanes>& list) const;

  [[nodiscard]] const WarpId& id() const { return id_; }
  [[nodiscard]] uint32_t divergence_depth() const { return flow_.depth(); }

 private:
  [[nodiscard]] const Launch& launch() const { return *id_.launch; }
  Fault& raise(Fault::Kind kind, const Instruction& instruction, uint32_t lane);
  Status step_with_state(const Instruction& instruction, Operands& operands, LaneMask& lanes,
                         Cycle cycle);
  void branch(const Instruction& instruction, LaneMask lanes);
  [[nodiscard]] uint64_t state_hash() const;
  Status call(const Instruction& instruction, const Operands& operands, LaneMask lanes);
  Status arrive(const Instruction& instruction, const Operands& operands, LaneMask lanes);
  Status meet(const Instruction& instruction, Operands& operands, LaneMask& lanes);
  Status wait_for_others(const Instruction& instruction, LaneMask& lanes);
  Status gather_whole_warp(const Instruction& instruction, Operands& operands, LaneMask& lanes);
  Status follow_multiplies(const Instruction& instruction, const Operands& operands,
                           LaneMask lanes);
  [[nodiscard]] BarrierArrival first_arrival(const Instruction& instruction,
                                             const Operands& operands, uint32_t lane) const;
  Status find_work(const Instruction& instruction);
  [[nodiscard]] LaneMask awaited_at_barrier() const;
  const Row& read_special(Special special, Cycle cycle);
  uint32_t uniform_special(Special special, Cycle cycle);

  WarpId id_;
  const Instruction* code_ = nullptr;
  ControlFlow flow_;
  WarpHome* home_;
  uint32_t spins_ = 0;
  LoopDetector loop_;
  Cycle sleep_cycles_ = 0;
  uint64_t last_timer_ = 0;
  BarrierArrival arrival_;
  BarrierArrival last_totals_;
  Rendezvous rendezvous_;
  /// The tag of each wgmma that it has yet to wait for, and the commits since.
  std::vector<std::pair<uint32_t, uint32_t>> multiplies_;
  /// The test of an mbarrier in its last trip round a loop, and in this one. kNoPc if none.
  uint32_t looping_test_pc_ = kNoPc;
  uint32_t test_pc_ = kNoPc;
};

}  // namespace warpsim
