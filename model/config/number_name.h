#pragma once

#include <array>
#include <stdexcept>
#include <string_view>

namespace warpsim {

/// The name of a number in its table, and its unit. Most names end in their unit. One that does
/// not must be written `{"name", "unit"}`, or it fails to compile.
struct NumberName {
  consteval NumberName(const char* text, const char* its_unit) : name(text), unit(its_unit) {}
  consteval NumberName(const char* text) : name(text), unit(unit_in(text)) {}

  const char* name;
  std::string_view unit;

 private:
  static consteval std::string_view unit_in(std::string_view name) {
    constexpr auto kAbbreviations = std::to_array<std::array<std::string_view, 2>>({
        {"bytes_per_cycle", "bytes/cycle"},
        {"megabytes_per_second", "MB/s"},
        {"_mhz", "MHz"},
        {"_mib", "MiB"},
        {"_mts", "MT/s"},
        {"_fj", "fJ"},
        {"_uw", "µW"},
        {"sms", "SMs"},
    });
    constexpr auto kWords = std::to_array<std::string_view>(
        {"banks", "bits", "blocks", "bytes", "channels", "cycles", "entries", "lanes", "lines",
         "operands", "passes", "percent", "predicates", "registers", "schedulers", "steps", "warps",
         "ways"});
    for (const auto& [ending, unit] : kAbbreviations) {
      if (name.ends_with(ending)) return unit;
    }
    for (const std::string_view word : kWords) {
      if (name.ends_with(word)) return word;
    }
    if (name.starts_with("t_")) return "command clocks";
    throw std::invalid_argument(R"(this name does not end in a unit: write {"name", "unit"})");
  }
};

}  // namespace warpsim
