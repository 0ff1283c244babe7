#include "config/kernel_registers.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "config/quantity.h"
#include "support/error.h"

namespace warpsim {

std::map<std::string, uint32_t> parse_kernel_registers(std::string_view list) {
  std::map<std::string, uint32_t> counts;
  std::string_view left = list;
  const auto skip = [&left](std::string_view junk) {
    left.remove_prefix(std::min(left.find_first_not_of(junk), left.size()));
  };
  for (skip(", "); !left.empty(); skip(", ")) {
    // A template's arguments hold commas, so the sign is what ends a name.
    std::string_view name = left.substr(0, left.find('='));
    left.remove_prefix(std::min(name.size() + 1, left.size()));
    name = name.substr(0, name.find_last_not_of(' ') + 1);
    skip(" ");
    const std::string_view number = left.substr(0, left.find_first_of(", "));
    left.remove_prefix(number.size());
    const int64_t count = parse_quantity("", number, "").value_or(0);
    if (name.empty() || count <= 0 || !std::in_range<uint32_t>(count)) {
      throw InputError(fmt::format(
          "compiler.kernel_registers must be a list of KERNEL=COUNT with counts from 1, not \"{}\"",
          list));
    }
    counts[std::string(name)] = static_cast<uint32_t>(count);
  }
  return counts;
}

}  // namespace warpsim
