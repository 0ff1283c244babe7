#pragma once

#include <vector>

#include "config/parameters.h"

namespace warpsim {

/// What the part declares, bound to its values. Valid while `part` is.
std::vector<Parameter> parameters_of(LoadedPart& part);

/// The parameter for a key that slot_of_parameter knows. Throws InputError, which says what the
/// slot holds instead, if there is none.
Parameter find_part_parameter(GpuConfig& config, std::string_view key);

/// Whether the part that the configuration has loaded declares it.
bool has_part_parameter(const GpuConfig& config, std::string_view key);

/// For a name that ends in "bytes", so that it takes "16 KiB".
inline const char* unit_of_part_parameter(std::string_view name) {
  return name.ends_with("bytes") ? "bytes" : "any";
}

}  // namespace warpsim
