#include "execution/range_allocator.h"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

namespace warpsim::test {
namespace {

TEST(RangeAllocator, GivesWhatASearchFromTheBottomWould) {
  constexpr uint64_t kFirst = 1000;
  std::string bytes(2000, '-');
  RangeAllocator allocator(kFirst, bytes.size());
  std::vector<std::pair<size_t, size_t>> live;
  std::mt19937 random(1);
  for (int step = 0; step < 20000; ++step) {
    if (live.empty() || random() % 9 < 5) {
      const size_t size = 1 + random() % 40;
      const size_t lowest = bytes.find(std::string(size, '-'));
      ASSERT_EQ(allocator.allocate(size),
                lowest == std::string::npos ? std::nullopt : std::optional(kFirst + lowest));
      if (lowest == std::string::npos) continue;
      bytes.replace(lowest, size, size, 'x');
      live.emplace_back(lowest, size);
    } else {
      std::swap(live[random() % live.size()], live.back());
      const auto [offset, size] = live.back();
      live.pop_back();
      ASSERT_TRUE(allocator.release(kFirst + offset));
      ASSERT_FALSE(allocator.release(kFirst + offset));
      bytes.replace(offset, size, size, '-');
    }
  }
}

}  // namespace
}  // namespace warpsim::test
