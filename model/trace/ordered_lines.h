#pragma once

#include <algorithm>
#include <string>
#include <vector>
#include "support/units.h"

namespace warpsim {

/// Puts text from SMs that run ahead of each other in order of cycle, and then of SM.
class OrderedLines {
 public:
  /// The caller appends its text to the result.
  std::string& add(Cycle cycle, uint32_t sm) {
    lines_.push_back({cycle, sm, text_.size()});
    return text_;
  }

  /// Removes and returns all that is dated before `cycle`.
  std::string take_before(Cycle cycle) {
    for (size_t i = 0; i < lines_.size(); ++i)
      lines_[i].bytes =
          (i + 1 < lines_.size() ? lines_[i + 1].first : text_.size()) - lines_[i].first;
    std::stable_sort(lines_.begin(), lines_.end(), [](const Line& a, const Line& b) {
      return std::pair(a.cycle, a.sm) < std::pair(b.cycle, b.sm);
    });
    std::string due;
    OrderedLines later;
    for (const Line& line : lines_)
      (line.cycle < cycle ? due : later.add(line.cycle, line.sm))
          .append(text_, line.first, line.bytes);
    *this = std::move(later);
    return due;
  }

 private:
  struct Line {
    Cycle cycle = 0;
    uint32_t sm = 0;
    size_t first = 0;
    size_t bytes = 0;
  };

  std::vector<Line> lines_;
  std::string text_;
};

}  // namespace warpsim
