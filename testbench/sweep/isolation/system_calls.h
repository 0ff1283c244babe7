#pragma once

#include <cstdint>
#include <span>

namespace warpsim::sweep {

/// A system call that reads or changes the file tree, and which of its arguments are which.
struct FileCall {
  enum class Kind : uint8_t {
    kOpen,
    /// Its flags are the first member of a structure.
    kOpenHow,
    kCreat,
    kLook,
    kExecute,
    /// Sets permissions, an owner, times or attributes.
    kChange,
    kTruncate,
    kMake,
    kUnlink,
    kRemoveFolder,
    kRename,
    kLink,
    kList,
    kWorkingFolder,
    /// It would get round the others. Programs do without it, as on an older kernel.
    kWithheld
  };
  static constexpr int kNone = -1;

  /// A relative path starts at the descriptor, or without one at the working folder.
  struct PathArguments {
    int descriptor = kNone;
    int text = kNone;
  };

  int64_t number;
  Kind kind;
  PathArguments path{};
  int flags = kNone;
  /// Whether a link at the end of the path is followed, if no flag says otherwise.
  bool follows = true;
  PathArguments second_path{};
};

std::span<const FileCall> file_calls();

/// What a stop's event message holds in place of an index, for a call of another instruction set.
inline constexpr uint16_t kForeignCall = UINT16_MAX;

/// From now on, this process and its children stop for their tracer at each of those calls, with
/// its index as the event's message. False if the system does not allow that.
bool stop_at_file_calls();

}  // namespace warpsim::sweep
