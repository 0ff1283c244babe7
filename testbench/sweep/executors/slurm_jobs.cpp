#include "sweep/executors/slurm_jobs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "support/error.h"
#include "support/files.h"
#include "support/output_files.h"
#include "sweep/study/study.h"
#include "system/process.h"

namespace warpsim::sweep {
namespace {

/// The user's defaults that would hide the jobs, hold up a command, or change how a point runs and
/// where its log goes. Those that choose an account, a partition or resources stay.
std::vector<std::string> obstructive_variables() {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_EXPORT=", "SBATCH_SIGNAL=", "SBATCH_INPUT=",
       "SBATCH_OUTPUT=", "SBATCH_ERROR=", "SBATCH_ARRAY_INX=", "SBATCH_JOB_NAME="});
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto starts = [text](std::string_view start) { return text.starts_with(start); };
    if (std::any_of(kStarts.begin(), kStarts.end(), starts))
      names.emplace_back(text.substr(0, text.find('=')));
  }
  return names;
}

/// Without the heading that names a cluster.
std::vector<std::string> answer_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty() && !line.starts_with("CLUSTER:")) lines.push_back(line);
  }
  return lines;
}

}  // namespace

SlurmJobs::SlurmJobs(const std::filesystem::path& sweep_folder)
    : name_(plain_name("warpsim", sweep_folder.string())) {
  if (const char* clusters = std::getenv("SBATCH_CLUSTERS")) cluster_ = clusters;
}

std::string SlurmJobs::ask(const std::vector<std::string>& arguments) const {
  const TemporaryFolder scratch;
  Command command{.arguments = arguments,
                  .output = Command::Output::kToFile,
                  .output_file = scratch.path() / "out",
                  .error_file = scratch.path() / "errors",
                  .unset = obstructive_variables()};
  // scontrol takes only one.
  if (!cluster_.empty()) {
    command.environment["SLURM_CLUSTERS"] =
        arguments[0] == "scontrol" ? cluster_.substr(0, cluster_.find(',')) : cluster_;
  }
  if (run_command(command).code == 0) return read_file(command.output_file);
  std::string complaint = read_file(command.error_file);
  complaint.erase(complaint.find_last_not_of('\n') + 1);
  throw InputError(fmt::format("{} failed: {}", arguments[0], complaint));
}

std::vector<std::string> SlurmJobs::selecting(std::vector<std::string> command) const {
  command.push_back("--name=" + name_);
  command.push_back(fmt::format("--user={}", getuid()));
  return command;
}

size_t SlurmJobs::largest_array() const {
  const std::string settings = ask({"scontrol", "show", "config"});
  size_t largest = kMaxPoints;
  // The first bounds the index, and the second, where a site sets it, the count.
  for (const char* name : {"\nMaxArraySize", "max_array_tasks"}) {
    const size_t value = settings.find('=', settings.find(name));
    if (value != std::string::npos)
      largest = std::min<size_t>(largest, std::strtoul(&settings[value + 1], nullptr, 10));
  }
  if (largest == 0) throw InputError("this cluster has job arrays turned off (MaxArraySize = 0)");
  return largest;
}

void SlurmJobs::submit(std::vector<std::string> options, const std::filesystem::path& script) {
  options.insert(options.begin(), "sbatch");
  options.insert(options.end(), {"--parsable", "--job-name=" + name_, script});
  // The answer is NUMBER or NUMBER;CLUSTER.
  for (const std::string& line : answer_lines(ask(options))) {
    const size_t end = line.find_first_not_of("0123456789");
    if (end == 0 || (end != std::string::npos && line[end] != ';')) continue;
    number_ = line.substr(0, end);
    if (end != std::string::npos) cluster_ = line.substr(end + 1);
  }
}

void SlurmJobs::cancel() const { std::ignore = ask(selecting({"scancel"})); }

bool SlurmJobs::any_left() const {
  return !answer_lines(ask(selecting({"squeue", "--all", "--noheader", "--format=%i"}))).empty();
}

std::set<size_t> SlurmJobs::cancelled_tasks() const {
  std::set<size_t> tasks;
  for (const std::string& line : answer_lines(ask(selecting(
           {"squeue", "--all", "--noheader", "--format=%i", "--array", "--states=CANCELLED"})))) {
    if (line.starts_with(number_ + "_"))
      tasks.insert(std::strtoul(&line[number_.size() + 1], nullptr, 10));
  }
  return tasks;
}

}  // namespace warpsim::sweep
