#include "ip/held_lines.h"

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

ByteMask bytes_in(SectorMask sectors) {
  ByteMask bytes;
  for (const uint32_t sector : Bits(sectors))
    bytes |= ByteMask(first_lanes(kSectorBytes)) << size_t{sector} * kSectorBytes;
  return bytes;
}

}  // namespace

void copy_bytes(uint8_t* to, const uint8_t* from, const ByteMask& bytes) {
  for (size_t i = 0; i < kLineBytes; ++i) {
    if (bytes[i]) to[i] = from[i];
  }
}

HeldLines::Line& HeldLines::current(uint64_t line) {
  Line& held = lines_[line];
  if (std::exchange(held.epoch, epoch_) != epoch_) held.copied.reset();
  return held;
}

bool HeldLines::read(uint64_t line, SectorMask sectors, LineData& data) const {
  const auto found = lines_.find(line);
  if (found == lines_.end()) return false;
  const Line& held = found->second;
  const ByteMask known = held.epoch == epoch_ ? held.dirty | held.copied : held.dirty;
  if ((bytes_in(sectors) & ~known).any()) return false;
  data = held.data;
  return true;
}

void HeldLines::fill(uint64_t line, SectorMask sectors, const LineData& data, Epoch asked) {
  if (asked != epoch_) return;
  Line& held = current(line);
  copy_bytes(held.data.bytes.data(), data.bytes.data(), bytes_in(sectors) & ~held.dirty);
  held.copied |= bytes_in(sectors);
}

bool HeldLines::lay_over(uint64_t line, LineData& data) const {
  if (!is_dirty(line)) return false;
  const Line& held = lines_.at(line);
  copy_bytes(data.bytes.data(), held.data.bytes.data(), held.dirty);
  return true;
}

void HeldLines::write(uint64_t line, const LineData& data, const ByteMask& bytes, bool dirty) {
  Line& held = current(line);
  copy_bytes(held.data.bytes.data(), data.bytes.data(), bytes);
  held.copied |= bytes;
  held.dirty = dirty ? held.dirty | bytes : held.dirty & ~bytes;
}

bool HeldLines::is_dirty(uint64_t line) const {
  const auto found = lines_.find(line);
  return found != lines_.end() && found->second.dirty.any();
}

std::vector<uint64_t> HeldLines::dirty_lines() const {
  std::vector<uint64_t> dirty;
  for (const auto& [line, held] : lines_) {
    if (held.dirty.any()) dirty.push_back(line);
  }
  std::ranges::sort(dirty);
  return dirty;
}

ByteMask HeldLines::clean(uint64_t line, LineData& data) {
  if (!is_dirty(line)) return {};
  Line& held = lines_.at(line);
  data = held.data;
  return std::exchange(held.dirty, {});
}

}  // namespace warpsim
