#include "support/nearest.h"

#include <algorithm>
#include <locale>
#include <numeric>

#include "support/text.h"

namespace warpsim {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  std::string lower(word.substr(0, kMaxQuotedLength));
  for (char& c : lower) c = std::tolower(c, std::locale::classic());
  // A key given without its table is as near as one with a wrong letter.
  const auto distance = [&lower](std::string_view candidate) {
    const std::string_view last_part = candidate.substr(candidate.rfind('.') + 1);
    return std::min(edit_distance(lower, candidate), edit_distance(lower, last_part) + 1);
  };
  return *std::min_element(
      candidates.begin(), candidates.end(),
      [&](const std::string& a, const std::string& b) { return distance(a) < distance(b); });
}

}  // namespace warpsim
