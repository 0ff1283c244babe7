#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/gpu_config.h"

namespace warpsim {

using ParameterValue = std::variant<int64_t, bool, std::string>;

/// The whole numbers that a parameter takes, both ends included.
struct NumberRange {
  uint32_t low = 0;
  uint32_t high = 0;
  bool powers_of_two = false;
};

/// The words that a parameter takes.
using Choices = std::vector<std::string>;

/// Any value of its type will do for a flag or free text.
struct AnyValue {};

using ParameterDomain = std::variant<AnyValue, NumberRange, Choices>;

/// One key of a configuration, bound to its field in one GpuConfig.
struct Parameter {
  std::string key;
  std::string meaning;
  /// Empty but for numbers.
  std::string_view unit;
  /// What it takes by itself; check_consistency holds it against the others.
  ParameterDomain domain;
  std::function<ParameterValue()> get;
  /// Any value may come as text, such as "16 KiB", "True" or "Two-Level", and `get` then gives it
  /// in its one spelling. Throws InputError for a value of the wrong type or out of range.
  std::function<void(const ParameterValue&)> set;
};

/// Every key, in the order that `warpsim config` prints them, those of its parts last. Valid while
/// `config` is, and has the same parts.
std::vector<Parameter> parameters_of(GpuConfig& config);

/// The value as TOML writes it.
std::string to_toml(const ParameterValue& value);

/// Throws InputError, with the nearest key, if there is none.
const Parameter& find_parameter(const std::vector<Parameter>& parameters, std::string_view key);

}  // namespace warpsim
