#pragma once

#include <array>
#include <thread>

#include "trace/records.h"

namespace warpsim::cli {

/// A socket that a child process inherits, and a thread that gives what it sends to a sink.
class RecordReceiver {
 public:
  explicit RecordReceiver(RecordSink& sink);
  /// For when the child has ended. Waits for what it sent.
  ~RecordReceiver();
  RecordReceiver(const RecordReceiver&) = delete;
  RecordReceiver& operator=(const RecordReceiver&) = delete;

  [[nodiscard]] int childs_end() const { return ends_[1]; }

 private:
  std::array<int, 2> ends_{};
  std::thread thread_;
};

}  // namespace warpsim::cli
