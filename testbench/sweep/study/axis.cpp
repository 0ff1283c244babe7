#include "sweep/study/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "config/parameter_list.h"
#include "config/part_parameters.h"
#include "config/quantity.h"
#include "support/error.h"
#include "support/text.h"

namespace warpsim::sweep {
namespace {

std::optional<uint32_t> whole_number(const std::string& key, std::string_view text) {
  const std::optional<int64_t> number = parse_quantity(key, text, parameter_named(key).unit);
  if (!number || *number < 0 || *number > std::numeric_limits<uint32_t>::max()) return std::nullopt;
  return static_cast<uint32_t>(*number);
}

struct Range {
  uint64_t from;
  uint64_t to;
  uint64_t step;
  bool multiplies;

  [[nodiscard]] uint64_t after(uint64_t value) const {
    return multiplies ? value * step : value + step;
  }
};

Range parse_range(const std::string& key, std::string_view text) {
  const auto refuse = [&](const char* reason) {
    return InputError(fmt::format("{}: the range '{}' {}", key, text, reason));
  };
  std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() == 2) parts.emplace_back("1");
  const bool multiplies = parts.back().starts_with('x');
  const auto from = whole_number(key, parts[0]);
  const auto to = whole_number(key, parts[1 % parts.size()]);
  const auto step = whole_number(key, parts.back().substr(multiplies ? 1 : 0));
  if (parts.size() != 3 || !from || !to || !step)
    throw refuse("must be FROM:TO, FROM:TO:STEP or FROM:TO:xFACTOR in whole numbers, as 8:64:x2");
  if (*from > *to) throw refuse("must start at its lower end");
  const Range range{*from, *to, *step, multiplies};
  if (range.after(range.from) <= range.from) throw refuse("never gets past its first value");
  return range;
}

/// As the parameter spells it, or as typed if it refuses the value.
std::string respelled(const std::string& key, std::string_view item) {
  if (!names_parameter(key)) return std::string(item);
  const Parameter& parameter = parameter_named(key);
  try {
    parameter.set(std::string(item));
  } catch (const InputError&) {
    return std::string(item);
  }
  const ParameterValue value = parameter.get();
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : to_toml(value);
}

/// The values of one item all differ, so only the `earlier` ones before it can equal this.
void add_value(Axis& axis, ptrdiff_t earlier, std::string value) {
  if (axis.values.size() == kMaxPoints) {
    throw InputError(fmt::format("{} has more values than the {} points that a sweep may have",
                                 axis.key, kMaxPoints));
  }
  if (std::count(axis.values.begin(), axis.values.begin() + earlier, value) != 0)
    throw InputError(fmt::format("{} has the value {} twice", axis.key, value));
  axis.values.push_back(std::move(value));
}

}  // namespace

void Axis::add(std::string_view item) {
  const bool numeric =
      names_parameter(key) && std::holds_alternative<int64_t>(parameter_named(key).get());
  if (item.empty()) throw InputError(fmt::format("{} has an empty value", key));
  const ptrdiff_t earlier = std::ssize(values);
  if (numeric && (item.find(':') != std::string::npos || item.find("..") != std::string::npos)) {
    const Range range = parse_range(key, item);
    for (uint64_t value = range.from; value <= range.to; value = range.after(value))
      add_value(*this, earlier, std::to_string(value));
    return;
  }
  const std::optional<uint32_t> number = numeric ? whole_number(key, item) : std::nullopt;
  add_value(*this, earlier, number ? std::to_string(*number) : respelled(key, item));
}

void Axis::add_list(std::string_view items) {
  for (const std::string_view item : split(items, ',')) add(item);
}

Axis parse_axis(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError(fmt::format("--vary takes KEY=V1,V2,..., not '{}'", text));
  Axis axis{key_of(text)};
  axis.add_list(text.substr(equals + 1));
  return axis;
}

std::string key_of(std::string_view setting) {
  return std::string(trimmed(setting.substr(0, setting.find('='))));
}

Parameter parameter_named(const std::string& key) {
  if (slot_of_parameter(key) != nullptr) {
    static uint32_t number = 0;
    const size_t dot = key.rfind('.');
    ParameterList list;
    list.table(key.substr(0, dot));
    list.declared_number(&key[dot + 1], unit_of_part_parameter(key), number,
                         {0, std::numeric_limits<uint32_t>::max()}, "");
    return list.take().front();
  }
  static GpuConfig unused;
  static const std::vector<Parameter> parameters = parameters_of(unused);
  return find_parameter(parameters, key);
}

}  // namespace warpsim::sweep
