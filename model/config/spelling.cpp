#include "config/spelling.h"

#include <locale>

#include "support/text.h"

namespace warpsim {

std::string letters_of(std::string_view spelling) {
  std::string letters;
  for (const char c : trimmed(spelling)) {
    if (c != ' ' && c != '-' && c != '_') letters += std::tolower(c, std::locale::classic());
  }
  return letters;
}

std::optional<size_t> find_word(std::span<const std::string> words, std::string_view spelling) {
  const std::string letters = letters_of(spelling);
  for (size_t i = 0; i < words.size(); ++i) {
    if (letters_of(words[i]) == letters) return i;
  }
  return std::nullopt;
}

std::optional<bool> parse_flag(std::string_view spelling) {
  if (spelling == "1" || spelling == "0") return spelling == "1";
  const std::string word = letters_of(spelling);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

}  // namespace warpsim
