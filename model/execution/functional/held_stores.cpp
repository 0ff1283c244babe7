#include "execution/functional/held_stores.h"

#include <algorithm>
#include <functional>

namespace warpsim {
namespace {

constexpr size_t kMostHeldStores = size_t{1} << 18;

uint64_t address_of(const ResolvedAccess& access, uint32_t lane) {
  return access.consecutive ? (*access.consecutive)[lane] : access.addresses[lane];
}

Footprint::Stretch stretch_of(const ResolvedAccess& access, uint32_t bytes) {
  const auto last_lane = static_cast<uint32_t>(std::bit_width(access.global)) - 1;
  uint64_t first = address_of(access, lowest(access.global));
  uint64_t last = address_of(access, last_lane);
  for_each_lane(access.consecutive ? 0 : access.global, [&](uint32_t lane) {
    first = std::min(first, access.addresses[lane]);
    last = std::max(last, access.addresses[lane]);
  });
  return {access.region, access.region->at(first), access.region->at(last) + bytes};
}

}  // namespace

void Footprint::add(const Stretch& stretch) {
  const auto known = std::ranges::find(stretches_, stretch.region, &Stretch::region);
  if (known == stretches_.end()) {
    stretches_.push_back(stretch);
    return;
  }
  known->first = std::min(known->first, stretch.first);
  known->end = std::max(known->end, stretch.end);
}

void Footprint::add(const Footprint& other) {
  for (const Stretch& stretch : other.stretches_) add(stretch);
}

bool Footprint::overlaps(const Stretch& stretch) const {
  return std::ranges::any_of(stretches_, [&stretch](const Stretch& own) {
    return std::less()(own.first, stretch.end) && std::less()(stretch.first, own.end);
  });
}

bool Footprint::overlaps(const Footprint& other) const {
  return std::ranges::any_of(other.stretches_,
                             [this](const Stretch& stretch) { return overlaps(stretch); });
}

void HeldStores::clear() {
  read_.clear();
  written_.clear();
  stores_.clear();
  data_.clear();
}

bool HeldStores::access(const Launch& launch, const Instruction& instruction,
                        const Operands& operands, const ResolvedAccess& access) {
  const Opcode opcode = instruction.operation.opcode;
  if (opcode == Opcode::kAtomic || access.region == nullptr) return false;
  const Footprint::Stretch stretch = stretch_of(access, instruction.access.bytes());
  if (only_reads(opcode)) {
    access_global(launch, instruction, operands, access);
    return note_read(stretch);
  }
  written_.add(stretch);
  hold(instruction, operands, access);
  return stores_.size() < kMostHeldStores;
}

bool HeldStores::note_read(const Footprint::Stretch& stretch) {
  read_.add(stretch);
  return !written_.overlaps(stretch);
}

void HeldStores::hold(const Instruction& instruction, const Operands& operands,
                      const ResolvedAccess& access) {
  const size_t bytes = instruction.access.bytes();
  data_.resize(data_.size() + count_of(access.global) * bytes);
  uint8_t* data = &data_[data_.size() - count_of(access.global) * bytes];
  if (access.consecutive && access.global == kAllLanes) {
    stores_.push_back({access.region->at(access.consecutive->origin), sizeof(Row)});
    store_consecutive(operands, kAllLanes, data);
    return;
  }
  for (const uint32_t lane : Bits(access.global))
    stores_.push_back({access.region->at(address_of(access, lane)), bytes});
  store_lanes(instruction.access, operands, access.global, [&](uint32_t lane) {
    return data + count_of(access.global & first_lanes(lane)) * bytes;
  });
}

void HeldStores::commit() const {
  const uint8_t* data = data_.data();
  for (const Store& store : stores_) {
    std::memcpy(store.to, data, store.bytes);
    data += store.bytes;
  }
}

}  // namespace warpsim
