#pragma once

#include <sys/types.h>
#include <cstdint>
#include <functional>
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
  kMatches
};

class RecordSink {
 public:
  virtual ~RecordSink() = default;
  /// False once a file could not be written. The run should then stop.
  virtual bool take(RecordKind kind, std::string_view record) = 0;
};

/// Sends records down a socket. Each process of a program has a GPU and a time axis of its own, so
/// only one may send. The others' records are dropped.
class RecordSender final : public RecordSink {
 public:
  /// `claim` is asked once in each process that has a record, and says whether it is the one.
  RecordSender(int socket, std::function<bool()> claim)
      : socket_(socket), claim_(std::move(claim)) {}
  bool take(RecordKind kind, std::string_view record) override;

 private:
  int socket_;
  std::function<bool()> claim_;
  pid_t asked_in_ = 0;
  bool sends_ = false;
};

/// Hands each whole record from the socket to `sink`, until either of them has had enough.
void receive_records(int socket, RecordSink& sink);

}  // namespace warpsim
