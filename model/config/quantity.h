#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpsim {

/// Nothing if it has a fraction, or is too large to tell.
std::optional<int64_t> as_whole_number(double number);

/// The whole number of `unit` that the text says: "16384", "16_384", "0x4000", "1.6384e4" or, if
/// the unit is bytes or MiB, also "16 KiB" and "1.5 MiB". Throws InputError, which names `key`, for
/// a size such as "16 KB" that can be read in two ways.
std::optional<int64_t> parse_quantity(std::string_view key, std::string_view text,
                                      std::string_view unit);

}  // namespace warpsim
