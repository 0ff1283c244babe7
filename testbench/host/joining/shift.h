#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "support/units.h"

namespace warpsim {

/// What turns a process's cycles and launch numbers into the run's. The sums may wrap round.
struct Shift {
  Cycle cycles = 0;
  uint64_t launches = 0;
};

/// Adds to the number that follows `label`, if that occurs before `limit`.
inline void shift_number(std::string& text, std::string_view label, uint64_t amount,
                         size_t limit = std::string::npos) {
  const size_t at = text.find(label);
  if (at >= limit) return;
  const char* start = text.data() + at + label.size();
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(start, text.data() + text.size(), number);
  if (error == std::errc{})
    text.replace(at + label.size(), static_cast<size_t>(end - start),
                 std::to_string(number + amount));
}

}  // namespace warpsim
