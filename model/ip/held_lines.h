#pragma once

#include <bitset>
#include <unordered_map>
#include <vector>

#include "hardware/protocol/memory_request.h"

namespace warpsim {

using ByteMask = std::bitset<kLineBytes>;

/// The data of the lines in L2, when the memory is a platform's: copies, and bytes that have been
/// written and are yet to be written back.
class HeldLines {
 public:
  /// Goes up whenever the copies are forgotten.
  using Epoch = uint64_t;

  [[nodiscard]] Epoch epoch() const { return epoch_; }
  void forget_copies() { ++epoch_; }

  /// Gives the whole line, if it has those sectors of it.
  bool read(uint64_t line, SectorMask sectors, LineData& data) const;
  /// Takes sectors that memory was asked for in `asked`.
  void fill(uint64_t line, SectorMask sectors, const LineData& data, Epoch asked);
  /// Puts the line's dirty bytes over what memory gave. False if it has none.
  bool lay_over(uint64_t line, LineData& data) const;
  void write(uint64_t line, const LineData& data, const ByteMask& bytes, bool dirty);

  /// Returns how many it has had since it was last dropped.
  uint32_t count_poll(uint64_t line) { return ++current(line).polls; }

  [[nodiscard]] bool is_dirty(uint64_t line) const;
  /// In order of address.
  [[nodiscard]] std::vector<uint64_t> dirty_lines() const;
  /// Gives the line and its dirty bytes, which are then clean.
  ByteMask clean(uint64_t line, LineData& data);
  void drop(uint64_t line) { lines_.erase(line); }

 private:
  struct Line {
    LineData data{};
    ByteMask dirty;
    /// The bytes that are true, if the epoch is the present one. Dirty ones always are.
    ByteMask copied;
    Epoch epoch = 0;
    uint32_t polls = 0;
  };

  Line& current(uint64_t line);

  std::unordered_map<uint64_t, Line> lines_;
  Epoch epoch_ = 0;
};

void copy_bytes(uint8_t* to, const uint8_t* from, const ByteMask& bytes);

}  // namespace warpsim
