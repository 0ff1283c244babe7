#include "check/memory/shadow.h"

#include <algorithm>

namespace warpsim {

void Shadow::Page::reshape(uint32_t cell_shift, uint32_t slots) {
  const size_t count = kPageBytes >> cell_shift;
  std::vector<AccessId> cells(count * slots);
  const uint32_t old_slots = slots_;
  const uint32_t cut = cell_shift_ - cell_shift;
  for (uint32_t slot = 0; slot < old_slots; ++slot) {
    for (size_t i = 0; i < count; ++i)
      cells[i * slots + slot] = cells_[(i >> cut) * old_slots + slot];
  }
  cells_ = std::move(cells);
  cell_shift_ = static_cast<uint8_t>(cell_shift);
  slots_ = static_cast<uint8_t>(slots);
}

void Shadow::Page::pack() {
  std::vector<AccessId> runs;
  const size_t stride = slots_;
  for (size_t slot = 0; slot < stride; ++slot) {
    for (size_t i = slot; i < cells_.size();) {
      const AccessId first = cells_[i];
      const uint32_t step = i + stride < cells_.size() && cells_[i + stride] == first + 1 ? 1 : 0;
      uint32_t length = 0;
      for (; i < cells_.size() && cells_[i] == first + length * step &&
             cells_[i] / kWarpSize == first / kWarpSize;
           i += stride)
        ++length;
      runs.insert(runs.end(), {first, 2 * length + step});
    }
  }
  is_packed_ = runs.size() < cells_.size();
  if (is_packed_) cells_ = std::vector(runs.begin(), runs.end());
}

void Shadow::Page::unpack() {
  const size_t stride = slots_;
  std::vector<AccessId> cells((kPageBytes >> cell_shift_) * stride);
  for (size_t run = 0, i = 0; run < cells_.size(); run += 2) {
    for (uint32_t done = 0; done < cells_[run + 1] / 2; ++done, i += stride)
      cells[i] = cells_[run] + done * (cells_[run + 1] % 2);
    if (i >= cells.size()) i = i - cells.size() + 1;
  }
  cells_ = std::move(cells);
  is_packed_ = false;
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
      Page& to = page(offset);
      if (from == nullptr) {
        to.fill(true);
      } else {
        to.written_ = from->page(from_offset).written_;
        to.unwritten_groups_ = from->page(from_offset).unwritten_groups_;
      }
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
  for (Page& page : stretches_[index]) page.fill(starts_written_);
}

void Shadow::renew(Page& page) const {
  page.generation_ = log().generation();
  page.flags.reset();
  page.admit(0);
  page.slots_ = 0;
  page.is_packed_ = false;
  page.reshape(lowest(kPageBytes), 1);
}

size_t Shadow::mark(std::vector<uint8_t>& named) {
  uint8_t* marks = named.data();
  size_t covered = kPageBytes;
  for (std::vector<Page>& stretch : stretches_) {
    covered += 16 * stretch.size();
    for (Page& page : stretch) {
      if (page.generation_ != log().generation()) {
        page.cells_ = std::vector<AccessId>();
        continue;
      }
      if (!page.is_packed_ && page.cell_bytes() < kWordBytes) page.pack();
      for (size_t i = 0; i < page.cells_.size(); i += page.is_packed_ ? 2 : 1)
        marks[page.cells_[i] / kWarpSize] = 1;
      covered += kPageBytes;
    }
  }
  return covered;
}

}  // namespace warpsim
