#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "support/prefetch.h"

namespace warpsim {

/// Recycles objects, which keep their addresses and their old contents.
template <class T>
class Pool {
 public:
  T& take() {
    if (free_.empty()) [[unlikely]]
      grow();
    T* object = free_.back();
    free_.pop_back();
    if (!free_.empty()) prefetch_all(free_.back(), sizeof(T));
    return *object;
  }

  void give_back(T& object) { free_.push_back(&object); }

 private:
  [[gnu::noinline]] void grow() {
    constexpr size_t kMostAtOnce = 64;
    std::vector<T>& batch = batches_.emplace_back(std::min(2 * batches_.size() + 1, kMostAtOnce));
    for (auto object = batch.rbegin(); object != batch.rend(); ++object) give_back(*object);
  }

  std::vector<T*> free_;
  std::vector<std::vector<T>> batches_;
};

}  // namespace warpsim
