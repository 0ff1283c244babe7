#pragma once

#include <string_view>
#include <vector>

#include "config/gpu_config.h"
#include "warpsim/new_instructions.h"

namespace warpsim {

inline constexpr std::string_view kNewInstructionsKey = "sm.instructions";
inline constexpr uint32_t kMostNewSourceWords = 6;

constexpr uint32_t words_in(NewInstruction::Type type) {
  return type >= NewInstruction::Type::kU64 ? 2 : 1;
}

bool has_new_instructions(const GpuConfig& config);

/// What the library of sm.instructions defines, if there is one. Throws InputError if that throws,
/// or a definition makes no sense.
std::vector<NewInstruction> new_instructions_of(const GpuConfig& config);

}  // namespace warpsim
