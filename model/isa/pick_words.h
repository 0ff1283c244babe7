#pragma once

#include "isa/lanes.h"

namespace warpsim {

/// Gives each lane the word of a 128-byte line that is `skipped` after the one at its offset. Only
/// the offsets' places within a line count.
void pick_words(Row& results, const uint8_t* line, const Row& offsets, uint32_t skipped);

}  // namespace warpsim
