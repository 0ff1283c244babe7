#pragma once

#include <algorithm>
#include <span>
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
  [[nodiscard]] constexpr Wait later_by(uint32_t cycles) const {
    Wait later = *this;
    later.packed_ += known() ? uint64_t{cycles} << kCauseBits : 0;
    return later;
  }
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
  /// `rows` are its storage, which the caller keeps. The last is the sink, for which nothing waits.
  void reset(std::span<Wait> rows) {
    std::ranges::fill(rows, Wait{});
    rows_ = rows.data();
  }
  [[nodiscard]] const Wait& row(uint32_t number) const { return rows_[number]; }

  /// Until the instruction's sources are ready and its destinations are free.
  [[nodiscard]] Wait wait_of(const Instruction& instruction, uint32_t guard_cycles) const {
    Wait wait = instruction.record.awaits_few ? Wait{} : wait_for_all(instruction);
    for (const uint32_t row : instruction.record.awaited) wait.include(rows_[row]);
    if (instruction.guard != Guard::kAlways)
      wait.include(rows_[instruction.guard_register].later_by(guard_cycles));
    return wait;
  }

  void record_usual(const IssueRecord& record, Wait result) {
    for (const uint32_t row : record.destinations) rows_[row] = result;
    rows_[record.sink] = {};
  }
  void record(const Instruction& instruction, Wait result) {
    if (!instruction.record.usual) [[unlikely]]
      for_each_destination_row(instruction, [&](uint32_t row) { rows_[row] = result; });
    record_usual(instruction.record, result);
  }

 private:
  [[nodiscard, gnu::noinline]] Wait wait_for_all(const Instruction& instruction) const {
    Wait wait;
    const auto include = [&wait, this](uint32_t row) { wait.include(rows_[row]); };
    for_each_source_row(instruction, include);
    for_each_destination_row(instruction, include);
    return wait;
  }

  Wait* rows_ = nullptr;
};

/// The rows for which a warp's scoreboard has only a forecast, which cannot yet be trusted.
class Forecasts {
 public:
  void clear() { rows_.clear(); }

  void add(const Instruction& instruction) {
    if (instruction.record.holds_warp) rows_.push_back(kEveryRow);
    for_each_destination_row(instruction, [&](uint32_t row) {
      if (row != instruction.record.sink) rows_.push_back(row);
    });
  }

  void confirm(const Instruction& instruction) {
    if (instruction.record.holds_warp) std::erase(rows_, kEveryRow);
    for_each_destination_row(instruction, [this](uint32_t row) { std::erase(rows_, row); });
  }

  [[nodiscard, gnu::noinline]] bool bear_on(const Instruction& instruction) const {
    bool found = false;
    const auto include = [&found, this](uint32_t row) {
      found = found || std::ranges::find(rows_, row) != rows_.end();
    };
    include(kEveryRow);
    for_each_row(instruction, include);
    return found;
  }

 private:
  static constexpr uint32_t kEveryRow = ~0U;

  std::vector<uint32_t> rows_;
};

}  // namespace warpsim
