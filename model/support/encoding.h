#pragma once

#include <string_view>

// Text as editors save it.
namespace warpsim {

/// The text after its UTF-8 byte-order mark, if it has one.
std::string_view without_byte_order_mark(std::string_view text);

/// Throws InputError, starting with "origin:1: ", at the byte-order mark of UTF-16.
void refuse_utf16(std::string_view text, std::string_view origin);

/// The length of the LF, CRLF or lone CR that the text starts with; 0 if there is none.
constexpr size_t line_end_length(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  return text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

}  // namespace warpsim
