#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/lanes.h"
#include "isa/program.h"

namespace warpsim {

/// Where each lane of a warp is in the program.
///
/// Lanes at one pc form a path, and one path runs at a time. A divergent branch or a call opens a
/// join, where its lanes collect before going on together. Running the newest path first is exactly
/// the reconvergence stack of Tesla and Fermi. Unlike a stack, any path can wait while another runs
/// and lanes can leave a join early, which barriers and independent thread scheduling need.
class ControlFlow {
 public:
  enum class Wait : uint8_t { kNothing, kBarrier, kCollective, kJoin };

  struct Path {
    uint32_t pc = 0;
    LaneMask lanes = 0;
    int32_t join = kNoJoin;
    Wait wait = Wait::kNothing;
  };

  void start(LaneMask lanes);

  [[nodiscard]] uint32_t pc() const { return running_.pc; }
  /// The lanes of the running path; none if every path waits or has ended.
  [[nodiscard]] LaneMask active() const { return running_.lanes; }
  [[nodiscard]] LaneMask live() const { return live_; }
  [[nodiscard]] LaneMask waiting_for(Wait wait) const;
  /// How many divergent branches the running path has yet to rejoin from.
  [[nodiscard]] uint32_t depth() const;
  /// The running path's next instruction is not its join.
  [[nodiscard]] bool goes_straight_on() const { return running_.pc + 1 != stop_pc_; }
  /// Every live lane, in groups.
  [[nodiscard]] std::vector<Path> paths() const;

  // Each of these ends an instruction of the running path. `lanes` are those whose guard held.
  void next() { jump(running_.pc + 1); }
  /// The same for a path that goes_straight_on.
  void go_straight_on() { ++running_.pc; }
  void branch(LaneMask lanes, uint32_t target, uint32_t rejoin);
  void call(uint32_t target);
  void return_from_call(LaneMask lanes);
  void exit(LaneMask lanes);
  /// The path will go on at `pc` when it is woken.
  void suspend(Wait wait, uint32_t pc);
  /// The same for a path with all live lanes, which will go on at its next instruction.
  void suspend_all(Wait wait) { running_ = {running_.pc, 0, running_.join, wait}; }

  /// Makes these suspended lanes runnable. Those at one pc of one call are merged. After
  /// suspend_all, they must be all.
  void wake(LaneMask lanes);
  /// Lets every other runnable path go first.
  void yield();
  /// Opens each join at which one of these lanes waits. False if there is none.
  bool release_from_joins(LaneMask lanes);

 private:
  static constexpr int32_t kNoJoin = -1;

  struct Join {
    uint32_t pc = 0;
    LaneMask members = 0;
    LaneMask arrived = 0;
    int32_t parent = kNoJoin;
    /// Entered by returning. In a recursive function, merely passing `pc` means nothing.
    bool is_call = false;
  };

  void jump(uint32_t pc) {
    running_.pc = pc;
    if (pc == stop_pc_) settle();
  }
  Join& join_at(int32_t index) { return joins_[static_cast<size_t>(index)]; }
  [[nodiscard]] uint32_t stop_pc_of(int32_t join) const;
  /// The innermost that both lie in. None if they are in different calls.
  std::optional<int32_t> common_join(int32_t first, int32_t second);
  bool try_merge(const Path& path, size_t parked_index);
  void open_join(uint32_t pc, bool is_call);
  void arrive(int32_t join, LaneMask lanes);
  void leave(int32_t join, LaneMask lanes);
  void dismiss(int32_t join);
  void continue_without(LaneMask lanes);
  void settle();

  /// Only suspend_all gives it a wait.
  Path running_;
  /// The pc of the running path's join.
  uint32_t stop_pc_ = kNoPc;
  LaneMask live_ = 0;
  /// The other paths; the last runnable one is next.
  std::vector<Path> parked_;
  std::vector<Join> joins_;
  std::vector<int32_t> free_joins_;
};

}  // namespace warpsim
