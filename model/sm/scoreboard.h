#pragma once

#include <algorithm>
#include <vector>

#include "isa/program.h"
#include "probe/stall.h"

namespace warpsim {

/// A cycle to wait for, with the reason. One integer, so that the later of two is just the larger.
class Wait {
 public:
  /// Stands for a cycle that is not yet known.
  static constexpr Cycle kUnknown = kNever >> 4;

  constexpr Wait() = default;
  constexpr Wait(Cycle cycle, Stall cause) : packed_(cycle << 4 | static_cast<uint8_t>(cause)) {}

  [[nodiscard]] constexpr Cycle cycle() const { return packed_ >> 4; }
  [[nodiscard]] constexpr Stall cause() const { return static_cast<Stall>(packed_ & 15); }
  constexpr bool operator<(const Wait& other) const { return packed_ < other.packed_; }

 private:
  uint64_t packed_ = 0;
};

/// For one warp, when each register's last write lands. Operands are read at issue, so only writes
/// can hold up a later instruction.
class Scoreboard {
 public:
  void reset(const Program& program) {
    rows_.assign(program.rows_per_warp(), Wait{});
    sink_ = program.sink_row();
  }

  /// Until the instruction's sources are ready and its destinations are free.
  [[nodiscard]] Wait wait_of(const Instruction& instruction) const {
    Wait wait;
    const auto include = [&wait, this](uint32_t row) { wait = std::max(wait, rows_[row]); };
    for_each_read(instruction, include);
    for (const uint32_t row : instruction.destinations()) include(row);
    return wait;
  }

  void record(const Instruction& instruction, Wait result) {
    for (const uint32_t row : instruction.destinations()) rows_[row] = result;
    rows_[sink_] = {};
  }

 private:
  std::vector<Wait> rows_;
  uint32_t sink_ = 0;
};

}  // namespace warpsim
