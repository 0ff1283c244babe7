#pragma once

#include <optional>
#include <string_view>

#include "config/gpu_config.h"
#include "lowering/translate/builder.h"

namespace warpsim {

/// Reads %tid.x or one of its kin; nothing if the name is not one that warpsim has.
std::optional<Value> read_special_register(Builder& builder, const GpuConfig& config,
                                           std::string_view name);

/// Whether PTX has a special register of this name that warpsim lacks.
bool is_unsupported_special_register(std::string_view name);

}  // namespace warpsim
