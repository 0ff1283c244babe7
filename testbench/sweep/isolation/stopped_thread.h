#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpsim::sweep {

/// A traced thread that has stopped on its way into a system call, which can still be changed.
class StoppedThread {
 public:
  explicit StoppedThread(pid_t id);
  ~StoppedThread();
  StoppedThread(const StoppedThread&) = delete;
  StoppedThread& operator=(const StoppedThread&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  /// A process can close itself even to its tracer.
  [[nodiscard]] bool hides_its_memory() const { return hides_its_memory_; }
  [[nodiscard]] uint64_t argument(int index) const;
  /// Fewer bytes if its memory ends sooner.
  [[nodiscard]] std::string read(uint64_t address, size_t bytes) const;
  [[nodiscard]] bool write(uint64_t address, std::string_view bytes) const;
  /// The kernel's path for a descriptor or, for AT_FDCWD, the working folder. Empty if it has none.
  [[nodiscard]] std::string path_of(int descriptor) const;
  [[nodiscard]] std::optional<uint64_t> position_of(int descriptor) const;

  void replace_path(int index, const std::string& path);
  /// The call is not made, and returns this: a negated errno if it fails.
  void answer(int64_t result);
  /// The same, but the descriptor in its first argument moves to `position`.
  void answer_and_seek(int64_t result, uint64_t position);

  /// Hands the changes to the kernel. If there are any, the thread must be stopped again as the
  /// call ends, for `finish`.
  bool apply();
  /// Gives it back the registers that it came with, and the result.
  void finish();

 private:
  pid_t id_;
  int memory_;
  bool hides_its_memory_;
  user_regs_struct original_{};
  user_regs_struct changed_{};
  bool is_changed_ = false;
  /// Paths are put below the stack's top.
  uint64_t free_stack_ = 0;
  std::optional<int> other_call_;
  std::optional<int64_t> answer_;
};

}  // namespace warpsim::sweep
