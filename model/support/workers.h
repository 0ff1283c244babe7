#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace warpsim {

/// Fewer than the machine has under taskset, or inside an allocation on a cluster.
uint32_t usable_cores();
/// How many of the process's threads have worked for any Workers.
uint32_t pool_threads();

/// How many host threads a simulation uses. It never changes results.
struct Threads {
  static constexpr uint32_t kMost = 256;

  uint32_t count = 1;
  /// Fewer are used wherever there is too little work to share.
  bool sparing = false;

  /// As many of the process's cores as help.
  static Threads automatic();
};

/// A team of host threads, which starts at its first use. They take no signals, and a process that
/// is forked after that does without them.
class Workers {
 public:
  explicit Workers(Threads threads = {});
  ~Workers();

  [[nodiscard]] const Threads& threads() const { return threads_; }

  /// Calls `task` with each number below `count`, in any order and side by side, and waits for all.
  /// The calling thread runs `first`, and then helps with the rest. If several throw, the caller
  /// gets what one thread would have met first.
  void share(size_t count, const std::function<void(size_t)>& task,
             const std::function<void()>& first = {});

 private:
  class Team;

  Threads threads_;
  std::unique_ptr<Team> team_;
};

}  // namespace warpsim
