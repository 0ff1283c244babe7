#pragma once

#include <array>
#include <csignal>

namespace warpsim {

/// While one exists, Ctrl-C and its like stop a launch rather than the process, so that what
/// the launch has done can still be saved. A signal that the program handles itself is left to it.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The signal that came, or 0.
  static int caught();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};

  std::array<bool, kSignals.size()> taken_{};
};

}  // namespace warpsim
