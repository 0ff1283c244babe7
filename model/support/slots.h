#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace warpsim {

/// An array of `kFew` that moves to the heap when it is given more.
template <class T, size_t kFew>
class Slots {
 public:
  [[nodiscard]] T* data() { return many_.empty() ? few_.data() : many_.data(); }
  [[nodiscard]] const T* data() const { return many_.empty() ? few_.data() : many_.data(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }

  void put(size_t index, T value) {
    if (index >= kFew && many_.empty()) many_.assign(few_.begin(), few_.end());
    if (index >= kFew && index >= many_.size()) many_.resize(index + 1);
    data()[index] = value;
  }

 private:
  std::array<T, kFew> few_{};
  std::vector<T> many_;
};

}  // namespace warpsim
