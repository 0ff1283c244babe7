#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace warpsim {

/// Serves threads in the order they came, so that one which unlocks and locks again lets others in.
class FairMutex {
 public:
  void lock() {
    std::unique_lock guard(mutex_);
    const uint64_t ticket = tickets_++;
    turn_.wait(guard, [&] { return serving_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock guard(mutex_);
    ++serving_;
    turn_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turn_;
  uint64_t tickets_ = 0;
  uint64_t serving_ = 0;
};

}  // namespace warpsim
