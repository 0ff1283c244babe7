#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpsim {

inline constexpr uint32_t kMostHashMasks = 32;

/// Reads l1.hash_masks, "113, 27, 374". Throws InputError.
std::vector<uint32_t> parse_hash_masks(std::string_view list);

}  // namespace warpsim
