#pragma once

#include <vector>

#include "hardware/memory/cache_tags.h"

namespace warpsim {

/// The data array of an L1 that has lent a part of it to shared memory. Every tag stays in use, so
/// a tag needs a place too. Places are taken again in turn, but for those of protected lines.
class DataPlaces {
 public:
  using Line = CacheTags::Line;

  explicit DataPlaces(CacheTags& tags) : tags_(tags), count_(tags.capacity()) {}

  /// Lists for the host the lines that are next to lose their places.
  void foresee(HostLines& lines);
  /// All lines must be clear.
  void reset(size_t count);
  [[nodiscard]] bool is_lacking(const Line& line) const {
    return count_ < tags_.capacity() && !line.has_place;
  }
  /// Gives a place to a line that lacks one. Returns the line that must go for it, which is the
  /// line itself if the place was free, or null if every place is being filled.
  Line* take(Line& line);

 private:
  void limit_protection();

  CacheTags& tags_;
  size_t count_;
  std::vector<Line*> owners_;
  size_t next_ = 0;
  /// Since `foresee`.
  size_t recent_turns_ = 0;
};

}  // namespace warpsim
