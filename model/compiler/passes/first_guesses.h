#pragma once

#include "compiler/ir/body.h"

namespace warpsim {

/// Marks as relaxed each plain load whose value only serves a compare-and-swap as its first guess.
/// CUDA's own guide starts such loops that way, and a stale guess merely costs a trip.
void relax_first_guesses(Body& body);

}  // namespace warpsim
