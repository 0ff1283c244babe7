#include "sweep/sweep_program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "support/error.h"
#include "support/files.h"
#include "support/output_files.h"
#include "system/digest.h"
#include "system/process.h"
#include "toolchain/target_kind.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

/// Those that are not the system's, and so may hold the program's kernels.
std::vector<std::string> own_libraries_of(const std::string& executable) {
  const TemporaryFolder scratch;
  const fs::path listing = scratch.path() / "libraries.txt";
  run_command({{"ldd", executable}, {}, Command::Output::kToFile, listing});
  std::vector<std::string> libraries;
  std::ifstream file(listing);
  for (std::string line; std::getline(file, line);) {
    // A line is "\tNAME => PATH (ADDRESS)", or "\tPATH (ADDRESS)".
    const size_t arrow = line.find(" => ");
    const size_t start = arrow == std::string::npos ? 1 : arrow + 4;
    const size_t end = line.rfind(" (0x");
    if (end == std::string::npos) continue;
    const std::string path = line.substr(start, end - start);
    if (path.find('/') != std::string::npos && !path.starts_with("/lib") &&
        !path.starts_with("/usr/lib") && line.find("libcudart.so") == std::string::npos)
      libraries.push_back(path);
  }
  return libraries;
}

/// Moves the file that a kernel's argument writes to `folder`.
std::string place_kernel_argument(const std::string& argument, size_t number, PointJob& job,
                                  const PointFolder& folder) {
  const size_t colon = argument.find(':');
  const std::string kind = argument.substr(0, colon);
  const std::string rest = argument.substr(colon + 1);
  const size_t second_colon = rest.find(':');
  if ((kind != "out" && kind != "inout") || second_colon == std::string::npos) return argument;
  const std::string source = rest.substr(0, second_colon);
  const fs::path file = rest.substr(second_colon + 1);
  job.outputs.push_back(fmt::format("arg{}.{}", number, file.filename().string()));
  return fmt::format("{}:{}:{}", kind, source, (folder / job.outputs.back()).string());
}

}  // namespace

fs::path file_of_command(const std::string& name) {
  if (name.find('/') == std::string::npos) {
    if (const std::optional<fs::path> found = find_on_path(name)) return *found;
    const bool has_spaces = name.find(' ') != std::string::npos;
    throw InputError(fmt::format("cannot run {}: it is not on the PATH{}", name,
                                 has_spaces ? "; give each word of a command apart" : ""));
  }
  if (access(name.c_str(), X_OK) != 0)
    throw InputError(fmt::format("cannot run {}: {}", name, std::strerror(errno)));
  return name;
}

SweepProgram::SweepProgram(Workload workload, const fs::path& programs)
    : workload_(std::move(workload)) {
  const TargetKind kind = workload_.kind();
  const std::vector<std::string> code = kind == TargetKind::kSource    ? build(programs)
                                        : kind == TargetKind::kCommand ? find_command()
                                                                       : take_as_it_is();
  digest_ = digest_of({digest_of(code), digest_of(workload_.arguments),
                       digest_of(workload_.kernel_options), digest_of(workload_.kernel_arguments)});
}

std::vector<std::string> SweepProgram::build(const fs::path& programs) {
  // nvcc puts the path of a source's stand-in into the program, which must not seem to change.
  const TemporaryFolder scratch(plain_name("warpsim", programs.string()));
  const fs::path built = scratch.path() / "program";
  compile(workload_.targets,
          {workload_.compiler, workload_.defines, workload_.include_folders, workload_.flags},
          scratch.path(), built);
  const fs::path executable = programs / plain_name(workload_.name, workload_.name);
  make_folder(programs);
  remove_drafts_of(executable);
  copy_whole(built, executable);

  targets_ = {executable};
  files_[executable] = file_digest(executable);
  // Unlike the source, the result of compiling covers headers, flags and the compiler itself.
  std::vector<std::string> code{loaded_image_digest(read_file(built))};
  for (const std::string& library : own_libraries_of(executable))
    code.push_back(files_[library] = file_digest(library));
  return code;
}

std::vector<std::string> SweepProgram::take_as_it_is() {
  // Without a folder, a name could be taken for an option.
  for (const std::string& target : workload_.targets) targets_.push_back(fs::path(".") / target);
  std::vector<std::string> files = targets_;
  if (kind_of(targets_[0]) == TargetKind::kExecutable) {
    for (const std::string& library : own_libraries_of(targets_[0])) files.push_back(library);
  }
  std::vector<std::string> code;
  code.reserve(files.size());
  for (const std::string& file : files) code.push_back(files_[file] = file_digest(file));
  return code;
}

/// Its code is among the files that a point reads. But which file it is depends on the PATH.
std::vector<std::string> SweepProgram::find_command() const {
  return {file_of_command(workload_.arguments[0])};
}

void SweepProgram::add_to(PointJob& job, const PointFolder& folder) const {
  std::vector<std::string>& command = job.command;
  command.insert(command.end(), workload_.kernel_options.begin(), workload_.kernel_options.end());
  for (size_t i = 0; i < workload_.kernel_arguments.size(); ++i)
    command.push_back("--arg=" +
                      place_kernel_argument(workload_.kernel_arguments[i], i, job, folder));
  command.insert(command.end(), targets_.begin(), targets_.end());
  command.emplace_back("--");
  command.insert(command.end(), workload_.arguments.begin(), workload_.arguments.end());
  job.program_files.insert(files_.begin(), files_.end());
}

}  // namespace warpsim::sweep
