#include "support/encoding.h"

#include <fmt/format.h>

#include "support/error.h"

namespace warpsim {

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

void refuse_utf16(std::string_view text, std::string_view origin) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw InputError(fmt::format("{}:1: this file is in UTF-16; save it as UTF-8", origin));
}

}  // namespace warpsim
