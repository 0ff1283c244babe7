#include "config/quantity.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <locale>
#include <string>

#include "support/error.h"
#include "support/text.h"

namespace warpsim {
namespace {

/// In the order of their powers of 1024.
constexpr std::string_view kSizePrefixes = "BKMGT";

/// Without the plus sign and the underscores between digits that TOML allows in a number.
std::string without_ornaments(std::string_view text) {
  const auto is_digit = [text](size_t i) {
    return i < text.size() && std::isxdigit(text[i], std::locale::classic());
  };
  std::string bare;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool ornament = i == 0 ? text[i] == '+' : text[i] == '_' && is_digit(i - 1);
    if (!ornament || !is_digit(i + 1)) bare += text[i];
  }
  return bare;
}

std::optional<int64_t> parse_whole_integer(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  int64_t number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

/// The bytes in `count` of what the suffix names. `key` and `text` are for an error.
std::optional<double> bytes_in(double count, std::string_view typed_suffix, std::string_view key,
                               std::string_view text) {
  std::string suffix;
  for (const char c : typed_suffix) suffix += std::toupper(c, std::locale::classic());
  if (suffix == "BYTES") suffix = "B";
  const size_t power = kSizePrefixes.find(suffix[0]);
  if (power == std::string_view::npos) return std::nullopt;
  const std::string rest = suffix.substr(1);
  if (power != 0 && (rest.empty() || rest == "B")) {
    throw InputError(fmt::format(R"({}: "{}" could count in 1000s or in 1024s; write "{} {}iB")",
                                 key, text, count, suffix[0]));
  }
  if (rest != (power == 0 ? "" : "IB")) return std::nullopt;
  return std::ldexp(count, 10 * static_cast<int>(power));
}

}  // namespace

std::optional<int64_t> as_whole_number(double number) {
  if (number != std::floor(number) || std::abs(number) > 0x1p53) return std::nullopt;
  return static_cast<int64_t>(number);
}

std::optional<int64_t> parse_quantity(std::string_view key, std::string_view text,
                                      std::string_view unit) {
  text = trimmed(text);
  const std::string bare = without_ornaments(text);
  if (const std::optional<int64_t> number = parse_whole_integer(bare)) return number;
  double count = 0;
  const auto [end, error] = std::from_chars(bare.data(), bare.data() + bare.size(), count);
  if (error != std::errc{}) return std::nullopt;
  const std::string_view suffix = trimmed({end, bare.data() + bare.size()});
  if (suffix.empty()) return as_whole_number(count);
  if (unit != "bytes" && unit != "MiB") return std::nullopt;
  const std::optional<double> bytes = bytes_in(count, suffix, key, text);
  return bytes ? as_whole_number(*bytes / (unit == "MiB" ? 0x1p20 : 1)) : std::nullopt;
}

}  // namespace warpsim
