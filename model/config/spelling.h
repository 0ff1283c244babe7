#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// Words as people type them.
namespace warpsim {

/// In lower case, without spaces, hyphens or underscores: what all spellings of a name share.
std::string letters_of(std::string_view spelling);

/// Which of `words` is meant, if any. "Two-Level" means two_level.
std::optional<size_t> find_word(std::span<const std::string> words, std::string_view spelling);

/// From true, yes, on or 1, or from their opposites.
std::optional<bool> parse_flag(std::string_view spelling);

}  // namespace warpsim
