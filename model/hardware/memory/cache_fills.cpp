#include "hardware/memory/cache_fills.h"

#include <bit>
#include <utility>

#include "execution/sectors.h"

namespace warpsim {

[[gnu::noinline, gnu::flatten]] CacheFills::Line* CacheFills::replace(size_t set, uint64_t tag,
                                                                      bool local) {
  Line* line = tags_.victim(set);
  if (line == nullptr || (places_.is_lacking(*line) && !find_place(*line))) return nullptr;
  if (chooser != nullptr) [[unlikely]]
    line = &chooser->choose(set, *line, tag);
  evict(*line);
  tags_.assign(*line, tag);
  line->local = local;
  return line;
}

CacheFills::Line* CacheFills::replace_unseen(size_t set, uint64_t tag) {
  Line* line = tags_.victim(set);
  if (line == nullptr) return nullptr;
  if (chooser != nullptr) line = &chooser->choose(set, *line, tag);
  tags_.assign(*line, tag);
  tags_.touch(*line);
  return line;
}

bool CacheFills::find_place(Line& line) {
  Line* owner = places_.take(line);
  if (owner == nullptr) return false;
  if (chooser != nullptr) chooser->displace(*owner);
  evict(*owner);
  tags_.forget(*owner);
  return true;
}

void CacheFills::evict(Line& line) {
  if (line.dirty != 0) write_back(line);
  if (on_evict && line.address != CacheTags::kNoAddress) on_evict(line.address);
}

MemoryRequest& CacheFills::start(Line& line, SectorMask sectors, uint64_t id) {
  MemoryRequest& fill = send_down(MemoryRequest::Command::kRead, line, sectors);
  fill.id = id;
  fill.note = &line;
  if (brings_data_ && !line.local) {
    fill.timing_only = false;
    fill.data = &buffers_.take();
  }
  tags_.hold(line);
  line.filling |= sectors;
  ++in_flight_;
  return fill;
}

void CacheFills::finish(const MemoryRequest& fill) {
  Line& line = *static_cast<Line*>(fill.note);
  --in_flight_;
  line.filling = without(line.filling, fill.sectors);
  if (line.filling == 0) tags_.release(line);
  if (fill.data != nullptr) buffers_.give_back(*fill.data);
}

[[gnu::noinline]] void CacheFills::write_back(Line& line) {
  const SectorMask partial = without(line.dirty, line.valid | line.filling);
  if (partial != 0 && config_.partial_ways != 0)
    send_down(MemoryRequest::Command::kRead, line, partial);
  for (SectorMask left = std::exchange(line.dirty, 0); left != 0; ++write_backs) {
    const uint32_t first = lowest(left);
    const auto count = static_cast<uint32_t>(std::countr_one(uint32_t{left} >> first));
    const SectorMask run = sectors_of(uint64_t{first} * kSectorBytes, count * kSectorBytes);
    MemoryRequest& write = send_down(MemoryRequest::Command::kWrite, line, run);
    write.written = run;
    write.mask = words_of(run);
    left = without(left, run);
  }
}

/// With error-correcting DRAM, a sector can only be written whole. The masks of partly written ones
/// are scarce, so when a set has too many, its oldest is completed from DRAM.
[[gnu::noinline]] void CacheFills::merge_oldest_partial_line(size_t set) {
  Line* oldest = partial_line_to_merge(set);
  if (oldest == nullptr) return;
  start(*oldest, without(oldest->dirty, oldest->valid), 0);
  write_back(*oldest);
}

CacheFills::Line* CacheFills::partial_line_to_merge(size_t set) {
  Line* oldest = nullptr;
  uint32_t count = 0;
  for (Line& line : tags_.lines_in(set)) {
    if (without(line.dirty, line.valid) == 0 || line.filling != 0) continue;
    ++count;
    if (oldest == nullptr || tags_.used_before(line, *oldest)) oldest = &line;
  }
  return config_.partial_ways != 0 && count > config_.partial_ways ? oldest : nullptr;
}

MemoryRequest& CacheFills::send_down(MemoryRequest::Command command, const Line& line,
                                     SectorMask sectors) {
  using Kind = MemoryRequest::Kind;
  return outgoing_.push({.line = line.address,
                         .sectors = sectors,
                         .command = command,
                         .kind = line.local ? Kind::kLocal : Kind::kCached,
                         .timing_only = true});
}

}  // namespace warpsim
