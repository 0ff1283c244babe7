#include "trace/records.h"

#include <sys/socket.h>
#include <unistd.h>
#include <cerrno>
#include <string>
#include <utility>

namespace warpsim {
namespace {

struct RecordHeader {
  uint32_t kind = 0;
  uint32_t bytes = 0;
};

/// Repeats send or recv until all has moved. False if the other end has gone.
template <class Byte, class Call>
bool move_all(Byte* data, size_t bytes, Call call) {
  while (bytes != 0) {
    const ssize_t moved = call(data, bytes);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    data += moved;
    bytes -= static_cast<size_t>(moved);
  }
  return true;
}

}  // namespace

bool RecordSender::take(RecordKind kind, std::string_view record) {
  if (const pid_t process = getpid(); std::exchange(asked_in_, process) != process)
    sends_ = claim_();
  if (!sends_) return true;
  const auto put = [this](const char* data, size_t bytes) {
    return send(socket_, data, bytes, MSG_NOSIGNAL);
  };
  const RecordHeader header{static_cast<uint32_t>(kind), static_cast<uint32_t>(record.size())};
  return move_all(reinterpret_cast<const char*>(&header), sizeof header, put) &&
         move_all(record.data(), record.size(), put);
}

void receive_records(int socket, RecordSink& sink) {
  const auto get = [socket](char* data, size_t bytes) { return recv(socket, data, bytes, 0); };
  std::string record;
  for (RecordHeader header; move_all(reinterpret_cast<char*>(&header), sizeof header, get);) {
    record.resize(header.bytes);
    if (!move_all(record.data(), record.size(), get) ||
        !sink.take(static_cast<RecordKind>(header.kind), record))
      break;
  }
  // A sender that is still there must not wait for room.
  shutdown(socket, SHUT_RDWR);
}

}  // namespace warpsim
