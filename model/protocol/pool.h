#pragma once

#include <memory>
#include <vector>

namespace warpsim {

/// Recycles objects, which keep their addresses and their old contents.
template <class T>
class Pool {
 public:
  T& take() {
    if (free_.empty()) return *all_.emplace_back(std::make_unique<T>());
    T* object = free_.back();
    free_.pop_back();
    return *object;
  }

  void give_back(T& object) { free_.push_back(&object); }

 private:
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> free_;
};

}  // namespace warpsim
