#pragma once

#include <algorithm>
#include <vector>

#include "isa/program.h"
#include "probe/stall.h"

namespace warpsim {

/// A cycle to wait for, with the reason. One integer, so that the later of two is just the larger.
class Wait {
 public:
  static constexpr uint32_t kCauseBits = 8;
  /// Stands for a cycle that is not yet known.
  static constexpr Cycle kUnknown = kNever >> kCauseBits;

  constexpr Wait() = default;
  constexpr Wait(Cycle cycle, Stall cause)
      : packed_(cycle << kCauseBits | static_cast<uint8_t>(cause)) {}

  [[nodiscard]] constexpr Cycle cycle() const { return packed_ >> kCauseBits; }
  [[nodiscard]] constexpr Stall cause() const { return static_cast<Stall>(packed_); }
  [[nodiscard]] constexpr bool known() const { return packed_ < kUnknown << kCauseBits; }
  /// Becomes the later of the two.
  constexpr void include(Wait other) {
    packed_ = other.packed_ > packed_ ? other.packed_ : packed_;
  }

 private:
  uint64_t packed_ = 0;
};

/// For one warp, when each register's last write lands. Operands are read at issue, so only writes
/// can hold up a later instruction.
class Scoreboard {
 public:
  /// The last row is the sink, for which nothing waits.
  void reset(size_t rows) {
    rows_.assign(rows, Wait{});
    forecasts_.clear();
  }
  [[nodiscard]] const std::vector<Wait>& rows() const { return rows_; }

  /// Until the instruction's sources are ready and its destinations are free.
  [[nodiscard]] Wait wait_of(const Instruction& instruction, uint32_t guard_cycles) const {
    Wait wait = instruction.record.awaits_few ? Wait{} : wait_for_all(instruction);
    for (const uint32_t row : instruction.record.awaited) wait.include(rows_[row]);
    if (instruction.guard != Guard::kAlways) {
      const Wait guard = rows_[instruction.guard_register];
      wait.include({std::min(guard.cycle() + guard_cycles, Wait::kUnknown), guard.cause()});
    }
    return wait;
  }

  void record(const Instruction& instruction, Wait result) {
    for (const uint32_t row : instruction.record.destinations) rows_[row] = result;
    if (!instruction.record.usual) [[unlikely]]
      for_each_destination_row(instruction, [&](uint32_t row) { rows_[row] = result; });
    rows_.back() = {};
  }

  /// What is recorded of the instruction is only a forecast, until it is confirmed.
  void mark_forecast(const Instruction& instruction) {
    if (instruction.record.holds_warp) forecasts_.push_back(kEveryRow);
    for_each_destination_row(instruction, [this](uint32_t row) {
      if (row + 1 != rows_.size()) forecasts_.push_back(row);
    });
  }

  void confirm(const Instruction& instruction) {
    if (instruction.record.holds_warp) std::erase(forecasts_, kEveryRow);
    for_each_destination_row(instruction, [this](uint32_t row) { std::erase(forecasts_, row); });
  }

  /// Whether wait_of() rests on a forecast, and so cannot yet be trusted.
  [[nodiscard]] bool unconfirmed(const Instruction& instruction) const {
    return !forecasts_.empty() && uses_forecast(instruction);
  }

 private:
  static constexpr uint32_t kEveryRow = ~0U;

  [[nodiscard, gnu::noinline]] Wait wait_for_all(const Instruction& instruction) const {
    Wait wait;
    const auto include = [&wait, this](uint32_t row) { wait.include(rows_[row]); };
    for_each_source_row(instruction, include);
    for_each_destination_row(instruction, include);
    return wait;
  }

  [[nodiscard, gnu::noinline]] bool uses_forecast(const Instruction& instruction) const {
    bool found = false;
    const auto include = [&found, this](uint32_t row) {
      found = found || std::ranges::find(forecasts_, row) != forecasts_.end();
    };
    include(kEveryRow);
    for_each_row(instruction, include);
    return found;
  }

  std::vector<Wait> rows_;
  std::vector<uint32_t> forecasts_;
};

}  // namespace warpsim
