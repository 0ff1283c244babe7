#include "cudart/managed_advice.h"

#include "support/units.h"

namespace warpsim::cudart {

void ManagedAdvice::change(uint64_t address, uint64_t bytes,
                           const std::function<void(Page&)>& edit) {
  const auto split_at = [this](uint64_t boundary) {
    return runs_.try_emplace(boundary, std::prev(runs_.upper_bound(boundary))->second).first;
  };
  const auto end = split_at(round_up(address + bytes, kPageBytes));
  for (auto run = split_at(address / kPageBytes * kPageBytes); run != end; ++run) edit(run->second);
}

ManagedAdvice::Page ManagedAdvice::common(uint64_t address, uint64_t bytes) const {
  const auto keep_if_same = [](cudaMemLocation& kept, cudaMemLocation other) {
    if (kept.type != other.type || kept.id != other.id) kept = {};
  };
  auto run = std::prev(runs_.upper_bound(address));
  Page all = run->second;
  for (; run != runs_.end() && run->first < address + bytes; ++run) {
    const Page& page = run->second;
    all.read_mostly = all.read_mostly && page.read_mostly;
    all.accessed_by_device = all.accessed_by_device && page.accessed_by_device;
    all.accessed_by_host = all.accessed_by_host && page.accessed_by_host;
    keep_if_same(all.preferred, page.preferred);
    keep_if_same(all.prefetched, page.prefetched);
  }
  return all;
}

}  // namespace warpsim::cudart
