#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/units.h"

namespace warpsim::test {

/// A VCD of warpsim's, by cycle. Signals are named from below `warpsim.gpu`.
class WaveReader {
 public:
  /// Throws std::runtime_error if time runs backwards or a signal was not declared.
  explicit WaveReader(const std::string& vcd);

  [[nodiscard]] bool has(const std::string& signal) const { return codes_.contains(signal); }
  /// Numbers are in decimal, and "z" stands for nothing.
  [[nodiscard]] std::string text(const std::string& signal, Cycle cycle) const;
  /// Empty while the signal carries nothing.
  [[nodiscard]] std::optional<uint64_t> number(const std::string& signal, Cycle cycle) const;
  /// The cycles in which it takes on that value.
  [[nodiscard]] std::vector<Cycle> cycles_of(const std::string& signal,
                                             const std::string& value) const;
  /// Each value that it takes on, in turn.
  [[nodiscard]] std::vector<std::string> values(const std::string& signal) const;

  [[nodiscard]] Cycle first_cycle() const { return times_.begin()->first; }
  [[nodiscard]] Cycle last_cycle() const { return times_.rbegin()->first; }
  [[nodiscard]] uint64_t picoseconds_of(Cycle cycle) const { return times_.at(cycle); }

  bool operator==(const WaveReader& other) const;

 private:
  /// By time.
  using Changes = std::map<uint64_t, std::string>;

  void read_declarations(std::istream& words);
  void read_changes(std::istream& words);
  [[nodiscard]] const Changes& changes_of(const std::string& signal) const {
    return changes_.at(codes_.at(signal));
  }

  std::map<std::string, std::string> codes_;
  std::map<std::string, Changes> changes_;
  std::map<Cycle, uint64_t> times_;
};

}  // namespace warpsim::test
