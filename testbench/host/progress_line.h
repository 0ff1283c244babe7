#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace warpsim {

/// Shows how far a launch is, once it has run for a second and only on a terminal. It erases
/// itself.
class ProgressLine {
 public:
  ProgressLine(bool wanted, std::string kernel, uint64_t blocks);
  ~ProgressLine() { erase(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void update(uint64_t blocks_ended);
  /// Until the next update.
  void erase();

 private:
  using Timer = std::chrono::steady_clock;

  bool enabled_;
  bool shown_ = false;
  std::string kernel_;
  uint64_t blocks_;
  Timer::time_point start_ = Timer::now();
  Timer::time_point next_ = start_ + std::chrono::seconds(1);
};

}  // namespace warpsim
