#include "hardware/engine/sort_keys.h"

#include <algorithm>
#include <numeric>

namespace warpsim {
namespace {

constexpr size_t kFewKeys = 16;
constexpr size_t kMostCyclesPerKey = 16;

void sort_by_insertion(std::span<SortKey> keys) {
  for (size_t next = 1; next < keys.size(); ++next) {
    for (size_t i = next; i != 0 && keys[i].order < keys[i - 1].order; --i)
      std::swap(keys[i], keys[i - 1]);
  }
}

}  // namespace

std::pmr::vector<SortKey> sorted_keys(std::span<const uint64_t> orders, uint32_t rank_bits,
                                      std::pmr::memory_resource& scratch) {
  std::pmr::vector<SortKey> keys(orders.size(), &scratch);
  const auto [least, most] = std::ranges::minmax(orders);
  const uint64_t first = least >> rank_bits;
  const size_t cycles = (most >> rank_bits) - first + 1;
  if (orders.size() <= kFewKeys || cycles > kMostCyclesPerKey * orders.size()) {
    for (size_t i = 0; i < orders.size(); ++i) keys[i] = {orders[i], i};
    std::ranges::sort(keys, {}, [](const SortKey& key) { return std::pair(key.order, key.place); });
    return keys;
  }
  // Dealing them out by cycle leaves little for insertion to do.
  std::pmr::vector<uint32_t> starts(cycles + 1, &scratch);
  for (const uint64_t order : orders) ++starts[(order >> rank_bits) - first + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (size_t i = 0; i < orders.size(); ++i)
    keys[starts[(orders[i] >> rank_bits) - first]++] = {orders[i], i};
  sort_by_insertion(keys);
  return keys;
}

}  // namespace warpsim
