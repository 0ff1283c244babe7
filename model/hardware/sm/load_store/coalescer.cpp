#include "hardware/sm/load_store/coalescer.h"

#include <algorithm>

namespace warpsim {
namespace {

constexpr uint32_t kHalfWarp = kWarpSize / 2;

/// As rows, which vector instructions compare twice as fast.
struct SplitAddresses {
  Row low;
  Row high;

  uint64_t operator[](uint32_t lane) const { return join_words(low[lane], high[lane]); }
};

/// The lanes that share a segment with the lowest of them, sorted by sector.
struct Segment {
  uint64_t address;
  LaneMask lanes = 0;
  std::array<LaneMask, kSectorsPerLine> by_sector{};

  Segment(const SplitAddresses& addresses, LaneMask candidates, uint32_t bytes)
      : address(addresses[lowest(candidates)] & ~uint64_t{bytes - 1}) {
    const auto with_any = [&addresses, this](uint32_t bits) {
      return lanes_where(
          [&](uint32_t lane) { return ((addresses.low[lane] ^ low_word(address)) & bits) != 0; });
    };
    lanes = candidates & lanes_where([&](uint32_t lane) {
              return (((addresses.low[lane] ^ low_word(address)) & ~(bytes - 1)) |
                      (addresses.high[lane] ^ high_word(address))) == 0;
            });
    if (std::has_single_bit(lanes)) {
      by_sector[(addresses[lowest(lanes)] - address) / kSectorBytes] = lanes;
      return;
    }
    const LaneMask odd = with_any(kSectorBytes);
    const LaneMask upper = with_any(kLineBytes / 2);
    by_sector = {lanes & ~upper & ~odd, lanes & ~upper & odd, lanes & upper & ~odd,
                 lanes & upper & odd};
  }

  Segment(ConsecutiveWords addresses, LaneMask candidates, uint32_t bytes)
      : address(addresses[lowest(candidates)] & ~uint64_t{bytes - 1}) {
    // The segment may start before lane 0, so the masks are made a warp too high.
    const uint64_t first_word = (address + kLineBytes - addresses.origin) / kWordBytes;
    for (uint32_t i = 0; i < bytes / kSectorBytes; ++i) {
      const uint64_t sector = uint64_t{first_lanes(kWordsPerSector)} << i * kWordsPerSector;
      lanes |= by_sector[i] = candidates & high_word(sector << first_word);
    }
  }

