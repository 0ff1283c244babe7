#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

#include "host/runner.h"
#include "system/fair_mutex.h"

namespace warpsim {

/// Decides when a program's device runs, and keeps the host's simulated time.
///
/// The device runs on the thread that waits for it or asks after it, and time stands still for a
/// host function, so that runs repeat. If the host leaves work pending for long, a thread of its
/// own runs the device anyway. Wherever that may have decided something, the Runner is told.
///
/// Every call needs the mutex. Those that wait let other threads have it meanwhile.
class Pacemaker {
 public:
  /// Runs a task of one of its own threads, and ends the program if that throws.
  using Guard = std::function<void(const std::function<void()>&)>;

  /// It must never be destroyed, since its threads do not end.
  Pacemaker(Runner& runner, FairMutex& mutex, Guard guard);

  /// Returns the host's time afterwards.
  Cycle spend(Cycle cycles) { return host_cycle_ += cycles; }
  /// For the end of each call. If the host is far ahead of the device, it waits.
  void end_call();

  void wait(const CommandPtr& command);
  /// For all that has been submitted.
  void wait_for_all();
  /// For that, and for all that other threads submit meanwhile.
  void wait_until_idle();
  /// Lets a little time pass, and says whether the command has then ended.
  bool query(const CommandPtr& command);
  /// Runs what is pending, but for host functions, whose data may be gone.
  void wait_at_exit();
  /// For the child, which has none of the threads and must not repeat its parent's work.
  void note_fork();

  /// Whether the host has waited for so long that it must know of this end. Unlike
  /// DeviceCommand::ended(), that is the same in every run.
  [[nodiscard]] bool knows_of(Cycle end) const { return end <= known_cycle_; }
  [[nodiscard]] bool knows_all() const {
    return graph().pending() == 0 && knows_of(graph().latest_end());
  }
  [[nodiscard]] static bool in_host_function();

 private:
  using Timer = std::chrono::steady_clock;
  using Condition = std::function<bool()>;

  /// All that a fork loses.
  struct Helpers {
    std::condition_variable_any news;
    bool watches = false;
    bool calls_back = false;
    /// The first is running, since `called`.
    std::deque<CommandPtr> host_functions;
    Timer::time_point called;
    /// What each thread that is blocked waits for.
    std::list<const Condition*> waits;
  };

  [[nodiscard]] const CommandGraph& graph() const { return queue_.graph(); }
  void block_until(const Condition& done);
  bool step_or_hold(Cycle limit);
  void learn_of(Cycle end);
  void start(void (Pacemaker::*work)());
  void watch();
  void run_unprompted();
  void call_back();
  bool host_is_stuck(uint64_t mark);

  Runner& runner_;
  CommandQueue& queue_;
  FairMutex& mutex_;
  Guard guard_;
  std::unique_ptr<Helpers> helpers_ = std::make_unique<Helpers>();

  Cycle host_cycle_ = 0;
  Cycle known_cycle_ = 0;
  /// Spent on queries since the host last submitted or waited.
  Cycle polled_cycles_ = 0;
  /// How far the device has run unprompted.
  Cycle unprompted_cycle_ = 0;
  /// All calls, and those that submitted work or ran the device.
  uint64_t calls_ = 0;
  uint64_t prompts_ = 0;
  uint64_t submitted_ = 0;
  std::thread::id submitter_;
  std::chrono::microseconds patience_;
  /// Commands from before this one are the parent's, and host functions from before this are
  /// dropped.
  uint64_t inherited_ = 0;
  uint64_t forsaken_ = 0;
  /// What the queue last asked about, with the count of commands, and since when.
  std::pair<uint64_t, uint64_t> livelock_{kNever, 0};
  /// The same, when no other thread was left.
  std::optional<std::pair<uint64_t, uint64_t>> alone_in_;
  Timer::time_point livelocked_since_;
};

}  // namespace warpsim
