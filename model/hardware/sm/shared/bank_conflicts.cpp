#include "hardware/sm/shared/bank_conflicts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/either.h"

namespace warpsim {
namespace {

constexpr uint32_t kMaxBanks = 64;

/// Some lanes, and how their offsets map to banks.
struct Group {
  const Row& offsets;
  LaneMask lanes;
  uint32_t banks;
  /// Log2 of the bytes that one bank, or one run of banks for a wide word, holds side by side.
  uint32_t word_shift;

  [[nodiscard]] uint32_t word_of(uint32_t lane) const { return offsets[lane] >> word_shift; }
  [[nodiscard]] uint32_t bank_of(uint32_t lane) const { return word_of(lane) & (banks - 1); }
};

/// Whether all lanes lie within one word of each bank, counting from the first lane's.
bool within_one_round(const Group& group) {
  const uint32_t first = group.word_of(lowest(group.lanes));
  const auto beyond = [&group, first](uint32_t lane) {
    return group.word_of(lane) - first >= group.banks;
  };
  return (lanes_where(beyond) & group.lanes) == 0;
}

/// Whether no two lanes share a bank.
bool all_apart(const Group& group) {
  uint32_t used = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const uint32_t takes_part = (group.lanes & kLaneBits[lane]) != 0 ? 1 : 0;
    used |= takes_part << group.bank_of(lane) % 32;
  }
  return count_of(used) == count_of(group.lanes);
}

/// The most that one bank must serve. Lanes whose offsets agree but for `ignored_bits` count once.
uint32_t deepest_bank(const Group& group, uint32_t ignored_bits) {
  std::array<uint8_t, kMaxBanks> depths{};
  uint8_t deepest = 0;
  for (LaneMask left = group.lanes; left != 0;) {
    const uint32_t offset = group.offsets[lowest(left)];
    deepest = std::max(deepest, ++depths[group.bank_of(lowest(left))]);
    left &= lanes_where(
        [&](uint32_t lane) { return (group.offsets[lane] ^ offset) >> ignored_bits != 0; });
  }
  return deepest;
}

/// The same for whole words. Where they lie close together, each bank has a bit for each of its
/// own.
uint32_t most_words_on_a_bank(const Group& group) {
  constexpr uint32_t kReach = 64;
  const uint32_t bank_bits = lowest(group.banks);
  const uint32_t first = (group.word_of(lowest(group.lanes)) >> bank_bits) - kReach / 2;
  Row places;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane)
    places[lane] = (group.word_of(lane) >> bank_bits) - first;
  const auto near = [&places](uint32_t lane) { return places[lane] < kReach; };
  const auto like_first = [&group, word = group.word_of(lowest(group.lanes))](uint32_t lane) {
    return group.word_of(lane) == word;
  };
  // Few words are counted faster one by one.
  constexpr uint32_t kManyAlike = 8;
  if ((group.lanes & ~lanes_where(near)) != 0 ||
      count_of(lanes_where(like_first) & group.lanes) >= kManyAlike)
    return deepest_bank(group, group.word_shift);
  std::array<uint64_t, kMaxBanks> words;
  std::fill_n(words.begin(), group.banks, 0);
  uint32_t most = 0;
  for_each_lane(group.lanes, [&](uint32_t lane) {
    most = std::max(most, count_of(words[group.bank_of(lane)] |= uint64_t{1} << places[lane]));
  });
  return most;
}

uint32_t most_lanes_on_a_bank(const Group& group) {
  std::array<uint8_t, kMaxBanks> counts{};
  uint8_t most = 0;
  for (const uint32_t lane : Bits(group.lanes))
    most = std::max(most, ++counts[group.bank_of(lane)]);
  return most;
}

/// Each pass broadcasts one word, and serves one lane from each other bank.
uint32_t passes_with_one_broadcast(const Group& group) {
  uint32_t passes = 0;
  for (LaneMask left = group.lanes; left != 0; ++passes) {
    const uint32_t broadcast = group.word_of(lowest(left));
    uint64_t busy = 0;
    for (const uint32_t lane : Bits(left)) {
      const uint64_t bank = uint64_t{1} << group.bank_of(lane);
      if ((busy & bank) == 0 || group.word_of(lane) == broadcast) left &= ~lane_bit(lane);
      busy |= bank;
    }
  }
  return passes;
}

/// Whether each lane loads the same as its neighbour at one distance, 1 or 2.
bool neighbours_agree(const Row& offsets, LaneMask lanes) {
  const auto agree = [&](uint32_t distance, LaneMask lower_of_pair) {
    const LaneMask paired = lanes & lanes >> distance & lower_of_pair;
    uint32_t differences = 0;
    for (uint32_t lane = 0; lane < kWarpSize - distance; ++lane) {
      differences |=
          either((paired & kLaneBits[lane]) != 0, offsets[lane] ^ offsets[lane + distance], 0U);
    }
    return differences == 0;
  };
  return agree(1, 0x55555555) || agree(2, 0x33333333);
}

}  // namespace

WARPSIM_VECTORISED BankPasses count_bank_passes(const SharedMemoryConfig& config, Opcode opcode,
                                                const Row& offsets, LaneMask lanes,
                                                uint32_t word_bytes, uint32_t differing_bits) {
  const uint32_t words = divide_up(word_bytes, kWordBytes);
  const bool by_halves = config.bank_rule == BankRule::kHalfWarp;
  if (!by_halves && words == 1 && opcode != Opcode::kAtomic && lanes != 0 &&
      within_one_round({offsets, lanes, config.banks, 2}))
    return {1, 1};
  // The older rule splits a wide word into 32-bit accesses; the newer splits the warp instead.
  const uint32_t repeats = by_halves ? words : 1;
  const bool paired = config.bank_rule == BankRule::kPairs && words > 1 &&
                      opcode == Opcode::kLoad &&
                      (differing_bits == 0 || neighbours_agree(offsets, lanes));
  const uint32_t width = by_halves ? kWarpSize / 2 : kWarpSize / (paired ? words / 2 : words);
  const uint32_t span = words / repeats;
  BankPasses passes;
  for (uint32_t first = 0; first < kWarpSize; first += width) {
    const Group group{offsets, lanes & first_lanes(width) << first,
                      std::max(config.banks / span, 1U), 2 + lowest(span)};
    if (group.lanes == 0) continue;
    uint32_t taken = 0;
    if (opcode == Opcode::kAtomic) {
      taken = most_lanes_on_a_bank(group);
    } else if (!by_halves) {
      const bool side_by_side = differing_bits < config.banks * kWordBytes ||
                                (words > 1 && within_one_round(group)) || all_apart(group);
      taken = side_by_side ? 1 : most_words_on_a_bank(group);
    } else {
      taken = opcode == Opcode::kLoad ? passes_with_one_broadcast(group) : deepest_bank(group, 0);
    }
    passes.taken += repeats * taken;
    passes.least += repeats;
    if (by_halves) passes.most_of_a_half = std::max(passes.most_of_a_half, repeats * taken);
  }
  return passes;
}

}  // namespace warpsim
