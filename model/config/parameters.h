#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "config/gpu_config.h"

namespace warpsim {

using ParameterValue = std::variant<int64_t, bool, std::string>;

/// One key of a configuration, bound to its field in one GpuConfig.
struct Parameter {
  std::string key;
  std::string meaning;
  std::function<ParameterValue()> get;
  /// Throws InputError for a value of the wrong type or out of range.
  std::function<void(const ParameterValue&)> set;
};

/// Every key, in the order that `warpsim config` prints them. Valid while `config` is.
std::vector<Parameter> parameters_of(GpuConfig& config);

/// The value as TOML writes it.
std::string to_toml(const ParameterValue& value);

}  // namespace warpsim
