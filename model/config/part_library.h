#pragma once

#include <string>

#include "config/part_slots.h"

// Every function here reports bad input as an InputError.
namespace warpsim {

/// The kind of what WARPSIM_EXPORT_POLICY exports for sm.scheduler. It declares nothing.
inline constexpr std::string_view kPlainPolicyKind = "SchedulingPolicy";

/// With its parameters at their defaults. A relative path starts at the working folder.
LoadedPart load_part(const PartSlot& slot, const std::string& path);

/// Checks what each slot names, and fills `config.parts`.
void load_parts(GpuConfig& config);

}  // namespace warpsim