  [[nodiscard]] LaneMask lanes_in(uint32_t first_sector, uint32_t sectors) const {
    LaneMask found = 0;
    for (uint32_t i = 0; i < sectors; ++i) found |= by_sector[first_sector + i];
    return found;
  }
};

}  // namespace

template <class Addresses>
std::span<const Transaction> Coalescer::apply_rule(const Addresses& addresses, LaneMask lanes,
                                                   uint32_t word_bytes, bool whole_lines) {
  count_ = 0;
  const uint32_t group =
      rule_ >= CoalescingRule::kLines ? std::min(kWarpSize, kLineBytes / word_bytes) : kHalfWarp;
  for (uint32_t first = 0; first < kWarpSize; first += group) {
    const LaneMask part = lanes & first_lanes(group) << first;
    if (part == 0) continue;
    switch (rule_) {
      case CoalescingRule::kInOrder:
        in_order(addresses, part, word_bytes);
        break;
      case CoalescingRule::kSegments:
        segments(addresses, part, word_bytes);
        break;
      case CoalescingRule::kLines:
        lines(addresses, part, whole_lines);
        break;
      case CoalescingRule::kSectors:
        sectors(addresses, part);
        break;
    }
  }
  return {found_.data(), count_};
}

/// Thread k must touch word k of an aligned segment, or every thread goes alone.
template <class Addresses>
void Coalescer::in_order(const Addresses& addresses, LaneMask lanes, uint32_t word_bytes) {
  const uint32_t bytes = std::min(kHalfWarp * word_bytes, kLineBytes);
  const auto start_of = [&](uint32_t lane) {
    return addresses[lane] - uint64_t{lane % kHalfWarp} * word_bytes;
  };
  const uint64_t start = start_of(lowest(lanes));
  bool coalesces = word_bytes >= kWordBytes && start % bytes == 0;
  for (const uint32_t lane : Bits(lanes)) coalesces = coalesces && start_of(lane) == start;
  if (coalesces) {
    // Words of 16 bytes fill two segments.
    const LaneMask in_first = lanes & first_lanes(bytes / word_bytes) * 0x10001;
    if (in_first != 0) add(start, bytes, in_first);
    if (in_first != lanes) add(start + bytes, bytes, lanes & ~in_first);
    return;
  }
  for (const uint32_t lane : Bits(lanes))
    add(addresses[lane] / kSectorBytes * kSectorBytes, kSectorBytes, lane_bit(lane));
}

/// One transaction for each segment touched, halved while one half serves all of its lanes.
template <class Addresses>
void Coalescer::segments(const Addresses& addresses, LaneMask lanes, uint32_t word_bytes) {
  const uint32_t bytes = std::min(kSectorBytes * word_bytes, kLineBytes);
  while (lanes != 0) {
    const Segment segment(addresses, lanes, bytes);
    uint32_t first = 0;
    uint32_t sectors = bytes / kSectorBytes;
    for (; sectors > 1; sectors /= 2) {
      const LaneMask lower = segment.lanes_in(first, sectors / 2);
      if (lower != 0 && lower != segment.lanes) break;
      if (lower == 0) first += sectors / 2;
    }
    add(segment.address + uint64_t{first} * kSectorBytes, sectors * kSectorBytes, segment.lanes);
    lanes &= ~segment.lanes;
  }
}

/// One transaction for each line touched, or past L1 for each run of sectors touched.
template <class Addresses>
void Coalescer::lines(const Addresses& addresses, LaneMask lanes, bool whole_lines) {
  while (lanes != 0) {
    const Segment line(addresses, lanes, kLineBytes);
    lanes &= ~line.lanes;
    if (whole_lines) {
      add(line.address, kLineBytes, line.lanes);
      continue;
    }
    for (uint32_t first = 0, end = 0; first < kSectorsPerLine; first = ++end) {
      while (end < kSectorsPerLine && line.by_sector[end] != 0) ++end;
      if (end == first) continue;
      add(line.address + uint64_t{first} * kSectorBytes, (end - first) * kSectorBytes,
          line.lanes_in(first, end - first));
    }
  }
}

/// One transaction for each line touched, which names the sectors that it wants.
template <class Addresses>
void Coalescer::sectors(const Addresses& addresses, LaneMask lanes) {
  while (lanes != 0) {
    const Segment line(addresses, lanes, kLineBytes);
    lanes &= ~line.lanes;
    uint32_t touched = 0;
    for (uint32_t i = 0; i < kSectorsPerLine; ++i) touched |= line.by_sector[i] != 0 ? 1U << i : 0;
    found_[count_++] = {line.address, line.lanes, static_cast<SectorMask>(touched)};
  }
}

WARPSIM_VECTORISED std::span<const Transaction> Coalescer::operator()(
    const LaneAddresses& addresses, LaneMask lanes, uint32_t word_bytes, bool whole_lines) {
  SplitAddresses split;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    split.low[lane] = low_word(addresses[lane]);
    split.high[lane] = high_word(addresses[lane]);
  }
  return apply_rule(split, lanes, word_bytes, whole_lines);
}

[[gnu::flatten]] std::span<const Transaction> Coalescer::operator()(ConsecutiveWords addresses,
                                                                    LaneMask lanes,
                                                                    bool whole_lines) {
  if (lanes == kAllLanes && addresses.origin % kLineBytes == 0 && rule_ >= CoalescingRule::kLines) {
    found_[0] = {addresses.origin, lanes, sectors_of(0, kLineBytes)};
    return {found_.data(), 1};
  }
  return apply_rule(addresses, lanes, kWordBytes, whole_lines);
}

}  // namespace warpsim
