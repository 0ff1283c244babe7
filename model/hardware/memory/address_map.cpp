#include "hardware/memory/address_map.h"

#include <bit>
#include <random>
#include <utility>

namespace warpsim {

AddressMap::AddressMap(const DramConfig& dram)
    : group_size_(dram.group_channels != 0 ? dram.group_channels : dram.channels),
      shift_(std::countr_zero(dram.interleave_bytes)),
      piece_shift_(dram.alternate_bytes != 0 ? std::countr_zero(dram.alternate_bytes) : shift_),
      hashed_(dram.hashed) {
  const uint64_t groups = dram.channels / group_size_;
  if (groups == 1) return;
  groups_ = Divisor(groups);
  deal_pages_ = Divisor(groups * kPagesPerDeal);
  // Not std::shuffle, whose order differs between libraries.
  std::mt19937 random(dram.channels);
  for (uint64_t page = 0; page < groups * kPagesPerDeal; ++page) {
    deal_.push_back({static_cast<uint16_t>(page % groups), 0});
    if (hashed_) std::swap(deal_.back(), deal_[random() % deal_.size()]);
  }
  std::vector<uint16_t> dealt(groups);
  for (Place& place : deal_) place.rank = dealt[place.group]++;
}

}  // namespace warpsim
