#pragma once

#include <map>

#include "check/kernel/grid_state.h"

namespace warpsim {

/// Checks that threads come to barriers and warp-wide operations together, and orders them there.
///
/// A thread that has exited holds up neither. It is a finding only if it went round one, and on to
/// a store that lies beyond it.
class Convergence {
 public:
  explicit Convergence(CheckedGrid& grid) : grid_(grid) {}

  void start_block(size_t place);
  void note_store(const WarpStep& step);
  /// For a shuffle, vote, __syncwarp or the like.
  void meet(const WarpStep& step);
  void reach_barrier(const WarpStep& step);
  /// For when all of the warp that will come to its barrier has.
  void arrive(size_t place, const Warp& warp);
  void resume(size_t place, const Warp& warp);

 private:
  struct WarpPlaces {
    /// The lanes that have stored, and the pc of each one's last store.
    LaneMask stored = 0;
    Row stores{};
    LaneMask at_barrier = 0;
    uint32_t barrier = 0;
    /// Lanes on other paths, whose meeting has taken place, and the pc at which the first ran it.
    LaneMask owed = 0;
    Row meetings{};
  };
  /// The first thread to come to the __syncthreads that has yet to open.
  struct FirstComer {
    uint32_t pc;
    uint32_t thread;
  };
  struct BlockPlaces {
    std::vector<WarpPlaces> warps;
    std::optional<FirstComer> first;
    bool has_opened = true;
  };

  WarpPlaces& places_of(const WarpStep& step) {
    return blocks_[step.place].warps[step.warp.id().index_in_block];
  }
  void meet_with_mask(const WarpStep& step, LaneMask lanes, LaneMask mask);
  void check_exited(size_t place, uint32_t warp, LaneMask lanes, uint32_t pc,
                    uint32_t waiting_thread);
  bool lies_beyond(uint32_t store, uint32_t pc);
  void report_mask(const WarpStep& step, uint32_t lane,
                   const std::function<std::string()>& message);

  CheckedGrid& grid_;
  std::vector<BlockPlaces> blocks_;
  std::map<std::pair<uint32_t, uint32_t>, bool> beyond_;
  std::optional<bool> may_return_early_;
};

/// As "shuffle" or "barrier".
std::string name_of_meeting(const Instruction& instruction);

}  // namespace warpsim
