#include "sampling/rehearsal.h"

#include <algorithm>

#include "execution/sectors.h"

namespace warpsim::sampling {
namespace {

/// Reports of progress, each after a million instructions, in which warps poll and no block ends.
constexpr uint32_t kMostFruitlessReports = 32;

}  // namespace

Rehearsal::Rehearsal(const Launch& launch, Stage& stage, Cycle now)
    : launch_(launch),
      memory_(stage.memory),
      tpcs_(stage.config.clusters()),
      fetch_bytes_(stage.config.l1.present() ? stage.config.l1.fetch_bytes : 0),
      may_signal_(launch.program->talks_to_system && memory_.shares_with_host()),
      blocks_(launch.blocks()),
      lines_(stage.lines),
      grid_(launch, stage.config.gpu.sms, now, stage.workers, nullptr, this) {
  lines_.clear();
}

bool Rehearsal::run(const ProgressCheck& goes_on) {
  using State = FunctionalGrid::State;
  Progress last;
  uint32_t fruitless = 0;
  const ProgressCheck is_patient = [&](const Progress& progress) {
    const bool waits = progress.blocks_ended == last.blocks_ended &&
                       progress.activity.polls != last.activity.polls;
    fruitless = waits ? fruitless + 1 : 0;
    last = progress;
    interrupted_ = !goes_on(progress);
    return fruitless < kMostFruitlessReports && !interrupted_;
  };
  State state = State::kAdvancing;
  while (state != State::kEnded && state != State::kStuck) state = grid_.run(is_patient);
  if (state == State::kEnded && !grid_.outcome().fault) return true;
  if (!interrupted_) undo();
  return false;
}

bool Rehearsal::before(const LineAccess& access) {
  if (may_signal_ && access.writes &&
      memory_.find(access.region->address)->kind != MemoryKind::kDevice)
    return false;
  LineAccess seen_by_l2 = access;
  if (!access.writes && fetch_bytes_ > kSectorBytes)
    seen_by_l2.words = words_of(widened(sectors_with_any(access.words), fetch_bytes_));
  // The dispatcher deals the first blocks just so, and later ones to whichever SM has room.
  lines_.add(seen_by_l2, low_word(access.block % tpcs_));
  blocks_[access.block].sectors += count_of(sectors_with_any(access.words));
  return true;
}

void Rehearsal::end_block(const BlockTally& tally) {
  blocks_[tally.block].warp_instructions = tally.warp_instructions;
  blocks_[tally.block].longest_warp = tally.longest_warp;
  sum_.turns += tally.turns;
  sum_.side_turns += tally.side_turns;
  sum_.extra_passes += tally.extra_passes;
  sum_.warp_instructions += tally.counts_passes() ? tally.warp_instructions : 0;
}

Workload Rehearsal::workload() const {
  return {.blocks = blocks_,
          .blocks_per_sm = launch_.blocks_per_sm,
          .warps_per_block = launch_.warps_per_block(),
          .issued = {grid_.outcome().warp_instructions, grid_.outcome().thread_instructions},
          .lines = lines_.uses().size(),
          .written_lines = lines_.written_lines(),
          .most_atomics_on_a_line = lines_.most_atomics_on_a_line(),
          .passes_per_instruction = share_of(sum_.extra_passes, sum_.warp_instructions),
          .side_share = share_of(sum_.side_turns, sum_.turns)};
}

}  // namespace warpsim::sampling
