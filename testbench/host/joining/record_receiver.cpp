#include "host/joining/record_receiver.h"

#include <sys/socket.h>
#include <unistd.h>

#include "host/processes/run_socket.h"
#include "support/messages.h"
#include "support/signals_blocked.h"

namespace warpsim {

RecordReceiver::RecordReceiver(const std::filesystem::path& run_folder, ProcessJoiner& joiner)
    : joiner_(joiner), listener_(listen_for_processes(run_folder)) {
  const SignalsBlocked blocked;
  thread_ = std::thread([this] { serve(); });
}

RecordReceiver::~RecordReceiver() {
  // Those that have called are still accepted.
  shutdown(listener_, SHUT_RD);
  thread_.join();
  close(listener_);
}

void RecordReceiver::serve() {
  const auto next_caller = [this] { return accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC); };
  for (int connection = next_caller(); connection >= 0;) {
    std::thread reader([this, connection] { receive(connection); });
    const int next = next_caller();
    // The process has ended, but may have left a child that holds its end.
    shutdown(connection, SHUT_RD);
    reader.join();
    close(connection);
    connection = next;
  }
}

void RecordReceiver::receive(int connection) {
  try {
    if (RecordSink* sink = joiner_.admit(name_of_caller(connection)))
      receive_records(connection, *sink);
  } catch (const std::exception& error) {
    report("error", error.what());
  }
  // A sender that is still there must not wait for room.
  shutdown(connection, SHUT_RDWR);
}

}  // namespace warpsim
