#include "harness/wave_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace warpsim::test {
namespace {

std::string without_escapes(const std::string& word) {
  std::string text;
  for (size_t i = 0; i < word.size(); ++i) {
    if (word[i] != '\\') {
      text += word[i];
    } else if (std::isdigit(word[i + 1]) == 0) {
      text += word[++i];
    } else {
      text += static_cast<char>(std::stoi(word.substr(i + 1, 3), nullptr, 8));
      i += 3;
    }
  }
  return text;
}

std::string in_decimal(const std::string& bits) {
  return bits[0] == 'z' ? "z" : std::to_string(std::stoull(bits, nullptr, 2));
}

}  // namespace

WaveReader::WaveReader(const std::string& vcd) {
  std::istringstream words(vcd);
  read_declarations(words);
  read_changes(words);
  for (const auto& [time, cycle] : changes_of("cycle")) times_[std::stoull(cycle)] = time;
}

void WaveReader::read_declarations(std::istream& words) {
  std::vector<std::string> scopes;
  std::string skipped;
  for (std::string word; words >> word && word != "$enddefinitions";) {
    if (word == "$scope") words >> skipped >> scopes.emplace_back();
    if (word == "$upscope") scopes.pop_back();
    if (word != "$var") continue;
    std::string code;
    std::vector<std::string> path(scopes.begin() + 2, scopes.end());
    words >> skipped >> skipped >> code >> path.emplace_back();
    codes_[fmt::format("{}", fmt::join(path, "."))] = code;
    changes_[code];
  }
}

void WaveReader::read_changes(std::istream& words) {
  uint64_t time = 0;
  for (std::string word; words >> word;) {
    const std::string rest = word.substr(1);
    if (word[0] == '#') {
      if (std::stoull(rest) < time) throw std::runtime_error("time runs backwards at " + word);
      time = std::stoull(rest);
    } else if (word[0] == 'b' || word[0] == 's') {
      std::string code;
      words >> code;
      changes_.at(code)[time] = word[0] == 'b' ? in_decimal(rest) : without_escapes(rest);
    } else if (word[0] != '$') {
      changes_.at(rest)[time] = word.substr(0, 1);
    }
  }
}

std::string WaveReader::text(const std::string& signal, Cycle cycle) const {
  return std::prev(changes_of(signal).upper_bound(times_.at(cycle)))->second;
}

std::optional<uint64_t> WaveReader::number(const std::string& signal, Cycle cycle) const {
  const std::string value = text(signal, cycle);
  return value == "z" ? std::nullopt : std::optional(std::stoull(value));
}

std::vector<Cycle> WaveReader::cycles_of(const std::string& signal,
                                         const std::string& value) const {
  std::vector<Cycle> cycles;
  for (const auto& [time, taken] : changes_of(signal)) {
    if (taken == value) cycles.push_back(std::stoull(changes_of("cycle").at(time)));
  }
  return cycles;
}

std::vector<std::string> WaveReader::values(const std::string& signal) const {
  std::vector<std::string> all;
  for (const auto& change : changes_of(signal)) all.push_back(change.second);
  return all;
}

bool WaveReader::operator==(const WaveReader& other) const {
  return codes_.size() == other.codes_.size() &&
         std::all_of(codes_.begin(), codes_.end(), [this, &other](const auto& signal) {
           return other.has(signal.first) &&
                  changes_of(signal.first) == other.changes_of(signal.first);
         });
}

}  // namespace warpsim::test
