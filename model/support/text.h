#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim {

/// How much of an unknown word is looked at.
inline constexpr size_t kMaxQuotedLength = 100;

/// Without the characters of `junk` at either end.
inline std::string_view trimmed(std::string_view text, std::string_view junk = " \t\r") {
  text.remove_prefix(std::min(text.find_first_not_of(junk), text.size()));
  return text.substr(0, text.find_last_not_of(junk) + 1);
}

/// Each part is trimmed, and empty ones are kept.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trimmed(text.substr(0, end)));
  }
  return parts;
}

/// With two spaces before each line, and no line end after the last.
inline std::string indented_lines(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string indented = "  ";
  for (const char c : text) indented += c == '\n' ? std::string("\n  ") : std::string(1, c);
  return indented;
}

}  // namespace warpsim
