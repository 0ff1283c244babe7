#include "sweep/executors/slurm_logs.h"

#include <fmt/format.h>

#include <fstream>
#include <iterator>

namespace warpsim::sweep {
namespace {

constexpr const char* kSharedLog = "tasks.log";

}  // namespace

SlurmLogs::SlurmLogs(std::filesystem::path folder)
    : folder_(std::move(folder)), earlier_(sizes()) {}

SlurmLogs::Sizes SlurmLogs::sizes() const {
  Sizes found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    if (const uint64_t bytes = entry.file_size(error); !error)
      found[entry.path().filename()] = bytes;
  }
  return found;
}

std::string SlurmLogs::pattern() const {
  // Slurm expands % in the whole path, unless it has a backslash. Then the tasks must share a log.
  const char special = folder_.string().find('\\') == std::string::npos ? '%' : '\\';
  std::string pattern;
  for (const char c : folder_.string()) pattern.append(c == special ? 2 : 1, c);
  return fmt::format("{}/{}", pattern, special == '%' ? "%A_%a.log" : kSharedLog);
}

void SlurmLogs::refresh() {
  for (const auto& [name, bytes] : sizes()) {
    if (bytes > earlier_[name]) grown_[name.substr(name.find('_') + 1)] = name;
  }
}

SlurmLogs::Log SlurmLogs::of_task(size_t task) const {
  auto found = grown_.find(fmt::format("{}.log", task));
  if (found == grown_.end()) found = grown_.find(kSharedLog);
  if (found == grown_.end()) return {};
  std::ifstream file(folder_ / found->second);
  file.seekg(static_cast<std::streamoff>(earlier_.at(found->second)));
  return {found->second, {std::istreambuf_iterator<char>(file), {}}};
}

}  // namespace warpsim::sweep
