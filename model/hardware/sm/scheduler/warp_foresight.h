#pragma once

#include <span>
#include <utility>

#include "hardware/sm/scheduler/warp_state.h"

namespace warpsim {

/// Asks the host for what a scheduler's warps are about to use. See HostCache.
class WarpForesight {
 public:
  /// Of a scheduler as a window closes.
  struct Standing {
    /// The others are on the trails of the answers that they wait for.
    WarpMask unblocked = 0;
    WarpMask ready = 0;
    WarpMask blaming = 0;
    /// A running count of instructions.
    uint64_t issued = 0;
  };

  /// For a scheduler that has been idle. It does nothing more until it is next asked for a list.
  void open() { fetches_operands_ = false; }

  void list(std::span<const WarpState> warps, const Standing& standing, HostLines& lines) {
    // Where few instructions get through, most warps that wait for a unit will go on waiting.
    const uint64_t issued = standing.issued - std::exchange(issued_before_, standing.issued);
    const WarpMask stuck = issued < count_of(standing.ready) / 2 ? standing.ready : 0;
    fetches_operands_ = warps.front().registers != nullptr;
    const IssueTally* last_tally = nullptr;
    for (const uint32_t index : Bits(standing.unblocked & ~stuck)) {
      const WarpState& state = warps[index];
      const Program& program = *state.warp.id().launch->program;
      lines.add_lines(&state, WarpState::kBusyLines);
      lines.add(&state.scoreboard.row(0), program.rows_per_warp() * sizeof(Wait));
      if (const IssueTally* tally = &state.grid->instructions[state.warp.pc()];
          std::exchange(last_tally, tally) != tally)
        lines.add_lines(tally, kTallyLines);
      if ((standing.blaming & state.bit()) != 0) lines.add_lines(&state.blame, 1);
      if (!fetches_operands_) continue;
      const auto add = [&](uint32_t row) { lines.add_whole(state.registers[row]); };
      for_each_row(*state.next, add);
      if (state.next + 1 == std::to_address(program.code.end())) continue;
      for (const uint32_t row : state.next[1].record.fresh_rows) add(row);
    }
  }

  static void expect_whole(const WarpState& state) { prefetch_all(&state, sizeof state); }

  /// For a warp that has been scheduled.
  void expect_issue(const WarpState& state) const {
    if (!fetches_operands_) return;
    for (const uint32_t row : state.next->record.fresh_rows)
      prefetch_all(state.registers + row, sizeof(Row));
    if (state.next->record.holds_warp) expect_whole(state);
  }

 private:
  static constexpr size_t kTallyLines = 2;

  bool fetches_operands_ = false;
  uint64_t issued_before_ = 0;
};

}  // namespace warpsim
