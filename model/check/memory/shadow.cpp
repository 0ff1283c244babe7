#include "check/memory/shadow.h"

#include <algorithm>

namespace warpsim {

void Shadow::Page::reshape(uint32_t cell_shift, uint32_t slots) {
  const size_t count = kPageBytes >> cell_shift;
  std::vector<AccessId> cells(count * slots + kMostSlots - 1);
  for (uint32_t slot = 0; slot < slots_; ++slot) {
    for (size_t i = 0; i < count; ++i)
      cells[i * slots + slot] = cells_[(i >> (cell_shift_ - cell_shift)) * slots_ + slot];
  }
  cells_ = std::move(cells);
  cell_shift_ = static_cast<uint8_t>(cell_shift);
  slots_ = static_cast<uint8_t>(slots);
}

void Shadow::reset(uint64_t bytes, bool written) {
  bytes_ = bytes;
  starts_written_ = written;
  stretches_.clear();
  stretches_.resize(divide_up(bytes, kStretchBytes));
}

void Shadow::copy_written(uint64_t offset, Shadow* from, uint64_t from_offset, uint64_t bytes) {
  if (from == nullptr) from_offset = offset;
  while (bytes != 0) {
    uint64_t count = kPageBytes;
    if (bytes >= count && (offset | from_offset) % count == 0) {
      auto& written = page(offset).written_;
      from != nullptr ? static_cast<void>(written = from->page(from_offset).written_)
                      : written.fill(UINT16_MAX);
    } else {
      count = std::min({bytes, 16 - offset % 16, 16 - from_offset % 16});
      const uint32_t unwritten =
          from != nullptr
              ? from->page(from_offset).unwritten(from_offset % kPageBytes, low_word(count))
              : 0;
      page(offset).set_unwritten(offset % kPageBytes, low_word(count), unwritten);
    }
    offset += count;
    from_offset += count;
    bytes -= count;
  }
}

void Shadow::make_stretch(size_t index) {
  const uint64_t bytes = std::min(kStretchBytes, bytes_ - index * kStretchBytes);
  stretches_[index].resize(divide_up<uint64_t>(bytes, kPageBytes));
  for (Page& page : stretches_[index]) page.written_.fill(starts_written_ ? UINT16_MAX : 0);
}

void Shadow::renew(Page& page) const {
  page.generation_ = log().generation();
  page.flags.reset();
  page.slots_ = 0;
  page.reshape(lowest(kPageBytes), 1);
}

size_t Shadow::mark(std::vector<bool>& named) const {
  size_t work = 1 + stretches_.size();
  for (const std::vector<Page>& stretch : stretches_) {
    work += stretch.size();
    for (const Page& page : stretch) {
      if (page.generation_ != log().generation()) continue;
      for (const AccessId id : page.cells_) named[id / kWarpSize] = true;
      work += page.cells_.size();
    }
  }
  return work;
}

}  // namespace warpsim
