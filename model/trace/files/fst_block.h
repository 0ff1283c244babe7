#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "probe/wave_writer.h"

namespace warpsim::fst {

/// Gathers the changes of a stretch of time, signal by signal, and makes a section of them.
class ChangeBlock {
 public:
  ChangeBlock() = default;
  explicit ChangeBlock(std::span<const SignalDeclaration> signals);

  void advance(uint64_t time);
  void add_number(SignalId id, uint64_t value);
  void add_nothing(SignalId id);
  void add_text(SignalId id, std::string_view text);

  /// Changes and times since the block began.
  [[nodiscard]] size_t size() const { return changes_ + time_count_; }

  /// The section. The next block begins at the time that this one ends.
  std::string take();

 private:
  struct Signal {
    uint32_t bits = 0;
    /// Which of the block's times it last changed at.
    uint32_t changed_at = 0;
    /// 'x' before its first value, 'z' while it carries nothing, and 0 while it has `value`.
    char filler = 'x';
    uint64_t value = 0;
    std::string changes;
  };

  /// Starts a change: the times since the signal's last, above a code of `code_bits` bits.
  void put_step(Signal& signal, uint32_t code_bits, uint32_t code);
  /// Every signal's present value, for a reader that starts at this block.
  [[nodiscard]] std::string snapshot() const;
  void put_changes(std::string& body) const;
  void put_times(std::string& body) const;

  std::vector<Signal> signals_;
  std::string first_values_;
  /// Each as its distance from the one before.
  std::string times_;
  uint32_t time_count_ = 0;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
  size_t changes_ = 0;
};

}  // namespace warpsim::fst
