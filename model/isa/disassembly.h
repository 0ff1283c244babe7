#pragma once

#include <string>
#include <string_view>
#include "isa/program.h"

namespace warpsim {

/// One instruction as text, in the manner of PTX: "@!p0 mad.f32 r2, shared[a0+4], r1, r2".
/// r, p and a name ordinary, predicate and address registers. The high word of a 32-bit chip's
/// address is left out.
std::string disassemble(const Program& program, uint32_t pc);

/// Its name alone: "mad.f32".
std::string mnemonic_at(const Program& program, uint32_t pc);

/// One of its sources, as that names it.
std::string source_name(const Program& program, uint32_t pc, size_t slot);

std::string_view space_name(Space space);

/// As above. Empty for a high word.
std::string register_name(const Program& program, uint32_t row);

}  // namespace warpsim
