#include "config/toml_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/quantity.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace warpsim {
namespace {

constexpr uint64_t kMaxTomlBytes = 1U << 20;
constexpr ptrdiff_t kMaxKeyParts = 32;

/// toml++ limits how deeply values nest, but recurses once for each part of a dotted key.
void check_key_depth(std::string_view text, const std::string& origin) {
  size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::string_view code = line.substr(0, line.find('#'));
    const size_t end = code.starts_with('[') ? code.find(']') : code.rfind('=');
    if (end == std::string_view::npos) continue;
    ptrdiff_t dots = 0;
    for (const char c : code.substr(0, end)) {
      // The paths in a list may have any number of dots between them.
      dots = c == ',' || c == '=' ? 0 : dots + (c == '.' ? 1 : 0);
      if (dots < kMaxKeyParts) continue;
      throw InputError(fmt::format("{}:{}: a key has more than the limit of {} parts", origin,
                                   number, kMaxKeyParts));
    }
  }
}

/// What toml++ says of a word without quotes does not suggest them.
std::string_view advice_on(std::string_view text, size_t line_number) {
  const std::vector<std::string_view> lines = split(text, '\n');
  if (line_number == 0 || line_number > lines.size()) return "";
  const std::string_view line = lines[line_number - 1];
  if (line.find('=') == std::string_view::npos) return "";
  const std::string_view value = line.substr(line.find('=') + 1);
  if (trimmed(value).empty() || value.find_first_of("\"'") != std::string_view::npos) return "";
  return R"( (a name, range or size goes in straight quotes, as "gto" or "16 KiB"))";
}

void collect_leaves(const toml::table& table, const std::string& prefix,
                    std::vector<TomlLeaf>& leaves) {
  for (const auto& [name, node] : table) {
    std::string key = prefix + std::string(name.str());
    if (const toml::table* inner = node.as_table()) {
      // No parameter's key is this long, and each leaf gets a copy of it.
      collect_leaves(*inner, key.substr(0, kMaxQuotedLength) + ".", leaves);
    } else {
      leaves.push_back({std::move(key), &node});
    }
  }
}

}  // namespace

std::string read_toml_file(const std::string& path) {
  std::string text = read_file(path, kMaxTomlBytes);
  check_key_depth(text, path);
  return text;
}

toml::table parse_toml(std::string_view text, const std::string& origin) {
  refuse_utf16(text, origin);
  try {
    return toml::parse(text, origin);
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    throw InputError(
        fmt::format("{}:{}: {}{}", origin, line, error.description(), advice_on(text, line)));
  }
}

std::string place_of(const toml::node& node) {
  return fmt::format("{}:{}", *node.source().path, node.source().begin.line);
}

std::optional<int64_t> whole_number_in(const toml::node& node) {
  if (const auto* real = node.as_floating_point()) return as_whole_number(real->get());
  return node.value_exact<int64_t>();
}

void check_format(const toml::node& format, int version, std::string_view kind) {
  const std::optional<int64_t> given = whole_number_in(format);
  if (!given)
    throw InputError(place_of(format) + ": format must be a whole number, without quotes");
  if (*given != version) {
    throw InputError(
        fmt::format("{}: this warpsim reads {} of format = {}", place_of(format), kind, version));
  }
}

std::vector<TomlLeaf> leaves_of(const toml::table& table) {
  std::vector<TomlLeaf> leaves;
  collect_leaves(table, "", leaves);
  std::sort(leaves.begin(), leaves.end(), [](const TomlLeaf& a, const TomlLeaf& b) {
    return a.node->source().begin < b.node->source().begin;
  });
  return leaves;
}

}  // namespace warpsim
