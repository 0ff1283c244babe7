#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warpsim {

using SignalId = uint32_t;

/// Cycle N starts at N times this.
inline uint64_t wave_period_picoseconds(uint32_t clock_mhz) {
  return static_cast<uint64_t>(std::llround(1e6 / clock_mhz));
}

struct SignalDeclaration {
  /// The modules that it lies in, with dots between them. Those of one scope come together.
  std::string scope;
  std::string name;
  /// Up to 64, or 0 for text.
  uint32_t bits = 0;
};

/// Takes a waveform in order of time. A signal's id is its place among the declarations.
class WaveWriter {
 public:
  virtual ~WaveWriter() = default;

  /// Once, before all else.
  virtual void declare(std::span<const SignalDeclaration> signals) = 0;
  /// The changes that follow are at this time, which is later than the last.
  virtual void advance(uint64_t picoseconds) = 0;
  virtual void write_number(SignalId signal, uint64_t value) = 0;
  /// The signal carries nothing, which a viewer shows as z.
  virtual void write_nothing(SignalId signal) = 0;
  virtual void write_text(SignalId signal, std::string_view text) = 0;
};

}  // namespace warpsim
