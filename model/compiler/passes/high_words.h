#pragma once

#include "compiler/ir/body.h"

namespace warpsim {

// Modern PTX computes addresses in 64 bits. A 32-bit chip's compiler did not.

/// A 64-bit sum or product, whose low word depends only on the low words of its operands.
bool is_wide_arithmetic(const Node& node);

/// Turns such a node into a 32-bit one where only one word of its result matters.
void drop_unused_words(Body& body);

/// Gives the kind kHighWord to upper halves that serve only as addresses. They then take no
/// register and no time, but are still computed, so that every result and fault stays exact.
void narrow_addresses(Body& body);

/// Makes one instruction of the two moves of such an address. For after allocation, when the high
/// words are one range of registers.
void pair_address_moves(Body& body, uint32_t first_high_word, uint32_t end_high_word);

}  // namespace warpsim
