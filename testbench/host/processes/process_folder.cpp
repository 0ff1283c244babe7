#include "host/processes/process_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.h"

namespace warpsim {
namespace {

constexpr std::string_view kProcessPrefix = "process-";
/// The length of the lineage, its moments, and the command up to a null character.
constexpr const char* kIdentityFile = "identity";

}  // namespace

RunCounts& RunCounts::operator+=(const RunCounts& more) {
  submitted += more.submitted;
  logged += more.logged;
  spent_cycles += more.spent_cycles;
  cycles += more.cycles;
  return *this;
}

ProcessFolder::ProcessFolder(const RunFolder& run, Lineage lineage)
    : lineage_(std::move(lineage)), command_(program_invocation_short_name) {
  std::string name = run.path() / fmt::format("{}XXXXXX", kProcessPrefix);
  if (mkdtemp(name.data()) == nullptr)
    throw InputError(fmt::format("cannot write {}: {}", name, std::strerror(errno)));
  path_ = name;
}

void ProcessFolder::announce() const {
  std::string text = std::to_string(lineage_.size());
  for (const Moment& moment : lineage_) text += fmt::format(" {} {}", moment.ticks, moment.pid);
  log().append(kIdentityFile, fmt::format("{} {}", text, command_) + '\0');
}

bool ProcessFolder::read_identity() {
  std::ifstream file(path_ / kIdentityFile);
  size_t length = 0;
  file >> length;
  lineage_.resize(length);
  for (Moment& moment : lineage_) file >> moment.ticks >> moment.pid;
  return std::getline(file.ignore(), command_, '\0').good();
}

std::vector<ProcessFolder> ProcessFolder::list(const RunFolder& run) {
  std::vector<ProcessFolder> folders;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(run.path(), absent)) {
    if (!entry.path().filename().string().starts_with(kProcessPrefix)) continue;
    if (ProcessFolder folder(entry.path()); folder.read_identity())
      folders.push_back(std::move(folder));
  }
  std::ranges::sort(folders, {}, &ProcessFolder::lineage_);
  return folders;
}

ProcessState ProcessFolder::state() const {
  ProcessState state;
  std::ifstream(path_ / kState).read(reinterpret_cast<char*>(&state), sizeof state);
  return state;
}

bool ProcessFolder::in_use() const { return is_locked(path_ / kState).value_or(false); }

std::optional<ProcessFacts> ProcessFolder::owner() const {
  if (lineage_.size() < 2) return std::nullopt;
  const Moment birth = lineage_[lineage_.size() - 2];
  const std::optional<ProcessFacts> facts = facts_of(birth.pid);
  return facts && facts->birth == birth ? facts : std::nullopt;
}

}  // namespace warpsim
