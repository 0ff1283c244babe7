#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace warpsim {

/// A list of numbers that allocates nothing while it is short, as the edges of most nodes are.
class ShortList {
 public:
  ShortList() = default;
  ShortList(std::initializer_list<uint32_t> values) {
    for (const uint32_t value : values) push_back(value);
  }

  void push_back(uint32_t value) {
    if (size_ == few_.size()) many_.assign(few_.begin(), few_.end());
    if (size_ < few_.size()) {
      few_[size_] = value;
    } else {
      many_.push_back(value);
    }
    ++size_;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const uint32_t* begin() const {
    return size_ <= few_.size() ? few_.data() : many_.data();
  }
  [[nodiscard]] const uint32_t* end() const { return begin() + size_; }
  uint32_t operator[](size_t index) const { return begin()[index]; }

 private:
  uint32_t size_ = 0;
  std::array<uint32_t, 5> few_{};
  /// All of them, once they are more.
  std::vector<uint32_t> many_;
};

}  // namespace warpsim
