#include "sweep/point/inputs.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "system/digest.h"

namespace warpsim::sweep {
namespace {

std::string listing_digest(const std::string& folder) {
  std::vector<std::string> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code gone;
    entries.push_back(fmt::format("{}/{}", entry->path().filename().string(),
                                  static_cast<int>(entry->symlink_status(gone).type())));
  }
  std::sort(entries.begin(), entries.end());
  return error ? "" : digest_of(entries);
}

std::string state_of(const std::string& path, Aspect aspect) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return errno == EACCES ? "out of reach" : "absent";
  const bool whole = aspect == Aspect::kContents;
  if (S_ISDIR(status.st_mode)) return whole ? "folder " + listing_digest(path) : "folder";
  if (S_ISREG(status.st_mode)) {
    return fmt::format("file {:o} {}", status.st_mode & ALLPERMS,
                       whole ? file_digest(path) : std::to_string(status.st_size));
  }
  std::error_code not_a_link;
  const std::string target = std::filesystem::read_symlink(path, not_a_link);
  return not_a_link ? "special" : "link " + digest_of({target});
}

bool belongs_to_system_loader(const std::string& path) {
  const bool in_system = path.starts_with("/lib") || path.starts_with("/usr/lib");
  return path.starts_with("/etc/ld.so.") || (in_system && path.find(".so") != std::string::npos);
}

/// A path is any bytes, and JSON only UTF-8.
std::string percent_encoded(const std::string& path) {
  std::string text;
  for (const char c : path) {
    const auto byte = static_cast<uint8_t>(c);
    text += byte >= 0x80 || c == '%' ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return text;
}

std::string percent_decoded(const std::string& text) {
  std::string path;
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<uint8_t>(text[i]);
    if (byte == '%' && i + 2 < text.size()) {
      std::from_chars(&text[i + 1], &text[i + 3], byte, 16);
      i += 2;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

const char* key_for(Aspect aspect) { return aspect == Aspect::kContents ? "read" : "looked_up"; }

}  // namespace

bool PresentFiles::match(const std::string& path, Aspect aspect, const std::string& state) {
  if (for_other_machines_ && belongs_to_system_loader(path)) return true;
  const auto [entry, is_new] = states_.try_emplace({path, aspect});
  if (is_new) entry->second = state_of(path, aspect);
  return entry->second == state;
}

void Inputs::note(const std::string& path, Aspect aspect) {
  if (passed_over_.contains({path, aspect}) || states_.contains({path, Aspect::kContents})) return;
  const auto [entry, is_new] = states_.try_emplace({path, aspect});
  if (is_new) entry->second = state_of(path, aspect);
}

void Inputs::pass_over(const std::string& path) {
  passed_over_.emplace(path, Aspect::kContents);
  for (std::filesystem::path way = path; way.has_relative_path(); way = way.parent_path())
    passed_over_.emplace(way, Aspect::kPresence);
}

bool Inputs::unchanged(PresentFiles& files) const {
  return known_ && std::all_of(states_.begin(), states_.end(), [&files](const auto& entry) {
           return files.match(entry.first.first, entry.first.second, entry.second);
         });
}

nlohmann::ordered_json Inputs::to_json() const {
  nlohmann::ordered_json json{{"known", known_}};
  for (const Aspect aspect : {Aspect::kContents, Aspect::kPresence})
    json[key_for(aspect)] = nlohmann::ordered_json::array();
  for (const auto& [what, state] : states_)
    json[key_for(what.second)].push_back({percent_encoded(what.first), state});
  return json;
}

Inputs Inputs::from_json(const nlohmann::ordered_json& json) {
  Inputs inputs;
  inputs.known_ = json.at("known");
  for (const Aspect aspect : {Aspect::kContents, Aspect::kPresence}) {
    for (const auto& entry : json.at(key_for(aspect)))
      inputs.states_[{percent_decoded(entry.at(0)), aspect}] = entry.at(1);
  }
  return inputs;
}

}  // namespace warpsim::sweep
