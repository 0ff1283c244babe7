#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What configuration and study files have in common. Bad input is an InputError.
namespace warpsim {

/// The file's text, if it is within the limits of size and depth. It may be a pipe.
std::string read_toml_file(const std::string& path);

/// `origin` is the file name that errors give, with the line.
toml::table parse_toml(std::string_view text, const std::string& origin);

/// FILE:LINE.
std::string place_of(const toml::node& node);

/// Of 16, 16.0 or 1.6e1, but not of 16.5 or "16".
std::optional<int64_t> whole_number_in(const toml::node& node);

/// Throws unless the key `format` has that version. `kind` is what such files are called.
void check_format(const toml::node& format, int version, std::string_view kind);

/// A value that is not a table, under its dotted key.
struct TomlLeaf {
  std::string key;
  const toml::node* node;
};

/// In the order of the file.
std::vector<TomlLeaf> leaves_of(const toml::table& table);

}  // namespace warpsim
