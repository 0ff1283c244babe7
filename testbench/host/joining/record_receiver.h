#pragma once

#include <filesystem>
#include <thread>

#include "host/joining/process_joiner.h"

namespace warpsim {

/// Listens on a run's socket, and gives the joiner what each process sends. One calls only when the
/// one before it has ended.
class RecordReceiver {
 public:
  /// Throws InputError.
  RecordReceiver(const std::filesystem::path& run_folder, ProcessJoiner& joiner);
  /// For when the processes have ended. Waits for what they sent.
  ~RecordReceiver();
  RecordReceiver(const RecordReceiver&) = delete;
  RecordReceiver& operator=(const RecordReceiver&) = delete;

 private:
  void serve();
  void receive(int connection);

  ProcessJoiner& joiner_;
  int listener_;
  std::thread thread_;
};

}  // namespace warpsim
