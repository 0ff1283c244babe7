#include "trace/records.h"

#include <sys/socket.h>
#include <unistd.h>
#include <cerrno>
#include <string>

namespace warpsim {
namespace {

struct RecordHeader {
  uint32_t kind = 0;
  uint32_t bytes = 0;
};

/// Repeats a write or a read until all has moved. False if the other end has gone.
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

Candidate Candidate::from(std::string_view record) {
  Candidate candidate;
  record.copy(reinterpret_cast<char*>(&candidate), sizeof candidate);
  return candidate;
}

bool send_record(int descriptor, RecordKind kind, std::string_view record) {
  const auto put = [descriptor](const char* data, size_t bytes) {
    const ssize_t sent = send(descriptor, data, bytes, MSG_NOSIGNAL);
    return sent < 0 && errno == ENOTSOCK ? write(descriptor, data, bytes) : sent;
  };
  const RecordHeader header{static_cast<uint32_t>(kind), static_cast<uint32_t>(record.size())};
  return move_all(reinterpret_cast<const char*>(&header), sizeof header, put) &&
         move_all(record.data(), record.size(), put);
}

void receive_records(int descriptor, RecordSink& sink) {
  const auto get = [descriptor](char* data, size_t bytes) { return read(descriptor, data, bytes); };
  std::string record;
  for (RecordHeader header; move_all(reinterpret_cast<char*>(&header), sizeof header, get);) {
    record.resize(header.bytes);
    if (!move_all(record.data(), record.size(), get) ||
        !sink.take(static_cast<RecordKind>(header.kind), record))
      break;
  }
}

}  // namespace warpsim
