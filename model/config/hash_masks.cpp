#include "config/hash_masks.h"

#include <fmt/format.h>

#include <utility>

#include "config/quantity.h"
#include "support/error.h"

namespace warpsim {

std::vector<uint32_t> parse_hash_masks(std::string_view list) {
  constexpr std::string_view kSeparators = ", ";
  std::vector<uint32_t> masks;
  for (size_t at = list.find_first_not_of(kSeparators); at != std::string_view::npos;) {
    const size_t end = list.find_first_of(kSeparators, at);
    const int64_t mask = parse_quantity("", list.substr(at, end - at), "").value_or(-1);
    if (!std::in_range<uint32_t>(mask) || masks.size() == kMostHashMasks) {
      throw InputError(fmt::format(
          "l1.hash_masks must be at most {} whole numbers with commas between, not \"{}\"",
          kMostHashMasks, list));
    }
    masks.push_back(static_cast<uint32_t>(mask));
    at = list.find_first_not_of(kSeparators, end);
  }
  return masks;
}

}  // namespace warpsim
