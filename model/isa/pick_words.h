#pragma once

#include <span>

#include "isa/lanes.h"

namespace warpsim {

/// Gives each lane the words of a 128-byte line from its offset on, one in each of the results.
/// Only the offsets' places within a line count.
void pick_words(std::span<Row* const> results, const uint8_t* line, const Row& offsets);

}  // namespace warpsim
