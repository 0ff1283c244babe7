#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>

namespace warpsim {

/// Numbered tasks that threads take in turn. The owner opens them, any threads help, and once those
/// have returned the owner closes them.
///
/// A pool orders those steps too, but ThreadSanitizer sees only the order that is stated here. So
/// this must state none between one task and another.
class SharedTasks {
 public:
  SharedTasks(size_t count, const std::function<void(size_t)>& task);

  /// Runs tasks until none is left or one has thrown.
  void help() noexcept;
  /// The owner's part: `first`, which counts as coming before every task, and then as `help`.
  void lead(const std::function<void()>& first) noexcept;
  /// Throws what the earliest task threw, as one thread would have.
  void close();

 private:
  void keep_exception(size_t rank);

  size_t count_;
  const std::function<void(size_t)>& task_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> opened_ = false;
  std::atomic<size_t> returned_ = 0;
  std::mutex exception_mutex_;
  std::exception_ptr exception_;
  size_t exception_rank_ = 0;
};

}  // namespace warpsim
