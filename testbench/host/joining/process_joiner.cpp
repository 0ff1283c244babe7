#include "host/joining/process_joiner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/messages.h"

namespace warpsim {
namespace {

/// A process that was killed may have left half a line, which is passed over.
bool read_whole_line(std::istream& file, std::string& line) {
  return std::getline(file, line).good();
}

void require_written(std::ofstream& file, const std::filesystem::path& path) {
  if (file.flush()) return;
  throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace

ProcessJoiner::ProcessJoiner(RunFolder folder, const RunSettings& settings, RecordSink* traces)
    : folder_(std::move(folder)), settings_(settings) {
  if (traces != nullptr) records_.emplace(settings.config, settings.trace.launches, *traces);
}

RecordSink* ProcessJoiner::admit(const std::string& name) {
  const std::vector<ProcessFolder> all = ProcessFolder::list(folder_);
  const auto caller = std::ranges::find(all, folder_.path() / name, &ProcessFolder::path);
  if (caller == all.end()) return nullptr;
  for (auto earlier = all.begin(); earlier != caller; ++earlier) add(*earlier, false);
  add(*caller, true);
  return &*records_;
}

void ProcessJoiner::finish() {
  for (const ProcessFolder& process : ProcessFolder::list(folder_)) add(process, false);
  settle();
  write_log();
  for (const Member& member : members_) {
    append_vectors(member);
    const uint64_t lost = member.state.unfinished_launches;
    if (lost == 0 || member.state.ended_by_warpsim) continue;
    report("warning", fmt::format("{} ended before {} of its launches did; the statistics and the "
                                  "report lack {}",
                                  member.folder.command(), lost, lost == 1 ? "that" : "those"));
  }
  warn_of_miscount();
}

void ProcessJoiner::add(const ProcessFolder& folder, bool streams) {
  if (!joined_.insert(folder.path()).second) return;
  settle();
  Member& member = members_.emplace_back(Member{folder, folder.state(), total_});
  if (!records_) return;
  RecordJoiner::Renaming renaming = [this, &member](const std::string& symbol) {
    if (!member.symbols.contains(symbol)) name_kernels(member);
    return member.symbols.try_emplace(symbol, symbol).first->second;
  };
  const Shift shift{member.cycle_shift(), total_.logged - member.state.before.logged};
  if (streams && members_.size() == 1 && shift.cycles == 0) renaming = nullptr;
  records_->begin_process(shift, std::move(renaming));
  records_->replay(folder.path() / ProcessFolder::kRecords);
}

void ProcessJoiner::settle() {
  if (members_.empty()) return;
  Member& last = members_.back();
  last.state = last.folder.state();
  total_ = last.start;
  total_ += last.state.own;
  name_kernels(last);
}

/// As within a process, a symbol that is taken gets a number.
void ProcessJoiner::name_kernels(Member& member) {
  std::ifstream file(member.folder.path() / ProcessFolder::kKernels);
  for (std::string line; read_whole_line(file, line);) {
    const std::string symbol = line.substr(line.find(' ') + 1);
    const auto [entry, is_new] = symbols_by_kernel_.try_emplace(line, symbol);
    for (int number = 2; is_new && !symbols_.insert(entry->second).second; ++number)
      entry->second = fmt::format("{}.{}", symbol, number);
    member.symbols[symbol] = entry->second;
  }
}

void ProcessJoiner::write_log() const {
  const auto has_launches = [](const Member& member) { return member.state.own.logged != 0; };
  const bool several = std::ranges::count_if(members_, has_launches) > 1;
  std::ofstream log(folder_.log_file(), std::ios::app);
  uint64_t ordinal = 0;
  for (const Member& member : members_) {
    if (!has_launches(member)) continue;
    const std::string label =
        one_line({{"process", ordinal++}, {"command", member.folder.command()}});
    copy_launches(member, several ? label.substr(1, label.rfind('}') - 1) + "," : "", log);
  }
  require_written(log, folder_.log_file());
}

/// `label` is the text of members that go before each launch's own.
void ProcessJoiner::copy_launches(const Member& member, const std::string& label,
                                  std::ofstream& log) {
  std::ifstream file(member.folder.log().log_file());
  std::string line;
  for (uint64_t i = 0; i < member.state.own.logged && read_whole_line(file, line); ++i) {
    if (label.empty() && member.cycle_shift() == 0) {
      log << line << '\n';
      continue;
    }
    auto launch = nlohmann::ordered_json::parse(line);
    if (const auto renamed = member.symbols.find(launch["symbol"]); renamed != member.symbols.end())
      launch["symbol"] = renamed->second;
    if (launch.contains("start_cycle"))
      launch["start_cycle"] = launch["start_cycle"].get<Cycle>() + member.cycle_shift();
    log << one_line(launch).insert(1, label);
  }
}

void ProcessJoiner::append_vectors(const Member& member) const {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(
           member.folder.path() / ProcessFolder::kVectors, absent)) {
    const std::filesystem::path path = settings_.rtl.vectors / entry.path().filename();
    std::ifstream own(entry.path());
    std::ofstream all(path, std::ios::app | std::ios::ate);
    std::string line;
    if (read_whole_line(own, line) && all.tellp() == 0) all << line << '\n';
    while (read_whole_line(own, line)) {
      shift_number(line, "# cycle ", member.cycle_shift(), 1);
      all << line << '\n';
    }
    require_written(all, path);
  }
}

/// A process counts from what those before it had done when it began. They may have gone on.
void ProcessJoiner::warn_of_miscount() const {
  const TraceSettings& trace = settings_.trace;
  const bool filters_cycles = !trace.launches.given() && (trace.from != 0 || trace.to != kNever);
  std::map<std::string, const Member*> first_by_option;
  for (const Member& member : members_) {
    if (member.state.own.submitted == 0) continue;
    const RunCounts& counted = member.state.before;
    const auto check = [&](const char* option, uint64_t RunCounts::*count, bool matters) {
      if (matters && counted.*count != member.start.*count)
        first_by_option.try_emplace(option, &member);
    };
    check("--fast-forward", &RunCounts::submitted, counted.submitted < settings_.fast_forward);
    check("--max-launches", &RunCounts::submitted, total_.submitted > settings_.max_launches);
    check("--max-cycles", &RunCounts::spent_cycles, total_.spent_cycles > settings_.max_cycles);
    check("--wave-cycles", &RunCounts::cycles, filters_cycles);
  }
  for (const auto& [option, member] : first_by_option) {
    report("warning", fmt::format("{} began while an earlier process still had work for the GPU, "
                                  "which {} did not count for it",
                                  member->folder.command(), option));
    if (option != "--wave-cycles") folder_.log_host_timing();
  }
}

}  // namespace warpsim
