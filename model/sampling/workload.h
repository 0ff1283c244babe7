#pragma once

#include <array>
#include <span>

#include "execution/chip_contents.h"
#include "execution/launch.h"

namespace warpsim::sampling {

struct BlockWork {
  uint64_t warp_instructions = 0;
  uint64_t longest_warp = 0;
  /// That its global accesses ask for.
  uint64_t sectors = 0;
};

/// What some blocks of a kernel ask of the chip, as their Rehearsal found.
struct Workload {
  /// In the order that they start. They last as long as the rehearsal.
  std::span<const BlockWork> blocks;
  uint32_t blocks_per_sm = 1;
  uint32_t warps_per_block = 1;
  IssueCounts issued;
  /// Different ones, in global memory.
  uint64_t lines = 0;
  uint64_t written_lines = 0;
  uint64_t most_atomics_on_a_line = 0;
  /// See BlockTally.
  double passes_per_instruction = 0;
  double side_share = 0;
  Misses misses{};
};

/// A workload in brief. Those of one kernel whose places lie close take about the same time.
struct Signature {
  /// Mostly the logarithm of the load on each thing that could limit a kernel.
  using Place = std::array<double, 12>;
  /// How the logarithm of the time is expected to follow each, before anything is timed.
  static constexpr Place kUsualSlopes{0.3, 0.3, 0.15, 0.15, 0.1, 0.3, 0.2, 0.1, 0.5, 0.3, 0, 0};

  Place place{};
  /// The place stands for this share of the work.
  double share = 1;

  // By these the counters of one are scaled to another.
  IssueCounts issued;
  uint64_t blocks = 0;
  uint64_t sectors = 0;
  uint64_t longest_warp = 0;
};

/// For blocks that have the chip to themselves, from the first's start to the last's end.
Signature whole_signature(const Workload& workload, uint32_t sms);
/// For blocks in the middle of a large grid. Its place is that of one chipful.
Signature steady_signature(const Workload& workload, uint32_t sms);

}  // namespace warpsim::sampling
