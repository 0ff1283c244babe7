#pragma once

#include <optional>
#include <string_view>

#include "compiler/translate/builder.h"
#include "compiler/translate/kernel_context.h"
#include "config/gpu_config.h"

namespace warpsim {

/// Reads %tid.x or one of its kin; nothing if the name is not one that warpsim has.
std::optional<Value> read_special_register(Builder& builder, KernelContext& kernel,
                                           std::string_view name);

/// Whether it is %tid or one of the others that have four components.
bool is_special_vector(std::string_view name);

/// Whether PTX has a special register of this name that warpsim lacks.
bool is_unsupported_special_register(std::string_view name);

}  // namespace warpsim
