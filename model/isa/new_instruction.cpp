#include "isa/new_instruction.h"

#include "config/new_instructions.h"

namespace warpsim {

void compute_new(const Program& program, const Instruction& instruction, const Operands& operands,
                 LaneMask lanes) {
  static_assert(kMostNewSourceWords <= kMaxSources);
  const NewInstruction& defined = program.new_instructions[instruction.operation.variant];
  for (const uint32_t lane : Bits(lanes)) {
    std::array<uint64_t, kMostNewSourceWords> values{};
    size_t row = 0;
    for (size_t i = 0; i < defined.sources.size(); ++i) {
      for (uint32_t word = 0; word < words_in(defined.sources[i]); ++word)
        values[i] |= uint64_t{(*operands.sources[row++])[lane]} << 32 * word;
    }
    const uint64_t result = defined.meaning(std::span(values).first(defined.sources.size()));
    for (uint32_t word = 0; word < words_in(defined.result); ++word)
      (*operands.destinations[word])[lane] = low_word(result >> 32 * word);
  }
}

}  // namespace warpsim
