#include "support/shared_tasks.h"

#include <tuple>

namespace warpsim {

SharedTasks::SharedTasks(size_t count, const std::function<void(size_t)>& task)
    : count_(count), task_(task) {
  opened_.store(true, std::memory_order_release);
}

void SharedTasks::help() noexcept {
  std::ignore = opened_.load(std::memory_order_acquire);
  const auto take = [this] { return next_.fetch_add(1, std::memory_order_relaxed); };
  for (size_t index = take(); index < count_; index = take()) {
    try {
      task_(index);
    } catch (...) {
      keep_exception(index + 1);
    }
  }
  returned_.fetch_add(1, std::memory_order_release);
}

void SharedTasks::lead(const std::function<void()>& first) noexcept {
  try {
    if (first) first();
  } catch (...) {
    keep_exception(0);
  }
  help();
}

void SharedTasks::close() {
  std::ignore = returned_.load(std::memory_order_acquire);
  if (exception_) std::rethrow_exception(exception_);
}

void SharedTasks::keep_exception(size_t rank) {
  next_.store(count_, std::memory_order_relaxed);
  const std::scoped_lock lock(exception_mutex_);
  if (exception_ && exception_rank_ < rank) return;
  exception_ = std::current_exception();
  exception_rank_ = rank;
}

}  // namespace warpsim
