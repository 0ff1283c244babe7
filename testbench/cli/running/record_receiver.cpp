#include "cli/running/record_receiver.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "support/error.h"

namespace warpsim::cli {

RecordReceiver::RecordReceiver(RecordSink& sink) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends_.data()) != 0)
    throw InputError(fmt::format("cannot open a socket for the traces: {}", std::strerror(errno)));
  fcntl(ends_[0], F_SETFD, FD_CLOEXEC);
  // Room for the simulation to go on while a block of the wave is compressed.
  constexpr int kBufferBytes = 1 << 22;
  setsockopt(ends_[1], SOL_SOCKET, SO_SNDBUF, &kBufferBytes, sizeof kBufferBytes);
  thread_ = std::thread([this, &sink] { receive_records(ends_[0], sink); });
}

RecordReceiver::~RecordReceiver() {
  // The program may have left children of its own that still hold the socket.
  shutdown(ends_[1], SHUT_WR);
  thread_.join();
  for (const int end : ends_) close(end);
}

}  // namespace warpsim::cli
