#include "sweep/isolation/listings.h"

#include <dirent.h>

#include <cstddef>

namespace warpsim::sweep {
namespace {

std::string folder_record(const std::string& name, const struct stat& status, uint64_t next) {
  constexpr size_t kHeadBytes = offsetof(dirent64, d_name);
  constexpr size_t kAlignment = alignof(dirent64);
  dirent64 head{};
  head.d_ino = status.st_ino;
  head.d_off = static_cast<off64_t>(next);
  head.d_reclen =
      static_cast<uint16_t>((kHeadBytes + name.size()) / kAlignment * kAlignment + kAlignment);
  head.d_type = IFTODT(status.st_mode);
  std::string record = std::string(reinterpret_cast<const char*>(&head), kHeadBytes) + name;
  record.resize(head.d_reclen);
  return record;
}

}  // namespace

std::string Listings::read(const Place& folder, uint64_t& position, size_t room) {
  const auto [entry, is_new] = names_.try_emplace(folder.path);
  std::vector<std::string>& names = entry->second;
  if (is_new || position == 0) {
    const std::set<std::string> placed(names.begin(), names.end());
    for (const std::string& name : layers_.names_in(folder)) {
      if (!placed.contains(name)) names.push_back(name);
    }
  }
  std::string records;
  for (; position < names.size(); ++position) {
    const Place place = layers_.look_up(path_in(folder.path, names[position]));
    if (!place.exists()) continue;
    const std::string record = folder_record(names[position], place.status, position + 1);
    if (records.size() + record.size() > room) break;
    records += record;
  }
  return records;
}

}  // namespace warpsim::sweep
