#include "host/processes/run_socket.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>

#include "support/error.h"

namespace warpsim {
namespace {

/// A new socket, after `call` has bound or connected it; or -1. An address has little room, so the
/// folder is named through a descriptor.
template <class Call>
int socket_at(const std::filesystem::path& run_folder, Call call) {
  const int folder = open(run_folder.c_str(), O_PATH | O_CLOEXEC);
  sockaddr_un address{AF_UNIX, {}};
  fmt::format_to(address.sun_path, "/proc/self/fd/{}/socket", folder);
  const int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool works = call(made, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  const int reason = errno;
  close(folder);
  if (!works) close(made);
  errno = reason;
  return works ? made : -1;
}

}  // namespace

int listen_for_processes(const std::filesystem::path& run_folder) {
  const int listener = socket_at(run_folder, bind);
  if (listener < 0 || listen(listener, SOMAXCONN) != 0)
    throw InputError(fmt::format("cannot open a socket for the traces: {}", std::strerror(errno)));
  return listener;
}

int connect_to_run(const std::filesystem::path& run_folder, const std::string& name) {
  const int connection = socket_at(run_folder, connect);
  if (connection < 0) return -1;
  // Room for the simulation to go on while a block of the wave is compressed.
  constexpr int kBufferBytes = 1 << 22;
  setsockopt(connection, SOL_SOCKET, SO_SNDBUF, &kBufferBytes, sizeof kBufferBytes);
  if (send(connection, name.c_str(), name.size() + 1, MSG_NOSIGNAL) > 0) return connection;
  close(connection);
  return -1;
}

std::string name_of_caller(int connection) {
  std::string name;
  for (char c = 0; read(connection, &c, 1) == 1; name += c) {
    if (c == '\0') return name;
  }
  return "";
}

}  // namespace warpsim
