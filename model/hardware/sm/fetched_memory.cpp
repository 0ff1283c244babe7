#include "hardware/sm/fetched_memory.h"

#include <algorithm>

#include "execution/sectors.h"

namespace warpsim {
namespace {

uint64_t next_line_after(uint64_t address) { return (address / kLineBytes + 1) * kLineBytes; }

}  // namespace

const uint8_t* FetchedMemory::read(const MemoryMap& memory, uint64_t address, uint32_t bytes) {
  const Region* region = memory.find(address);
  if (region == nullptr || !region->holds(address, bytes)) return nullptr;
  if (address != run_end_) run_start_ = address;
  run_end_ = address + bytes;
  bytes_.clear();
  for (uint64_t next = address; next < run_end_; next = next_line_after(next)) {
    const uint8_t* first = &line_at(*region, next).bytes[next % kLineBytes];
    bytes_.insert(bytes_.end(), first, first + (std::min(run_end_, next_line_after(next)) - next));
  }
  if (!has_missed()) return bytes_.data();
  // So that a long text takes few rounds, as much again is fetched as has been read of it.
  uint64_t end = std::min(run_end_ + (address - run_start_), region->address + region->bytes);
  if (region->data == nullptr) end = std::min(end, round_up(run_end_, kLeastPageBytes));
  for (uint64_t next = run_end_; next < end; next = next_line_after(next)) line_at(*region, next);
  return nullptr;
}

const LineData& FetchedMemory::line_at(const Region& region, uint64_t address) {
  const uint64_t line = address / kLineBytes * kLineBytes;
  const uint64_t first = std::max(line, region.address);
  const auto [place, is_new] = lines_.try_emplace(first);
  if (is_new) {
    const uint64_t end = std::min(line + kLineBytes, region.address + region.bytes);
    requests_.push_back({.line = line + region.physical_offset,
                         .data = &place->second,
                         .sectors = sectors_between(low_word(first - line), low_word(end - line)),
                         .kind = MemoryRequest::Kind::kCoherent});
  }
  return place->second;
}

}  // namespace warpsim
