#pragma once

#include <cstdint>
#include <string_view>

namespace warpsim {

// A program runs in a process of its own, which may crash or be killed. So it writes no trace file
// itself. It sends records to `warpsim run`, which can end each file properly after any of them.

enum class RecordKind : uint8_t {
  kWave,
  kWaveLayout,
  kWaveCaveat,
  kText,
  kTimeline,
  kReport,
  kMatches,
  kCandidate
};

/// Goes before the records of a launch that is traced in case it turns out to be chosen; see
/// TraceSettings::provisional_numbers. Launches that overlap make one stretch.
struct Candidate {
  uint64_t launch = 0;
  /// The number of the stretch's first launch.
  uint64_t stretch = 0;

  static Candidate from(std::string_view record);
  [[nodiscard]] std::string_view record() const {
    return {reinterpret_cast<const char*>(this), sizeof *this};
  }
};

class RecordSink {
 public:
  virtual ~RecordSink() = default;
  /// False once a file could not be written. The run should then stop.
  virtual bool take(RecordKind kind, std::string_view record) = 0;
};

/// To a socket or a file. False if it could not be written.
bool send_record(int descriptor, RecordKind kind, std::string_view record);

/// Hands each whole record from the descriptor to `sink`, until either of them has had enough.
void receive_records(int descriptor, RecordSink& sink);

}  // namespace warpsim
