#pragma once

#include <functional>
#include <span>
#include <vector>

#include "hardware/engine/host_lines.h"

namespace warpsim {

/// What one clock domain wants in the host's caches.
///
/// A large chip's state is many times those caches, and each module visits its share only once in a
/// window. Waiting for host memory is then half of the run time, unless it is asked for early.
/// Modules only say what they will use. Nothing here changes a result.
class HostCache {
 public:
  /// What no longer stays in the host's caches from one window to the next.
  enum class Spill : uint8_t { kNothing, kRequests, kEverything };

  void set_spill(Spill spill) { spill_ = spill; }
  [[nodiscard]] bool spills_everything() const { return spill_ == Spill::kEverything; }
  [[nodiscard]] bool crowded() const { return spill_ != Spill::kNothing; }

  // These name state that most busy windows use.
  template <class T>
  void keep(const T& object) {
    keep_between(object, object);
  }
  /// The members of one object, from `first` to `last`.
  template <class First, class Last>
  void keep_between(const First& first, const Last& last) {
    fixed_.emplace_back(reinterpret_cast<const std::byte*>(&first),
                        reinterpret_cast<const std::byte*>(&last + 1));
    fixed_lines_ = 0;
  }
  /// Whatever a vector or Ring holds from one window to the next.
  template <class Items>
  void keep_items(const Items& items) {
    foresee([&items](HostLines& lines) { lines.add_items(items); });
  }
  /// `list` is called as a window closes, while what it reads is still at hand.
  void foresee(std::function<void(HostLines&)> list) {
    listers_.push_back(std::move(list));
    fixed_lines_ = 0;
  }

  /// For what this window will use, the most urgent first.
  HostLines soon;

  // The rest are for the engine.
  /// `next` is of the domain that this thread runs next, if that is known. Its lines are fetched
  /// while this one runs.
  void open_window(HostCache* next);
  /// For each tick. The host drops what it is asked for faster than its memory can answer.
  void fetch_some() {
    if (!soon.fetch_some()) ahead_->fetch_some();
  }
  void close_window(bool was_busy);

 private:
  Spill spill_ = Spill::kNothing;
  HostLines* ahead_ = &soon;
  /// For its next window.
  HostLines kept_;
  /// How many of those are of `fixed_`.
  size_t fixed_lines_ = 0;
  std::vector<std::span<const std::byte>> fixed_;
  std::vector<std::function<void(HostLines&)>> listers_;
};

}  // namespace warpsim
